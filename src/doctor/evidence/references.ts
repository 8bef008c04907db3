// The paths and commands that a text names, and whether the project still has them.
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
  /** As it is written. */
  name: string;
  line: number;
}

/** The user's and the organisation's files, and those above the checkout, speak of other projects too. */
const isAboutProject = ({ workspace }: ProjectMemory, { file }: Document): boolean =>
  !file || (["project", "local"].includes(file.scope) && isInside(workspace.checkout, file.folder));

function hedgeOf(
  subject: ProjectMemory,
  { lines, file, text }: Document,
  i: number,
  reference: Reference,
): AbsenceReason | undefined {
  const { kind, name, hasUnknownRoot: rootless, suggestion: perhaps } = reference;
  // Rules are copied between projects, and one for a kind of file that this project lacks describes the others.
  const extension = path.extname(name);
  if (
    file?.rule &&
    extension &&
    splitFrontMatter(text).yaml?.includes(`*${extension}`) &&
    !listExtensions(subject).has(extension)
  )
    return "mentioned";
  // With no root here, a path that is cited by line is more likely in the source of a dependency.
  if (rootless && ((!perhaps && /:\d/.test(name)) || refersOutsideProject(lines, i))) return "explained";
  const folder = kind === "command" && /\bcd +(?:\.\/)?([\w./~-]*\w)\/? *&&/.exec(lines[i]?.text ?? "")?.[1];
  if (folder && !listPathSuffixes(subject).has(folder)) return "explained";
  return explainAbsence(lines, i, name, kind === "command");
}

function gather(subject: ProjectMemory, document: Document): (Reference & { hedge?: AbsenceReason })[] {
  if (!isAboutProject(subject, document)) return [];
  const { file, lines } = document;
  const { checkout, cwd } = subject.workspace;
  const bases = [...new Set([...(file ? [path.dirname(file.realPath), file.folder] : []), checkout, cwd])];
  const references = new Map<string, Reference & { hedge?: AbsenceReason }>();
  // What is said of `cart.ts` holds for `cart.test.ts`.
  const hedges = new Map<string, AbsenceReason | undefined>();
  for (const [i, line] of lines.entries()) {
    const note = (kind: Reference["kind"], name: string, presence?: Presence): void => {
      if (!presence || references.has(name)) return;
      const reference = { kind, name, line: line.line, ...presence };
      const stem = kind === "path" ? name.replace(/(?<=\w)\.[^/]{0,300}$/, "") : name;
      const hedge = presence.found ? undefined : (hedges.get(stem) ?? hedgeOf(subject, document, i, reference));
      hedges.set(stem, hedge);
      references.set(name, { ...reference, hedge });
    };
    for (const mention of findPathMentions(line))
      note("path", mention.written, lookUpPath(subject, mention, bases, !file));
    for (const command of findCommandMentions(line)) note("command", command.written, lookUpCommand(subject, command));
  }
  return [...references.values()];
}

const known = memoize((subject: ProjectMemory) => memoize((document: Document) => gather(subject, document)));

/** An absence that one instruction file explains is explained for all. */
const explainedIn = memoize((subject: ProjectMemory) => {
  const references = subject.instructions.flatMap(known(subject));
  return new Set(references.flatMap(({ name, hedge }) => (hedge === "explained" ? name : [])));
});

/** Each once, at its first line. What is missing counts only if that line says that it is there. */
export const findReferences = (subject: ProjectMemory, document: Document): Reference[] =>
  known(subject)(document).filter(({ name, found, hedge }) => found || (!hedge && !explainedIn(subject).has(name)));
