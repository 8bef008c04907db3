import type { Document } from "../document.ts";
import type { ProjectMemory } from "../project-memory.ts";
import { findOtherProject } from "./other-project.ts";
import { findReferences, type Reference } from "./references.ts";

/** An index covers many subjects, so each line is checked alone. For an entry, its note is checked instead. */
const splitIndexProse = (index: Document): Document[] =>
  index.lines.flatMap((line, i) =>
    /\]\([^)]{0,300}\.md|\[\[/.test(line.text) ? [] : { ...index, lines: index.lines.slice(i, i + 1) },
  );

/** Finds the paths or commands that the project lacks. Notes that may be about another project are skipped. */
export function findStaleReferences(memory: ProjectMemory, kind: Reference["kind"]): (Reference & { path: string })[] {
  const { instructions, indexes, notes } = memory;
  return [...instructions, ...indexes.flatMap(splitIndexProse), ...notes].flatMap((document: Document) => {
    const missing = findReferences(memory, document).filter((one) => one.kind === kind && !one.found);
    if (missing.length === 0 || (!document.file && findOtherProject(memory, document, true))) return [];
    return missing.map((one) => ({ ...one, path: document.path }));
  });
}
