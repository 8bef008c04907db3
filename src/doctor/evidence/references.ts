// Finds the paths and commands that a document mentions, and whether the project still has them.
import path from "node:path";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { isInside } from "../../system/paths.ts";
import type { Document } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { findCommandMentions, lookUpCommand } from "./commands.ts";
import { type AbsenceReason, explainAbsence, refersOutsideProject } from "./expected-absence.ts";
import type { Presence } from "./file-tree.ts";
import { listExtensions, listPathSuffixes, lookUpPath } from "./look-up-path.ts";
import { findPathMentions } from "./paths.ts";

export interface Reference extends Presence {
  kind: "path" | "command";
  /** The path or command as it is written. */
  name: string;
  line: number;
}

/** The user's and the organization's files, and files above the checkout, also apply to other projects. */
const isAboutProject = ({ workspace }: ProjectMemory, { file }: Document): boolean =>
  !file || (["project", "local"].includes(file.scope) && isInside(workspace.checkout, file.folder));

function findAbsenceReason(
  subject: ProjectMemory,
  { lines, file, text }: Document,
  i: number,
  reference: Reference,
): AbsenceReason | undefined {
  const { kind, name, hasUnknownRoot: rootless, suggestion: perhaps } = reference;
  // Rules get copied between projects. If a rule is for a file type that this project lacks, its paths describe another
  // project.
  const extension = path.extname(name);
  if (
    file?.rule &&
    extension &&
    splitFrontMatter(text).yaml?.includes(`*${extension}`) &&
    !listExtensions(subject).has(extension)
  )
    return "mentioned";
  // If its first folder does not exist here, a path with a line number is probably in a dependency's source.
  if (rootless && ((!perhaps && /:\d/.test(name)) || refersOutsideProject(lines, i))) return "explained";
  const folder = kind === "command" && /\bcd +(?:\.\/)?([\w./~-]*\w)\/? *&&/.exec(lines[i]?.text ?? "")?.[1];
  if (folder && !listPathSuffixes(subject).has(folder)) return "explained";
  return explainAbsence(lines, i, name, kind === "command");
}

function scanReferences(subject: ProjectMemory, document: Document): (Reference & { absenceReason?: AbsenceReason })[] {
  if (!isAboutProject(subject, document)) return [];
  const { file, lines } = document;
  const { checkout, cwd } = subject.workspace;
  const bases = [...new Set([...(file ? [path.dirname(file.realPath), file.folder] : []), checkout, cwd])];
  const references = new Map<string, Reference & { absenceReason?: AbsenceReason }>();
  // A reason why `cart.ts` is absent also applies to `cart.test.ts`.
  const reasonsByStem = new Map<string, AbsenceReason | undefined>();
  for (const [i, line] of lines.entries()) {
    const record = (kind: Reference["kind"], name: string, presence?: Presence): void => {
      if (!presence || references.has(name)) return;
      const reference = { kind, name, line: line.line, ...presence };
      const stem = kind === "path" ? name.replace(/(?<=\w)\.[^/]{0,300}$/, "") : name;
      const absenceReason = presence.found
        ? undefined
        : (reasonsByStem.get(stem) ?? findAbsenceReason(subject, document, i, reference));
      reasonsByStem.set(stem, absenceReason);
      references.set(name, { ...reference, absenceReason });
    };
    for (const mention of findPathMentions(line))
      record("path", mention.written, lookUpPath(subject, mention, bases, !file));
    for (const command of findCommandMentions(line))
      record("command", command.written, lookUpCommand(subject, command));
  }
  return [...references.values()];
}

const referenceScanner = memoize((subject: ProjectMemory) =>
  memoize((document: Document) => scanReferences(subject, document)),
);

/** If one instruction file explains why something is absent, no other file is reported for it. */
const listExplainedNames = memoize((subject: ProjectMemory) => {
  const references = subject.instructions.flatMap(referenceScanner(subject));
  return new Set(references.flatMap(({ name, absenceReason }) => (absenceReason === "explained" ? name : [])));
});

/**
 * Returns each reference once, at its first line. A missing one is included only if that line claims that it exists.
 */
export const findReferences = (subject: ProjectMemory, document: Document): Reference[] =>
  referenceScanner(subject)(document).filter(
    ({ name, found, absenceReason }) => found || (!absenceReason && !listExplainedNames(subject).has(name)),
  );
