// The review items that make the start smaller: a section moves into a path rule, or a path rule stops being imported.
import path from "node:path";
import { diffLines } from "../../changes/diff.ts";
import { fingerprint } from "../../changes/fingerprint.ts";
import hiddenText from "../../doctor/checks/hidden-text.ts";
import type { InstructionDocument } from "../../doctor/document.ts";
import { readFileTree } from "../../doctor/evidence/file-tree.ts";
import { findImportedRules, type ImportedRule } from "../../doctor/evidence/imported-rules.ts";
import type { ProjectMemory } from "../../doctor/project-memory.ts";
import { isSilenced } from "../../doctor/silence.ts";
import { readExcludes } from "../../instructions/excludes.ts";
import { createPatternMatcher } from "../../instructions/patterns.ts";
import { entryExists } from "../../instructions/read-file.ts";
import { findGeneratedNotice } from "../../markdown/generated.ts";
import { detectLineEnd, withLineEnd, withLineFeeds } from "../../markdown/lines.ts";
import { parseLoadedText } from "../../markdown/loaded-text.ts";
import { estimateTokens } from "../../markdown/tokens.ts";
import { slugify } from "../../notes/names.ts";
import { clip, count } from "../../system/format.ts";
import { runGit } from "../../system/git.ts";
import { isInside, realPath, relativePosix } from "../../system/paths.ts";
import { formatRuleFrontMatter } from "../../upkeep/instruction-target.ts";
import { type FileEdit, type ItemDiff, itemId, type QueuedItem, type ReviewItem } from "../item.ts";
import { indexFiles } from "./file-list.ts";
import { findMovableSections } from "./movable-sections.ts";
import { findSharedName } from "./other-readers.ts";
import { unlinkImports } from "./unlink-import.ts";

/** Each diff takes a pass over the file. The rest of a huge file's sections are offered once these have moved. */
const MAX_SECTIONS = 50;

/** The history masks secrets, so `undo` could not bring one back. Hidden text is repaired first. */
const isEditable = ({ workspace }: ProjectMemory, document: InstructionDocument): boolean =>
  isInside(workspace.checkout, document.file.realPath) &&
  !document.file.notUtf8 &&
  document.secrets.length === 0 &&
  !findGeneratedNotice(document.text) &&
  [...hiddenText.find({ documents: [document] })].length === 0;

function listFilesIn(memory: ProjectMemory, folder: string): string[] {
  const prefix = relativePosix(memory.workspace.checkout, folder).replace(/.$/, "$&/");
  return readFileTree(memory).files.flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
}

/** An edit to a file that loads at the start has its `document`. Any other edit creates a file. */
type Edit = FileEdit & { document?: InstructionDocument };

/** Tries the edits, to add their diff and their saving to the item. Returns nothing if one of them does not fit. */
async function toItem(item: ReviewItem, edits: Edit[], unloadedTokens = 0): Promise<QueuedItem[]> {
  const diff: ItemDiff[] = [];
  let tokensSaved = unloadedTokens;
  for (const { path, apply, document } of edits) {
    const before = document?.text ?? null;
    const after = await apply(before);
    if (after === undefined) return [];
    diff.push({ path, kind: document ? "changed" : "created", hunks: await diffLines(before, after) });
    if (document) tokensSaved += document.file.tokens - estimateTokens((await parseLoadedText(after)).content);
  }
  const [name] = edits.flatMap(({ document }) => (document && findSharedName(document.file)) ?? []);
  const warning = name
    ? ` Other agents read this text through ${name}, and most of them do not load .claude/rules. Teammates who use them without carryover would no longer get it.`
    : "";
  const reason = `${item.reason} This saves about ${count(tokensSaved, "token")} at the start of each session.${warning}`;
  const full = { ...item, reason, tokensSaved, diff, ...(name && { shared: true as const }) };
  return tokensSaved > 0 ? [{ item: full, notes: [], edits }] : [];
}

