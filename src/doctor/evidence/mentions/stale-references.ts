import path from "node:path";
import type { Document, NoteDocument } from "../../document.ts";
import { filesSkippedFor, type ProjectMemory } from "../../project-memory.ts";
import { hasNeverExisted } from "../checkout/deleted-paths.ts";
import { readOtherRules } from "../files/other-rules.ts";
import { readOpening } from "../statements/sentences.ts";
import { findOtherProject } from "./other-project.ts";
import { findReferences, type Reference } from "./references.ts";

/** An index covers many subjects, so each line is checked alone. For an entry, its note is checked instead. */
const splitIndexProse = (index: Document): Document[] =>
  index.lines.flatMap((line, i) =>
    /\]\([^)]{0,300}\.md|\[\[/.test(line.text) ? [] : { ...index, lines: index.lines.slice(i, i + 1) },
  );

/** Whether a note's description or first sentence has the name. */
export const isSubject = (note: NoteDocument, name: string): boolean =>
  (readOpening(note).text ?? name).includes(name) || note.note.description.includes(name);

/**
 * A path that is named in passing, has no likely new name and was never committed is nearly always an example, a plan,
 * a branch or another project's. A personal file, or a note that is about the path, may name one that git never saw.
 */
export function isIllustration(memory: ProjectMemory, document: Document | NoteDocument, reference: Reference) {
  const { name, inPassing, suggestion, found } = reference;
  if (found || inPassing === undefined || suggestion) return false;
  const mayBeOne = "note" in document ? !isSubject(document, name) : document.file?.scope === "project";
  return mayBeOne && hasNeverExisted(memory, inPassing);
}

/** `[@docs/a.md](docs/a.md)` is both an import and a link. It is reported once, as a broken import. */
const isBrokenImport = (memory: ProjectMemory, { path: from, file }: Document, { name, line }: Reference): boolean =>
  file !== undefined &&
  filesSkippedFor(memory, "import-missing").some(
    ({ importedBy, path: target }) =>
      importedBy?.path === from && importedBy.line === line && target === path.resolve(file.realPath, "..", name),
  );

/** Finds the paths or commands that the project lacks. Notes that may be about another project are skipped. */
export async function findStaleReferences(memory: ProjectMemory, kind: Reference["kind"]) {
  const { instructions, indexes, notes } = memory;
  const documents = [...instructions, ...(await readOtherRules(memory)), ...indexes.flatMap(splitIndexProse), ...notes];
  return documents.flatMap((document: Document) => {
    const missing = findReferences(memory, document).filter(
      (one) =>
        one.kind === kind &&
        !one.found &&
        !isIllustration(memory, document, one) &&
        !isBrokenImport(memory, document, one),
    );
    if (missing.length === 0 || (!document.file && findOtherProject(memory, document, true))) return [];
    return missing.map((one) => ({ ...one, path: document.path }));
  });
}
