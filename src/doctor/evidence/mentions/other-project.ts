// Detects notes about another project. They arise when people start an agent in one repository and work on others.

import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../../../changes/fingerprint.ts";
import { cachedFact } from "../../../notes/facts/cache.ts";
import type { ParsedNote } from "../../../notes/parse.ts";
import { escapeRegExp } from "../../../system/format.ts";
import { isInside, resolveFrom } from "../../../system/paths.ts";
import { findProject } from "../../../workspace/project.ts";
import type { Document } from "../../document.ts";
import { isGlobal, memoize, type ProjectMemory } from "../../project-memory.ts";
import { readFileTree } from "../checkout/file-tree.ts";
import { findSiblingByName, findSiblingsContaining, listSiblingNames } from "../checkout/sibling-folders.ts";
import { readOpening } from "../statements/sentences.ts";
import { findReferences } from "./references.ts";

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
const EXTENSIONS_BY_LANGUAGE = ["[cm]?[jt]sx?", "py", "go", "rs", "rb", "java|kt", "cs", "php", "swift"];
const LANGUAGES = EXTENSIONS_BY_LANGUAGE.map((extensions) => new RegExp(`\\.(?:${extensions})$`));

const listLanguages = memoize((memory: ProjectMemory) =>
  LANGUAGES.filter((language) => readFileTree(memory).files.some((name) => language.test(name))),
);

/** An ordinary word such as `docs` means a folder only if it is used as a name, or is in the `suspect` text. */
function refersToFolder(memory: ProjectMemory, text: string, dir: string, suspect: string): boolean {
  const word = path.basename(dir).toLowerCase();
  const name = `[\`*]*\\b${escapeRegExp(word)}\\b[\`*]*`;
  const isCalled = (kind: string): boolean =>
    new RegExp(`${name} (?:${kind})\\b|\\b(?:${kind}) ${name}`, "i").test(text);
  if (readFileTree(memory).byName.has(word)) return isCalled(PROJECT);
  if (/[-_.\d]/.test(word) || isCalled(`${PROJECT}|service|app|folder`)) return true;
  if (new RegExp(`^(?:(?:in|for) ${name}|${name}[:,])`, "im").test(text)) return true;
  if (!new RegExp(`${name}(?!/)`, "i").test(suspect)) return false;
  // A home folder, or one such as /tmp, contains many folders that are not projects.
  const parent = path.dirname(dir);
  const isGeneralFolder = parent === memory.workspace.home || path.dirname(parent) === path.parse(parent).root;
  return !isGeneralFolder || PROJECT_FILES.some((file) => fs.existsSync(path.join(dir, file)));
}

type NoteOrIndex = Document & Partial<ParsedNote>;

const joinText = ({ note, lines }: NoteOrIndex): string =>
  [note?.description, note?.name, ...lines.map((line) => line.text)].join("\n");

const readSiblingNames = memoize(({ workspace }: ProjectMemory) => {
  const names = listSiblingNames(workspace);
  return { names, id: fingerprint([...names].join("/")) };
});

/** Lists what may name a project: paths, words that are a sibling folder's name, and names that are called a project. */
function listNames(memory: ProjectMemory, note: NoteOrIndex) {
  const { names, id } = readSiblingNames(memory);
  function scan() {
    const text = joinText(note);
    const words = text.toLowerCase().match(/(?<![\w/.-])\w+(?:[-.]\w+)*/g) ?? [];
    return {
      paths: text.match(/(?<![\w./:~-])(?:~|\.\.)?\/[\w.@/-]{2,300}/g) ?? [],
      siblings: [...new Set(words.filter((word) => names.has(word)))],
      projects: Array.from(text.matchAll(CALLED_A_PROJECT), ([, name = ""]) => name),
    };
  }
  return cachedFact(note, "project-names", scan, id);
}

function findMentionedProject(memory: ProjectMemory, note: NoteOrIndex, hasOtherProblem: boolean): string | undefined {
  const { root, checkout, home } = memory.workspace;
  const { paths, siblings } = listNames(memory, note);
  for (const written of paths) {
    const file = resolveFrom(root, written.replace(/\.$/, ""), home);
    if (isInside(root, file) || isInside(checkout, file)) continue;
    const [folder = ""] = path.relative(path.dirname(root), file).split(path.sep);
    const sibling = findSiblingByName(memory.workspace, folder);
    if (sibling) return sibling;
    const project = findProject(file);
    if (project.inGit && !isInside(project.root, home) && project.root !== root) return project.root;
  }
  for (const word of siblings) {
    const dir = findSiblingByName(memory.workspace, word);
    const text = joinText(note);
    // A long note has some folder's name among its words by chance, so only its first sentence counts.
    const suspect = hasOtherProblem ? (readOpening(note).text ?? text) : "";
    if (dir && refersToFolder(memory, text, dir, suspect)) return dir;
  }
  return undefined;
}

/** Looks for evidence that a note is about another project. A note with other problems needs less of it. */
export function findOtherProject(
  memory: ProjectMemory,
  note: NoteOrIndex,
  hasOtherProblem: boolean,
): OtherProject | undefined {
  if (isGlobal(memory)) return undefined;
  const references = findReferences(memory, note);
  const gone = references.filter(({ found }) => !found);
  if (!hasOtherProblem && references.length > 0) return undefined;
  const named = findMentionedProject(memory, note, hasOtherProblem);
  if (named) return { reason: `names ${named}`, dir: named };
  for (const { name, kind } of gone) {
    const [dir, ...more] = findSiblingsContaining(memory.workspace, name, kind);
    if (dir && more.length === 0) return { reason: `names ${name}, which is in ${dir} and not here`, dir };
    if (dir) return { reason: `names ${name}, which is not here but in ${dir} and other folders beside this one` };
  }
  if (gone.length === 0) return undefined;
  const ownName = path.basename(memory.workspace.root).toLowerCase();
  for (const name of listNames(memory, note).projects) {
    if (!MEANS_THIS_PROJECT.test(name) && name.toLowerCase() !== ownName && !readFileTree(memory).byName.has(name))
      return { reason: `mentions the ${name} project` };
  }
  const ownLanguages = listLanguages(memory);
  const isForeign = (name: string): boolean =>
    !readFileTree(memory).byName.has(name.split("/")[0] ?? "") &&
    !/^(\.\/)?(scripts?|tools|bin)\//.test(name) &&
    LANGUAGES.some((language) => language.test(name) && !ownLanguages.includes(language));
  const foreign = ownLanguages.length > 0 && gone.find(({ name }) => isForeign(name));
  return foreign ? { reason: `names ${foreign.name}, and this project has no code in that language` } : undefined;
}
