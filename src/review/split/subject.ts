// Works out which files a section is about. Its heading or its first sentence must say so: the paths in the rest of its
// text may be examples, or the home of something that is used everywhere.
import path from "node:path";
import { createPatternMatcher } from "../../instructions/patterns.ts";
import type { Section } from "../../markdown/sections.ts";
import { countByFolder, extensionOf, type FileList, findNamedPaths, NOT_OWN_CODE, trimPath } from "./file-list.ts";
import {
  AREAS,
  COMPONENTS,
  FILE_TYPES,
  GUIDANCE,
  headingWords,
  isPlainWord,
  OTHER_UI,
  SELF_CONTAINED,
  TEST_PATTERNS,
  TESTS,
} from "./vocabulary.ts";

export interface Subject {
  kind: "folder" | "type" | "tests";
  patterns: string[];
  folder?: string;
}

/** Other code uses such a folder, so the advice on it is needed outside it. */
const LIBRARY = /(?:^|\/)(?:packages|libs?|crates|shared|common|core|utils?|types|db|database)(?:\/|$)/;
const ALL_CODE = /^(?:src|source|lib|app|apps|packages|crates)$/i;
const SAYS_WHERE =
  /^[\s*>-]{0,9}(?:when (?:you )?(?:editing|working|writing|changing|edit|work|write|change)(?: \w+){0,3}|(?:these|this|the following)(?: \w+)? appl(?:y|ies)(?: only)? to(?: \w+){0,3}|(?:all |every )?(?:files?|code|everything) (?:in|under)) `([^`]+)`(?!,? (?:and|or) `|, `)/i;
const ADVICE = /[-*.] \*{0,2}(?:use|prefer|keep|mock|avoid|name|assert|never|do not|don['’]t|always use)\b/gi;
/** A rule for a folder with more of the project's code than this would load in nearly every session. */
const MAX_SHARE = 0.85;
const CODE_EXTENSIONS = new Set(
  [...FILE_TYPES].flatMap(([name, extensions]) => (name === "markdown" ? [] : extensions)),
);
const DOCUMENT = /\.(?:mdx?|rst|txt)$/i;
const IN_TESTS = /(?:^|\/)(?:tests?|__tests__|spec|docs?)\//;

const isBelow = (dir: string, name: string): boolean => `${name}/`.startsWith(`${dir}/`);
const only = <T>(items: T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

function folderSubject(folder: string | undefined, { sizes, own }: FileList): Subject | undefined {
  if (!folder || !sizes.has(folder) || ALL_CODE.test(folder) || !/^\w[\w./-]*$/.test(folder) || folder.includes("---"))
    return undefined;
  const code = own.filter((file) => CODE_EXTENSIONS.has(extensionOf(file)));
  if (code.length > 20 && code.filter((file) => isBelow(folder, file)).length > MAX_SHARE * code.length)
    return undefined;
  // A pattern that ends in `/**` loses that ending, and would then match a folder of this name at any depth.
  return { kind: "folder", folder, patterns: [`${folder}/**/*`] };
}

function typeSubject(types: string[][], { extensions }: FileList): Subject | undefined {
  if (types.length === 0 || !types.every((type) => type.slice(0, 2).some((one) => extensions.has(one))))
    return undefined;
  const found = [...new Set(types.flat())].filter((one) => extensions.has(one));
  return { kind: "type", patterns: [found.length > 1 ? `**/*.{${found.join(",")}}` : `**/*.${found[0]}`] };
}

async function testsSubject({ own, extensions }: FileList): Promise<Subject | undefined> {
  // Tests in these languages are in the same files as the code.
  if (extensions.has("rs") || extensions.has("zig")) return undefined;
  const patterns: string[] = [];
  let rest = own.filter((file) => /test|spec|e2e/i.test(file) && !DOCUMENT.test(file));
  for (const pattern of TEST_PATTERNS) {
    const matches = await createPatternMatcher([pattern]);
    const others = rest.filter((file) => !matches(file));
    if (others.length < rest.length) patterns.push(pattern);
    rest = others;
  }
  return patterns.length > 0 ? { kind: "tests", patterns } : undefined;
}

/** Returns the folder or the pattern that a text spells out, as in "API layer (`lib/api/`)". */
function findWrittenSubject(text: string, list: FileList): Subject | undefined {
  const written = only(text.match(/[\w.*/-]+/g)?.filter((word) => /\/|^\*\.\w/.test(word)) ?? []) ?? "";
  const name = written.replace(/^\*\*(?=\w)|(?<=\w)\*\*$/g, "");
  const extension = /^(?:\*\*\/)?\*\.(\w+)$/.exec(name)?.[1];
  return extension ? typeSubject([[extension]], list) : folderSubject(trimPath(name), list);
}

/** In an app that is not mainly for the web, "UI", "Styling" and "Frontend" may mean other files than the web's. */
function isMainlyWeb({ own }: FileList): boolean {
  const countOf = (extensions: string[]): number => own.filter((file) => extensions.includes(extensionOf(file))).length;
  return countOf(OTHER_UI) <= 0.1 * countOf(COMPONENTS);
}

/** Finds the package, or else the outermost folder, that holds nearly all the components of the user interface. */
function findFrontend({ own, packages }: FileList): string | undefined {
  const components = own.filter((file) => COMPONENTS.includes(extensionOf(file)));
  const holders = [...countByFolder(components)].flatMap(([dir, size]) =>
    size >= Math.max(5, 0.9 * components.length) ? dir : [],
  );
  holders.sort((a, b) => a.length - b.length);
  const isFrontend = (dir: string): boolean =>
    /(?:^|\/)(?:client|web|ui|renderer|resources|assets|javascript)$/.test(dir);
  return holders.findLast((dir) => packages.has(dir)) ?? holders.find(isFrontend);
}

/** Finds the one folder that a heading's word means. `named` are the paths that the section names. */
function findFolderNamed(name: string, named: string[], list: FileList): string | undefined {
  const area = AREAS.get(name);
  const folders = (area ?? [name, `${name}s`])
    .flatMap((one) => list.byName.get(one) ?? [])
    .filter((dir) => list.sizes.has(dir) && !NOT_OWN_CODE.test(dir) && !IN_TESTS.test(dir));
  const likely = folders.filter((dir) => {
    const [base, isNamed] = [path.posix.basename(dir).toLowerCase(), named.some((one) => isBelow(dir, one))];
    const isTop = list.packages.has(dir) || !/\//.test(dir.replace(/^src\//, ""));
    if (area) return base === name ? isTop || isNamed : isTop && (isNamed || base === "server");
    if (SELF_CONTAINED.has(base) && named.includes(dir)) return true;
    return list.packages.has(dir) && !LIBRARY.test(dir) && (isNamed || /^(?:apps|services)\//.test(dir));
  });
  if (likely.length === 0 && name === "frontend" && isMainlyWeb(list)) return findFrontend(list);
  const found = only(likely.filter((dir) => !likely.some((other) => other !== dir && isBelow(other, dir))));
  // With a `backend` folder elsewhere, it is not clear that "Backend" means `frontend/server`.
  const namesakes = folders.filter((dir) => path.posix.basename(dir).toLowerCase() === name);
  return found && (namesakes.length === 0 || namesakes.some((dir) => isBelow(found, dir))) ? found : undefined;
}

export async function findSubject({ heading, text, blocks }: Section, list: FileList): Promise<Subject | undefined> {
  const opening = blocks.slice(1).find(({ type }) => type !== "space")?.raw ?? "";
  const written = findWrittenSubject(heading, list) ?? findWrittenSubject(SAYS_WHERE.exec(opening)?.[1] ?? "", list);
  // A heading that names any other path is about that path, whatever else it says.
  if (written || /`[^`]*\/|\w\/\w+\/|[a-z]\.[a-z]/.test(heading.replace(/\.js\b/g, ""))) return written;

  const isGuidance = headingWords(heading).some((word) => GUIDANCE.has(word));
  // A remark in brackets or after a colon, as in "Frontend (Next.js)", does not change which files are meant.
  const topics = headingWords(heading.replace(/[(:—–].*/, "")).filter((word) => !isPlainWord(word));
  const others = topics.filter((word) => !FILE_TYPES.has(word));
  const first = (isGuidance && others.find((word) => AREAS.has(word))) || others[0] || "";
  if (TESTS.has(only(others) ?? ""))
    return isGuidance || (text.match(ADVICE) ?? []).length >= 3 ? testsSubject(list) : undefined;

  const isOneArea = AREAS.has(first) && headingWords(heading).filter((word) => AREAS.has(word)).length === 1;
  const name = isOneArea ? first : others.join("-");
  const folder =
    name && folderSubject(findFolderNamed(name, findNamedPaths(isOneArea ? text : opening, list).flat(), list), list);
  if (folder) return folder;
  const isComponents = isGuidance && /^(?:ui|(?:ui )?components?)$/.test(others.join(" "));
  const isStyling = /^\W*(?:css|styling|tailwind)/i.test(heading) && /css|tailwind/i.test(text);
  if ((isComponents || isStyling) && !isMainlyWeb(list)) return undefined;
  if (isComponents) return typeSubject([COMPONENTS.filter((one) => list.extensions.has(one))], list);
  if (isStyling) return typeSubject([FILE_TYPES.get("css") ?? []], list);
  const types = (isOneArea ? headingWords(heading) : topics).flatMap((word) =>
    FILE_TYPES.has(word) ? [FILE_TYPES.get(word) ?? []] : [],
  );
  return others.every((word) => /^(?:frontend|backend|scripts?|system)$/.test(word))
    ? typeSubject(types, list)
    : undefined;
}
