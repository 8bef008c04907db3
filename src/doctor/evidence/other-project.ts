// People start an agent in one repository and work on thirty, so a note may be about any of them.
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
  /** Why the note may be about another project, as the end of a sentence that begins "it". */
  reason: string;
  /** That project, where it is on this machine. */
  dir?: string;
}

const PROJECT_FILES = ".git README.md src package.json pyproject.toml Cargo.toml go.mod pom.xml CLAUDE.md".split(" ");
const PROJECT = "repo|repository|project|codebase|checkout";
const CALLED_A_PROJECT =
  /\b(?:the|in|our) [`*]{0,2}([\w.]+(?:[-/][\w.]+)*)[`*]{0,2} (?:repo|repository|codebase|(?<=\b(?:in|for) (?:\w+ )?\S+(?<!ed) )project)\b(?! root)/gi;
const THIS_ONE = /^(this|the|our|my|a|same|whole|entire|main|current|each|every|any|new|git|local|root)$/i;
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

const languagesOf = memoize((subject: ProjectMemory) =>
  LANGUAGES.filter((language) => readFileTree(subject).files.some((name) => language.test(name))),
);

/** A folder called `docs` or `api` is named where the text treats the word as a name, or where the note is in doubt. */
function isNamed(subject: ProjectMemory, text: string, dir: string, inDoubt: boolean): boolean {
  const word = path.basename(dir).toLowerCase();
  const name = `[\`*]*\\b${word.replaceAll(".", "\\.")}\\b[\`*]*`;
  const isCalled = (kind: string): boolean =>
    new RegExp(`${name} (?:${kind})\\b|\\b(?:${kind}) ${name}`, "i").test(text);
  if (readFileTree(subject).byName.has(word)) return isCalled(PROJECT);
  if (/[-_.\d]/.test(word) || isCalled(`${PROJECT}|service|app|folder`)) return true;
  if (new RegExp(`^(?:(?:in|for) ${name}|${name}[:,])`, "im").test(text)) return true;
  if (!inDoubt || !new RegExp(`${name}(?!/)`, "i").test(text)) return false;
  // A home, or a folder such as /tmp, holds many folders that are no projects.
  const parent = path.dirname(dir);
  const isMixed = parent === subject.workspace.home || path.dirname(parent) === path.parse(parent).root;
  return !isMixed || PROJECT_FILES.some((file) => fs.existsSync(path.join(dir, file)));
}

function namedProject(subject: ProjectMemory, text: string, inDoubt: boolean): string | undefined {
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
    if (dir && isNamed(subject, text, dir, inDoubt)) return dir;
  }
  return undefined;
}

/** The sign that a note or a line of the index is about another project. Less will do for one that is `inDoubt`. */
export function findOtherProject(
  subject: ProjectMemory,
  note: Document & Partial<ParsedNote>,
  inDoubt: boolean,
): OtherProject | undefined {
  const text = [note.note?.description, note.note?.name, ...note.lines.map((line) => line.text)].join("\n");
  const references = findReferences(subject, note);
  const gone = references.filter(({ found }) => !found);
  if (!inDoubt && references.length > 0) return undefined;
  const named = namedProject(subject, text, inDoubt);
  if (named) return { reason: `names ${named}`, dir: named };
  for (const { name, kind } of gone) {
    const [dir, ...more] = findSiblingsContaining(subject.workspace, name, kind);
    if (dir && more.length === 0) return { reason: `names ${name}, which is in ${dir} and not here`, dir };
    if (dir) return { reason: `names ${name}, which is not here but in ${dir} and other folders beside this one` };
  }
  if (gone.length === 0) return undefined;
  const own = path.basename(subject.workspace.root).toLowerCase();
  for (const [, name = ""] of text.matchAll(CALLED_A_PROJECT)) {
    if (!THIS_ONE.test(name) && name.toLowerCase() !== own && !readFileTree(subject).byName.has(name))
      return { reason: `speaks of the ${name} project` };
  }
  const here = languagesOf(subject);
  const isForeign = (name: string): boolean =>
    !readFileTree(subject).byName.has(name.split("/")[0] ?? "") &&
    !/^(\.\/)?(scripts?|tools|bin)\//.test(name) &&
    LANGUAGES.some((language) => language.test(name) && !here.includes(language));
  const foreign = here.length > 0 && gone.find(({ name }) => isForeign(name));
  return foreign ? { reason: `names ${foreign.name}, and this project has no such code` } : undefined;
}
