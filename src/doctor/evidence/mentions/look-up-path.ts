// Checks whether a path that a text mentions exists in the project.
import fs from "node:fs";
import path from "node:path";
import { hasTextExtension } from "../../../instructions/file-types.ts";
import { cachedByText, groupBy } from "../../../system/collections.ts";
import { isInside, relativePosix, resolveFrom } from "../../../system/paths.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { hasPath, isIgnored, type Presence, readFileTree } from "../checkout/file-tree.ts";
import { listPackageNames } from "../checkout/manifests.ts";
import type { PathMention } from "./paths.ts";

export type PathQuery = Pick<PathMention, "name" | "linked" | "cited">;

/** Paths that a build, an install or each developer creates, and that a fresh clone lacks. */
const CREATED_LOCALLY =
  /(?:^|\/)(?:node_modules|dist|build|out|target|obj|coverage|vendor|tmp|temp|logs?|generated|venv|__pycache__|\.(?!github\/|claude\/(?:(?:rules|commands|agents|skills|hooks)\/|[\w-]+\.md$))\w[\w.-]*)(?:\/|$)|\.local\b|\.(?:log|lock|env|db|sqlite)$/;
const DOMAIN = /^(?:[\w-]+\.)+(?:com|org|net|io|dev|app|ai|co|sh|in|rs)\//;
const USUAL_FOLDER = /^(?:src|lib|app|apps|packages|scripts?|tools|docs?|tests?|config|cmd|internal|pkg)\//;
const SHELL_SCRIPT = /^\w[\w-]*\.(?:sh|bash|ps1)$/;
/** Excludes `process.env`, `res.json` and `Node.js`, and also agents' own files, which may lie outside the project. */
const SURELY_A_FILE = /^(?!CLAUDE|AGENTS|MEMORY|SKILL)\w.*\.(?:md|tsx?|jsx|[cm]js|config\.js|py|rs|go|rb|toml|ya?ml)$/;
const OTHER_EXTENSION = /\.(?:mdx|mdc|tf|prisma|jsonc|jsonl|ipynb|csproj|sln|hcl|nix|zig|png|svg|pdf)$/;

/** People shorten paths, so this lists every suffix of each, with and without its extension: `b/c.ts` and `b/c`. */
export const listPathSuffixes = memoize((memory: ProjectMemory): Set<string> => {
  const suffixes = new Set<string>();
  for (const name of [...readFileTree(memory).byName.values()].flat()) {
    const stem = name.replace(/(?<=[^/])\.[^/.]*$/, "");
    for (let at = 0; at >= 0; at = name.indexOf("/", at) + 1 || -1) suffixes.add(name.slice(at)).add(stem.slice(at));
  }
  return suffixes;
});

export const listExtensions = memoize(
  (memory: ProjectMemory) => new Set(readFileTree(memory).files.flatMap((name) => path.extname(name) || [])),
);

/** Whether `name` is `full` with some folders left out, which is another way that people shorten paths. */
function isAbridged(name: string, full: string): boolean {
  const parts = full.split("/");
  let at = 0;
  return name.split("/").every((part) => {
    at = parts.indexOf(part, at) + 1;
    return at > 0;
  });
}

/** `auth-extensions.ts`, `auth_extensions.ts` and `authExtensions.ts` all give the same key. */
const spellingKey = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

const listBySpelling = memoize((memory: ProjectMemory) =>
  groupBy([...readFileTree(memory).byName.values()].flat(), (name) => spellingKey(path.posix.basename(name))),
);

/** The file that lets a folder be imported as one module. */
const ENTRY_FILES = ["__init__", "index", "mod"];

/** Prefers a match in the same folder to a file of that name elsewhere, and never chooses among several. */
function suggestPath(memory: ProjectMemory, name: string, sameName: string[]): string | undefined {
  const extension = path.extname(name);
  const stem = name.slice(0, name.length - extension.length);
  // A module that grows is often split into a folder of the same name.
  if (extension && ENTRY_FILES.some((entry) => listPathSuffixes(memory).has(`${stem}/${entry}${extension}`)))
    return `${stem}/`;
  const alike = listBySpelling(memory).get(spellingKey(path.posix.basename(name))) ?? [];
  const beside = alike.filter((full) => spellingKey(`/${full}`).endsWith(spellingKey(`/${name}`)));
  return [beside, sameName].find(({ length }) => length === 1)?.[0];
}

