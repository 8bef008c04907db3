// The paths and commands that a text names, and whether the project still has them.
import path from "node:path";
import { isInside } from "../../system/paths.ts";
import type { Document } from "../document.ts";
import { type Subject, shared } from "../subject.ts";
import { commandsIn, lookUpCommand } from "./commands.ts";
import { isClaim, speaksOfOutside } from "./hedges.ts";
import { lookUpPath } from "./look-up-path.ts";
import { pathsIn } from "./paths.ts";

export interface Reference {
  kind: "path" | "command";
  /** As it is written. */
  name: string;
  line: number;
  found: boolean;
  /** Of one that is gone: what it may have become. */
  perhaps?: string;
  /** Its first folder is neither here nor one that most projects have. */
  rootless?: boolean;
}

/** Undefined where the project cannot tell. */
export type Presence = Pick<Reference, "found" | "perhaps" | "rootless"> | undefined;

/** The user's and the organisation's files, and those above the checkout, speak of other projects too. */
const isAboutProject = ({ workspace }: Subject, { file }: Document): boolean =>
  !file || (["project", "local"].includes(file.scope) && isInside(workspace.checkout, file.folder));

function gather(subject: Subject, document: Document): Reference[] {
  if (!isAboutProject(subject, document)) return [];
  const { file, lines } = document;
  const { checkout, cwd } = subject.workspace;
  const bases = [...new Set([...(file ? [path.dirname(file.realPath), file.folder] : []), checkout, cwd])];
  const references = new Map<string, Reference | undefined>();
  for (const [i, line] of lines.entries()) {
    const note = (kind: Reference["kind"], name: string, presence: Presence): void => {
      if (!presence || references.has(name)) return;
      // With no root here, a path that is cited by line is more likely in the source of a dependency.
      const isForeign = presence.rootless && ((!presence.perhaps && /:\d/.test(name)) || speaksOfOutside(lines, i));
      const counts = presence.found || (!isForeign && isClaim(lines, i, name, kind === "command"));
      references.set(name, counts ? { kind, name, line: line.line, ...presence } : undefined);
    };
    for (const mention of pathsIn(line)) note("path", mention.written, lookUpPath(subject, mention, bases, !file));
    for (const command of commandsIn(line)) note("command", command.written, lookUpCommand(subject, command));
  }
  return [...references.values()].filter((reference) => reference !== undefined);
}

const known = shared((subject: Subject) => shared((document: Document) => gather(subject, document)));

/** Each once, at its first line. What is missing counts only if that line says that it is there. */
export const referencesOf = (subject: Subject, document: Document): Reference[] => known(subject)(document);
