// Finds the paths and commands that a document mentions, and whether the project still has them.

import path from "node:path";
import { splitFrontMatter } from "../../../markdown/front-matter.ts";
import { cachedFact } from "../../../notes/facts/cache.ts";
import { isInside } from "../../../system/paths.ts";
import { codeSpans } from "../../../text/code-spans.ts";
import type { Document } from "../../document.ts";
import { isGlobal, memoize, type ProjectMemory } from "../../project-memory.ts";
import { hasPath, identifyFileTree, type Presence } from "../checkout/file-tree.ts";
import { findCommandMentions, lookUpCommand } from "./commands.ts";
import { type AbsenceReason, explainAbsence, refersOutsideProject } from "./expected-absence.ts";
import { listExtensions, listPathSuffixes, lookUpPath, type PathQuery } from "./look-up-path.ts";
import { findAttachedPaths, findPathMentions } from "./paths.ts";

export interface Reference extends Presence {
  kind: "path" | "command";
  name: string;
  line: number;
  absenceReason?: AbsenceReason;
  /** A path that the text names only in passing, without its line number. It may be an example or a convention. */
  inPassing?: string;
}

/** Under a folder that is not here, a line number points into a dependency's source, and a data file is the program's. */
const DEPENDENCY_OR_DATA = /:\d|\.(?:jsonl?|csv|txt|xml)$/;

const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]{2}/u;

const EXTENSION_BY_TOOL = new Map(
  Object.entries({ cargo: ".rs", pytest: ".py", go: ".go", mvn: ".java", dotnet: ".cs" }),
);

/** The user's and the organisation's files, and files above the checkout, also apply to other projects. */
const isAboutProject = ({ workspace }: ProjectMemory, { file }: Document): boolean =>
  !file || (["project", "local"].includes(file.scope) && isInside(workspace.checkout, file.folder));

function findAbsenceReason(memory: ProjectMemory, { lines, file, text }: Document, i: number, reference: Reference) {
  const { kind, name, hasUnknownRoot, suggestion } = reference;
  // Only English is understood, so a sentence in another script may well say that the path is gone.
  if (file && reference.inPassing && !suggestion && OTHER_SCRIPT.test(lines[i]?.text ?? "")) return "mentioned";
  // Rules get copied between projects, so a rule for a file type that is absent here describes another project.
  const extension = path.extname(name);
  const isRuleForType = file?.rule && extension && splitFrontMatter(text).yaml?.includes(`*${extension}`);
  if (isRuleForType && !listExtensions(memory).has(extension)) return "mentioned";
  if (hasUnknownRoot && ((!suggestion && DEPENDENCY_OR_DATA.test(name)) || refersOutsideProject(lines, i)))
    return "explained";
  // Advice that also names the tools of a language that is not used here was written for any project.
  const tools = kind === "command" ? codeSpans(lines[i]?.text ?? "").map((span) => span.split(" ", 1)[0] ?? "") : [];
  const isForeign = (tool: string): boolean =>
    EXTENSION_BY_TOOL.has(tool) && !listExtensions(memory).has(EXTENSION_BY_TOOL.get(tool) ?? "");
  if (tools.some(isForeign)) return "mentioned";
  const folder = kind === "command" && /\bcd +(?:\.\/)?([\w./~-]*\w)\/? *&&/.exec(lines[i]?.text ?? "")?.[1];
  if (folder && !listPathSuffixes(memory).has(folder)) return "explained";
  return explainAbsence(lines, i, name, kind === "command");
}

/** Lists the paths and commands of each line that has any. `at` is the index in `Document.lines`. */
function listMentions(document: Document, isCursorRule: boolean) {
  let isSampleScript = false;
  return document.lines.flatMap((line, at) => {
    // A block that starts with `#!` shows a script that could be written, not commands to run.
    isSampleScript = line.fence !== undefined && (isSampleScript || line.text.trimStart().startsWith("#!"));
    if (isSampleScript) return [];
    const [paths, commands] = [findPathMentions(line), findCommandMentions(line)];
    const attached = isCursorRule ? findAttachedPaths(line) : [];
    return paths.length + commands.length + attached.length > 0
      ? { at, line: line.line, paths, commands, attached }
      : [];
  });
}