async function importItem(memory: ProjectMemory, { rule, importedBy }: ImportedRule): Promise<QueuedItem[]> {
  const { checkout, home } = memory.workspace;
  if (!isInside(checkout, rule.folder) || isSilenced(memory, { ...importedBy, code: "imported-rule" })) return [];
  // Without its import, a rule that matches nothing would never load.
  if (!listFilesIn(memory, rule.folder).some(await createPatternMatcher(rule.patterns))) return [];
  const edits: Edit[] = [];
  for (const document of memory.instructions) {
    const { realPath: file, when, rule: isRule } = document.file;
    // A rule that another rule imports keeps its `paths`.
    if (when !== "start" || isRule || file === rule.realPath) continue;
    const apply = async (text: string | null) =>
      text === null ? undefined : unlinkImports(text, file, rule.realPath, home);
    if ((await apply(document.text)) === document.text) continue;
    if (!isEditable(memory, document)) return [];
    edits.push({ path: file, apply, document });
  }
  const item: ReviewItem = {
    id: itemId("split", rule.realPath),
    kind: "split",
    title: `Stop importing ${rule.path}, and keep a link to it.`,
    reason: `The import loads it in every session, although it has \`paths\`: ${clip(rule.patterns.join(", "), 200)}.`,
    path: importedBy.path,
    paths: rule.patterns,
  };
  return edits.length > 0 ? toItem(item, edits, rule.tokens) : [];
}

/** Text must not become private, or stop being private, by moving. */
function isIgnoredAlike({ workspace: { checkout, env } }: ProjectMemory, ...files: string[]): boolean {
  const ignored = files.map((file) => runGit(["check-ignore", "--quiet", file], { cwd: checkout, env })?.ok ?? false);
  return new Set(ignored).size === 1;
}

/** An imported README and the like are also written for people, so only files that are meant for agents lose text. */
function mayLoseSections(memory: ProjectMemory, document: InstructionDocument): boolean {
  const { path: file, realPath: real, when, scope, folder, rule, ruleFault, importedBy } = document.file;
  const isMainFile = /^(?:\.claude\/)?(?:CLAUDE|AGENTS)\.md$/.test(relativePosix(folder, file));
  const isOwnRule = rule && !importedBy && !ruleFault && isInside(path.join(folder, ".claude", "rules"), real);
  const isOfProject = scope === "project" && isInside(memory.workspace.checkout, folder);
  return when === "start" && isOfProject && Boolean(isMainFile || isOwnRule) && isEditable(memory, document);
}

async function sectionItems(memory: ProjectMemory, document: InstructionDocument, taken: Set<string>) {
  const { folder, realPath: source } = document.file;
  const rulesDir = path.join(folder, ".claude", "rules");
  if (realPath(rulesDir) !== rulesDir) return [];
  const list = indexFiles(listFilesIn(memory, folder));
  const sections = await findMovableSections(document, list, rulesDir, memory.workspace.home);
  if (sections.length === 0 || !isIgnoredAlike(memory, source, path.join(rulesDir, "rule.md"))) return [];
  const excludes = await readExcludes(memory.workspace);
  const items: QueuedItem[] = [];
  for (const { headings, text, patterns } of sections.slice(0, MAX_SECTIONS)) {
    const id = itemId("split", source, withLineFeeds(text).trim());
    const name = slugify(headings.join(" ").replace(/\([^()]*\)/g, "")) || "rule";
    const choices = [name, `${name}-${fingerprint(id).slice(0, 6)}`].map((one) => path.join(rulesDir, `${one}.md`));
    const target = choices.find((file) => !taken.has(file) && !entryExists(file));
    if (!target || excludes(target)) continue;
    taken.add(target);
    const ruleText =
      withLineEnd(`${formatRuleFrontMatter(patterns)}\n`, detectLineEnd(text).replace(/^\r$/, "\n")) + text;
    const withoutSection = (whole: string | null) => {
      const parts = whole?.split(text);
      return parts?.length === 2 ? parts.join("") : undefined;
    };
    const item: ReviewItem = {
      id,
      kind: "split",
      title: `Move "${clip(headings.join(" > "), 100)}" from ${source} to ${target}.`,
      reason: `It would load only when the agent opens a file that matches ${patterns.join(", ")}.`,
      path: source,
      paths: patterns,
    };
    const create: Edit = { path: target, apply: (existing) => (existing === null ? ruleText : undefined) };
    items.push(...(await toItem(item, [{ path: source, apply: withoutSection, document }, create])));
  }
  return items;
}

/** Lists the items, with the largest saving first. */
export async function findSplitItems(memory: ProjectMemory): Promise<QueuedItem[]> {
  const [items, taken] = [[] as QueuedItem[], new Set<string>()];
  for (const imported of await findImportedRules(memory)) items.push(...(await importItem(memory, imported)));
  for (const document of memory.instructions)
    if (mayLoseSections(memory, document)) items.push(...(await sectionItems(memory, document, taken)));
  return items.sort((a, b) => (b.item.tokensSaved ?? 0) - (a.item.tokensSaved ?? 0));
}
