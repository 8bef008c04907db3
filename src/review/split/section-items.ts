import path from "node:path";
import { fingerprint } from "../../changes/fingerprint.ts";
import type { InstructionDocument } from "../../doctor/document.ts";
import { listNamesBelow } from "../../doctor/evidence/checkout/file-tree.ts";
import { memoize, type ProjectMemory } from "../../doctor/project-memory.ts";
import { readExcludes } from "../../instructions/excludes.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { detectLineEnd, withLineEnd, withLineFeeds } from "../../markdown/lines.ts";
import { slugify, suggestNames } from "../../notes/names.ts";
import { cachedByText } from "../../system/collections.ts";
import { listFolder } from "../../system/files.ts";
import { clip, count } from "../../system/format.ts";
import { runGit } from "../../system/git.ts";
import { isInside, realPath, relativePosix } from "../../system/paths.ts";
import { formatRuleFrontMatter } from "../../upkeep/instruction-target.ts";
import { itemId, type QueuedItem, type ReviewItem } from "../item.ts";
import { isEditable, toItem } from "./edits.ts";
import { indexFiles } from "./file-list.ts";
import { findMovableSections, type MovableSection } from "./movable-sections.ts";

/** Each diff takes a pass over the file. The rest of a huge file's sections are offered once these have moved. */
const MAX_SECTIONS = 50;

const isIgnored = ({ workspace: { checkout, env } }: ProjectMemory, file: string): boolean =>
  runGit(["check-ignore", "--quiet", file], { cwd: checkout, env })?.ok ?? false;

/** An imported README and the like are also written for people, so only files that are meant for agents lose text. */
function mayLoseSections(memory: ProjectMemory, document: InstructionDocument): boolean {
  const { path: file, realPath: real, when, scope, folder, rule, ruleFault, importedBy } = document.file;
  const isMainFile = /^(?:\.claude\/)?(?:CLAUDE|AGENTS)\.md$/.test(relativePosix(folder, file));
  const isOwnRule = rule && !importedBy && !ruleFault && isInside(path.join(folder, ".claude", "rules"), real);
  const isOfProject = scope === "project" && isInside(memory.workspace.checkout, folder);
  return when === "start" && isOfProject && Boolean(isMainFile || isOwnRule) && isEditable(memory, document);
}

const indexFolder = memoize((memory: ProjectMemory) =>
  cachedByText((folder) => indexFiles(listNamesBelow(memory, folder))),
);
const visibleLength = (text: string): number => text.replace(/\s/g, "").length;
const whenLoaded = (patterns: string[]): string =>
  `It would load only when the agent opens a file that matches ${patterns.join(", ")}.`;

/** Front matter is not recognised if its lines end in a lone CR. */
const frontMatterFor = (text: string, patterns: string[]): string =>
  withLineEnd(`${formatRuleFrontMatter(patterns)}\n`, detectLineEnd(text) === "\r\n" ? "\r\n" : "\n");

function removeEach(whole: string | null, texts: string[]): string | undefined {
  let rest = whole ?? undefined;
  for (const text of texts) {
    const parts = rest?.split(text);
    rest = parts?.length === 2 ? parts.join("") : undefined;
  }
  return rest;
}

/** A rule that is wholly about some files needs only their patterns. */
async function addPathsItem(document: InstructionDocument, { patterns }: MovableSection): Promise<QueuedItem[]> {
  const { realPath: path, tokens } = document.file;
  const { yaml, head, body } = splitFrontMatter(document.text);
  if (yaml !== undefined) return [];
  const item: ReviewItem = {
    id: itemId("split", path, withLineFeeds(body).trim()),
    kind: "split",
    title: `Add \`paths\` to ${path}.`,
    reason: whenLoaded(patterns),
    path,
    paths: patterns,
  };
  const apply = (text: string | null) =>
    text === document.text ? head + frontMatterFor(body, patterns) + body : undefined;
  return toItem(item, [{ path, apply, document }], tokens);
}

function moveItem(document: InstructionDocument, section: MovableSection, id: string, target: string) {
  const { heading, texts, isWhole, patterns } = section;
  const [source, moved] = [document.file.realPath, texts.join("")];
  const what = `${isWhole ? "" : `${count(texts.length, "subsection")} of `}"${clip(heading, 100)}"`;
  const title = `Move ${what} from ${source} to ${target}.`;
  return toItem({ id, kind: "split", title, reason: whenLoaded(patterns), path: source, paths: patterns }, [
    { path: source, apply: (text) => removeEach(text, texts), document },
    { path: target, apply: (text) => (text === null ? frontMatterFor(moved, patterns) + moved : undefined) },
  ]);
}

/** A name is also in use if it differs only in case, since a teammate's disk may ignore case. */
function chooseRuleFile(rulesDir: string, heading: string, id: string, taken: Set<string>): string | undefined {
  const words = heading
    .replace(/\([^()]*\)/g, "")
    .replace(/\bc\+\+/gi, "cpp")
    .replace(/\bc#/gi, "csharp");
  const [name] = suggestNames(slugify(words) || slugify(heading));
  const existing = listFolder(rulesDir).map((entry) => entry.name.toLowerCase());
  return [`${name}.md`, `${name}-scoped.md`, `${name}-${fingerprint(id).slice(0, 6)}.md`]
    .filter((one) => !existing.includes(one))
    .map((one) => path.join(rulesDir, one))
    .find((file) => !taken.has(file));
}

/** `taken` has the rule files that other items would create. */
export async function findSectionItems(memory: ProjectMemory, document: InstructionDocument, taken: Set<string>) {
  const { folder, realPath: source, content, rule } = document.file;
  const rulesDir = path.join(folder, ".claude", "rules");
  if (!mayLoseSections(memory, document) || realPath(rulesDir) !== rulesDir) return [];
  const sections = await findMovableSections(document, indexFolder(memory)(folder), rulesDir, memory.workspace.home);
  if (visibleLength(sections.flatMap(({ texts }) => texts).join("")) >= visibleLength(content)) {
    // Something has to stay, because an empty CLAUDE.md would let an AGENTS.md load in its place.
    const first = sections.shift();
    if (rule && first && sections.length === 0) return addPathsItem(document, first);
  }
  if (sections.length === 0) return [];
  const [excludes, isPrivate] = [await readExcludes(memory.workspace), isIgnored(memory, source)];
  const items: QueuedItem[] = [];
  for (const section of sections.slice(0, MAX_SECTIONS)) {
    const id = itemId("split", source, withLineFeeds(section.texts.join("")).trim());
    const target = chooseRuleFile(rulesDir, section.heading, id, taken);
    // Text must not become private, or stop being private, by moving.
    if (!target || excludes(target) || isIgnored(memory, target) !== isPrivate) continue;
    taken.add(target);
    items.push(...(await moveItem(document, section, id, target)));
  }
  return items;
}