/** Returns the reason, if any, why each reference may be missing. */
function explainMissing(memory: ProjectMemory, document: Document, references: [at: number, Reference][]) {
  // A reason why `cart.ts` is absent also applies to `cart.test.ts`.
  const reasonsByStem = new Map<string, AbsenceReason | undefined>();
  return references.map(([at, reference]) => {
    const { kind, name, found } = reference;
    const stem = kind === "path" ? name.replace(/(?<=\w)\.[^/]{0,300}$/, "") : name;
    const reason = found ? undefined : (reasonsByStem.get(stem) ?? findAbsenceReason(memory, document, at, reference));
    reasonsByStem.set(stem, reason);
    return reason ?? null;
  });
}

/** Returns a function that looks for paths relative to `ownDirs` and the project. It looks for each path once. */
function createPathFinder(memory: ProjectMemory, ownDirs: string[] = []): (query: PathQuery) => Presence | undefined {
  const bases = [...new Set([...ownDirs, memory.workspace.checkout, memory.workspace.cwd])];
  const known = new Map<string, Presence | undefined>();
  return (query) => {
    const key = `${query.linked} ${query.cited} ${query.name}`;
    if (!known.has(key)) known.set(key, lookUpPath(memory, query, bases));
    return known.get(key);
  };
}

/** Many notes name the same paths, so they share one finder. */
const notesPathFinder = memoize(createPathFinder);

function scanReferences(memory: ProjectMemory, document: Document): Reference[] {
  if (isGlobal(memory) || !isAboutProject(memory, document)) return [];
  const isCursorRule = /\.(?:mdc|cursorrules)$/.test(document.path) && !memory.documentsByPath.has(document.path);
  const mentions = cachedFact(document, "mentions", () => listMentions(document, isCursorRule));
  const { file } = document;
  const findPath = file
    ? createPathFinder(memory, [path.dirname(file.realPath), file.folder])
    : notesPathFinder(memory);
  if (mentions.length === 0) return [];
  const byName = new Map<string, [at: number, Reference]>();
  for (const { at, line, paths, commands, attached } of mentions) {
    const record = (kind: Reference["kind"], name: string, presence?: Presence, inPassing?: string): void => {
      if (presence && !byName.has(name)) byName.set(name, [at, { kind, name, line, inPassing, ...presence }]);
    };
    const inProject = attached.filter(({ name }) => hasPath(memory, name.split("/", 1)[0] ?? ""));
    for (const mention of [...paths, ...inProject]) {
      // In a note, links and bare Markdown file names refer to other notes.
      const isNote = !file && (mention.linked || !mention.name.includes("/")) && mention.name.endsWith(".md");
      if (isNote) continue;
      const presence = findPath(mention);
      // Text also points to another project's files, and to data that the program writes.
      const mayBeElsewhere = presence?.hasUnknownRoot || DEPENDENCY_OR_DATA.test(mention.name);
      const isClaimed = mention.linked || ((mention.cited || mention.presented) && !mayBeElsewhere);
      record("path", mention.written, presence, isClaimed ? undefined : mention.name);
    }
    for (const command of commands) record("command", command.written, lookUpCommand(memory, command));
  }
  const references = [...byName.values()];
  if (references.some(([, { found }]) => !found)) {
    const input = identifyFileTree(memory) + JSON.stringify(references);
    const reasons = cachedFact(document, "absences", () => explainMissing(memory, document, references), input);
    for (const [i, [, reference]] of references.entries()) reference.absenceReason = reasons[i] ?? undefined;
  }
  return references.map(([, reference]) => reference);
}

const referenceScanner = memoize((memory: ProjectMemory) =>
  memoize((document: Document) => scanReferences(memory, document)),
);

/** If one instruction file explains why something is absent, no other file is reported for it. */
const listExplainedNames = memoize((memory: ProjectMemory) => {
  const references = memory.instructions.flatMap(referenceScanner(memory));
  return new Set(references.flatMap(({ name, absenceReason }) => (absenceReason === "explained" ? name : [])));
});

/** Returns each reference at its first line. A missing one is included only if that line claims that it exists. */
export const findReferences = (memory: ProjectMemory, document: Document): Reference[] =>
  referenceScanner(memory)(document).filter(
    ({ name, found, absenceReason }) => found || (!absenceReason && !listExplainedNames(memory).has(name)),
  );