/** As in "helpers live in `_test.go`", a bare name may stand for every file whose name ends that way. */
function isNameEnding(memory: ProjectMemory, name: string): boolean {
  const ending = name.startsWith("_") ? name : `.${name}`;
  return readFileTree(memory).files.some((file) => file.endsWith(ending));
}

function lookUpInTree(memory: ProjectMemory, name: string, mention: PathQuery): Presence | undefined {
  const { linked, cited, name: written } = mention;
  const { files, byName, unscanned, complete } = readFileTree(memory);
  const suffixes = listPathSuffixes(memory);
  // TypeScript imports a `.ts` file as `.js`.
  if (suffixes.has(name) || [".ts", ".tsx"].some((ending) => suffixes.has(name.replace(/\.js$/, ending))))
    return { found: true };
  const [first = "", ...rest] = name.split("/");
  // A path may begin with the name of the project's own folder.
  if (first === path.basename(memory.workspace.root) && hasPath(memory, rest.join("/"))) return { found: true };
  const isFile = hasTextExtension(name) || OTHER_EXTENSION.test(name) || listExtensions(memory).has(path.extname(name));
  const isUnscanned = unscanned.some((dir) => name.startsWith(`${dir}/`) || first === path.posix.basename(dir));
  if (!complete || isUnscanned || CREATED_LOCALLY.test(name) || DOMAIN.test(name)) return undefined;
  // As in `CLAUDE.md/AGENTS.md`, the slash may stand for "or".
  if (name.split("/").slice(0, -1).some(hasTextExtension) || (first.includes(".") && files.includes(first)))
    return undefined;

  const sameName = byName.get(path.posix.basename(name)) ?? [];
  if (!linked && !hasPath(memory, first) && sameName.some((full) => isAbridged(name, full))) return undefined;
  const suggestion = suggestPath(memory, name, isFile ? sameName : []);
  const gone = { found: false, ...(suggestion && { suggestion }) };
  if (linked) return isFile || written.endsWith("/") ? gone : undefined;
  if (rest.length === 0)
    return SHELL_SCRIPT.test(name) || (cited && SURELY_A_FILE.test(name) && !isNameEnding(memory, name))
      ? gone
      : undefined;
  const startsAtRoot = hasPath(memory, first) || USUAL_FOLDER.test(name);
  if (!startsAtRoot && (listPackageNames(memory).has(first) || /^index\./.test(rest.join()))) return undefined;
  const isFolder = startsAtRoot && (written.endsWith("/") || USUAL_FOLDER.test(name)) && !path.extname(name);
  return isFile || isFolder ? { ...gone, hasUnknownRoot: !startsAtRoot && !byName.has(first) } : undefined;
}

/** Missing paths tend to share a missing folder, and then the disk is asked only about that folder. */
const existenceTest = memoize(({ workspace: { checkout } }: ProjectMemory) => {
  const exists = (file: string): boolean =>
    (file.length <= checkout.length || folderExists(path.dirname(file))) && fs.existsSync(file);
  const folderExists = cachedByText(exists);
  return exists;
});

/** Looks for the path relative to each of `bases`, and then as the suffix of a longer path. */
export function lookUpPath(memory: ProjectMemory, mention: PathQuery, bases: string[]): Presence | undefined {
  const { checkout, home } = memory.workspace;
  const places = bases.map((base) => resolveFrom(base, mention.name, home)).filter((file) => isInside(checkout, file));
  if (!places[0]) return undefined;
  if (places.some(existenceTest(memory))) return { found: true };
  const isAnchored = /^(~?\/|\.\.\/)/.test(mention.name);
  if (isAnchored && mention.name.startsWith("..") && !mention.linked) return undefined;
  const name = isAnchored ? relativePosix(checkout, places[0]) : mention.name.replace(/^\.\/|\/$/g, "");
  const presence = lookUpInTree(memory, name, mention);
  return presence?.found === false && isIgnored(memory, name) ? undefined : presence;
}
