import type { Document } from "../document.ts";
import type { ProjectMemory } from "../project-memory.ts";
import { findOtherProject } from "./other-project.ts";
import { findReferences, type Reference } from "./references.ts";

/** An index is about many things. Its entries are judged by their notes, and each other line by itself. */
const proseOf = (index: Document): Document[] =>
  index.lines.flatMap((line, i) =>
    /\]\([^)]{0,300}\.md|\[\[/.test(line.text) ? [] : { ...index, lines: index.lines.slice(i, i + 1) },
  );

/** What the documents name and the project lacks, unless they may be speaking of another project. */
export function findStaleReferences(subject: ProjectMemory, kind: Reference["kind"]): (Reference & { path: string })[] {
  const { instructions, indexes, notes } = subject;
  return [...instructions, ...indexes.flatMap(proseOf), ...notes].flatMap((document: Document) => {
    const gone = findReferences(subject, document).filter((one) => one.kind === kind && !one.found);
    if (gone.length === 0 || (!document.file && findOtherProject(subject, document, true))) return [];
    return gone.map((one) => ({ ...one, path: document.path }));
  });
}
