import type { Note } from "../../notes/format.ts";
import type { NoteDocument } from "../document.ts";
import { findDuplicateNotes } from "../evidence/duplicate-notes.ts";
import type { ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";
import { type Promotion, suggestPromotion } from "./promotion.ts";
import { defaultVerdict, findObjection, type Judgement } from "./verdict.ts";

export interface AuditedNote extends Note, Judgement {
  /** With KEEP: it is a standing rule, and belongs in this instruction file. */
  promote?: Promotion;
}

export interface Audit {
  notes: AuditedNote[];
  /** The first of each takes in the rest. */
  merges: NoteDocument[][];
}

export function audit(subject: ProjectMemory): Audit {
  const judgements = new Map(subject.notes.map((note) => [note, findObjection(subject, note)]));
  const mayMerge = (note: NoteDocument): boolean =>
    !judgements.get(note) && note.secrets.length === 0 && !isSilenced(subject, { code: "duplicate", path: note.path });
  const merges = findDuplicateNotes(subject)
    .map((group) => group.filter(mayMerge))
    .filter((group) => group.length > 1);
  for (const group of merges) {
    for (const [i, note] of group.entries()) {
      const twin = group[i === 0 ? 1 : 0]?.note.name;
      const reason = `${twin}.md says the same, and ${i === 0 ? "goes into this note" : "takes this note in"}.`;
      judgements.set(note, { verdict: "MERGE", reason, twin });
    }
  }
  const notes: AuditedNote[] = [];
  for (const document of subject.notes) {
    const judgement = judgements.get(document) ?? defaultVerdict(subject, document);
    const promote = judgement.verdict === "KEEP" ? suggestPromotion(subject, document) : undefined;
    notes.push({ ...document.note, ...judgement, ...(promote && { promote }) });
  }
  return { notes, merges };
}
