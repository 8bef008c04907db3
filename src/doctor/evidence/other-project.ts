// Detects notes that are about another project. People start an agent in one repository and work on many from there, so
// a note may be about any of them.
import fs from "node:fs";
import path from "node:path";
import type { ParsedNote } from "../../notes/parse.ts";
import { isInside, resolveFrom } from "../../system/paths.ts";
import { findProject } from "../../workspace/project.ts";
import type { Document } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { readFileTree } from "./file-tree.ts";
import { findReferences } from "./references.ts";
import { findSiblingByName, findSiblingsContaining } from "./sibling-folders.ts";

export interface OtherProject {
  /** Why the note may be about another project, phrased to follow the word "it". */
  reason: string;
  /** The other project's folder, if it is on this machine. */
  dir?: string;
}

const PROJECT_FILES = ".git README.md src package.json pyproject.toml Cargo.toml go.mod pom.xml CLAUDE.md".split(" ");
const PROJECT = "repo|repository|project|codebase|checkout";
const CALLED_A_PROJECT =
  /\b(?:the|in|our) [`*]{0,2}([\w.]+(?:[-/][\w.]+)*)[`*]{0,2} (?:repo|repository|codebase|(?<=\b(?:in|for) (?:\w+ )?\S+(?<!ed) )project)\b(?! root)/gi;
const MEANS_THIS_PROJECT = /^(this|the|our|my|a|same|whole|entire|main|current|each|every|any|new|git|local|root)$/i;
const LANGUAGES = [
  /\.[cm]?[jt]sx?$/,
  /\.py$/,
  /\.go$/,
  /\.rs$/,
  /\.rb$/,
  /\.(java|kt)$/,
  /\.cs$/,
  /\.php$/,
  /\.swift$/,
];

const listLanguages = memoize((subject: ProjectMemory) =>
  LANGUAGES.filter((language) => readFileTree(subject).files.some((name) => language.test(name))),
);

/**
 * Whether the text refers to the folder `dir`. A name that is an ordinary word, such as `docs` or `api`, counts only if
 * the text uses it as a name, or if the note has another problem.
 */
function refersToFolder(subject: ProjectMemory, text: string, dir: string, hasOtherProblem: boolean): boolean {
  const word = path.basename(dir).toLowerCase();
  const name = `[\`*]*\\b${word.replaceAll(".", "\\.")}\\b[\`*]*`;
  const isCalled = (kind: string): boolean =>
    new RegExp(`${name} (?:${kind})\\b|\\b(?:${kind}) ${name}`, "i").test(text);
  if (readFileTree(subject).byName.has(word)) return isCalled(PROJECT);
  if (/[-_.\d]/.test(word) || isCalled(`${PROJECT}|service|app|folder`)) return true;
  if (new RegExp(`^(?:(?:in|for) ${name}|${name}[:,])`, "im").test(text)) return true;
  if (!hasOtherProblem || !new RegExp(`${name}(?!/)`, "i").test(text)) return false;
  // A home folder, or one such as /tmp, contains many folders that are not projects.
  const parent = path.dirname(dir);
  const isMixed = parent === subject.workspace.home || path.dirname(parent) === path.parse(parent).root;
  return !isMixed || PROJECT_FILES.some((file) => fs.existsSync(path.join(dir, file)));
}

function findMentionedProject(subject: ProjectMemory, text: string, hasOtherProblem: boolean): string | undefined {
  const { root, checkout, home } = subject.workspace;
  for (const [written] of text.matchAll(/(?<![\w./:~-])(?:~|\.\.)?\/[\w.@/-]{2,300}/g)) {
    const file = resolveFrom(root, written.replace(/\.$/, ""), home);
    if (isInside(root, file) || isInside(checkout, file)) continue;
    const sibling = findSiblingByName(
      subject.workspace,
      path.relative(path.dirname(root), file).split(path.sep)[0]?.toLowerCase() ?? "",
    );
    const project = sibling ? undefined : findProject(file);
    if (sibling || (project?.inGit && !isInside(project.root, home) && project.root !== root))
      return sibling ?? project?.root;
  }
  for (const word of new Set(text.toLowerCase().match(/(?<![\w/.-])\w+(?:[-.]\w+)*/g))) {
    const dir = findSiblingByName(subject.workspace, word);
    if (dir && refersToFolder(subject, text, dir, hasOtherProblem)) return dir;
  }
  return undefined;
}

/**
 * Looks for evidence that a note or an index line is about another project. Weaker evidence is enough if it
 * `hasOtherProblem`, such as a stale path.
 */
export function findOtherProject(
  subject: ProjectMemory,
  note: Document & Partial<ParsedNote>,
  hasOtherProblem: boolean,
): OtherProject | undefined {
  const text = [note.note?.description, note.note?.name, ...note.lines.map((line) => line.text)].join("\n");
  const references = findReferences(subject, note);
  const gone = references.filter(({ found }) => !found);
  if (!hasOtherProblem && references.length > 0) return undefined;
  const named = findMentionedProject(subject, text, hasOtherProblem);
  if (named) return { reason: `names ${named}`, dir: named };
  for (const { name, kind } of gone) {
    const [dir, ...more] = findSiblingsContaining(subject.workspace, name, kind);
    if (dir && more.length === 0) return { reason: `names ${name}, which is in ${dir} and not here`, dir };
    if (dir) return { reason: `names ${name}, which is not here but in ${dir} and other folders beside this one` };
  }
  if (gone.length === 0) return undefined;
  const ownName = path.basename(subject.workspace.root).toLowerCase();
  for (const [, name = ""] of text.matchAll(CALLED_A_PROJECT)) {
    if (!MEANS_THIS_PROJECT.test(name) && name.toLowerCase() !== ownName && !readFileTree(subject).byName.has(name))
      return { reason: `mentions the ${name} project` };
  }
  const ownLanguages = listLanguages(subject);
  const isForeign = (name: string): boolean =>
    !readFileTree(subject).byName.has(name.split("/")[0] ?? "") &&
    !/^(\.\/)?(scripts?|tools|bin)\//.test(name) &&
    LANGUAGES.some((language) => language.test(name) && !ownLanguages.includes(language));
  const foreign = ownLanguages.length > 0 && gone.find(({ name }) => isForeign(name));
  return foreign ? { reason: `names ${foreign.name}, and this project has no code in that language` } : undefined;
}
