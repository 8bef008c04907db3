import type { ScopedNote } from "../../notes/format.ts";
import type { NoteUsage } from "../../transcripts/note-uses.ts";
import type { NoteDocument } from "../document.ts";
import { findDifferentValues } from "../evidence/statements/different-values.ts";
import { findDuplicateNotes, type SimilarNote } from "../evidence/statements/duplicate-notes.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";
import { gatherCodeEvidence } from "./code-evidence.ts";
import { type Promotion, suggestPromotion } from "./promotion.ts";
import { findObjection, type Judgement } from "./verdict.ts";
import { type NoteEvidence, weighEvidence } from "./weigh-evidence.ts";

export interface Assessment {
  judgement: Judgement;
  evidence: NoteEvidence;
  /** Set on a KEEP note that is a lasting instruction. It names the instruction file that the note belongs in. */
  promote?: Promotion;
}

export interface JudgedNote extends ScopedNote, Judgement, Omit<Assessment, "judgement"> {}

export interface AuditedNote extends JudgedNote {
  /** It never changes the verdict. It is null if there are no sessions, or if some could not be read in time. */
  usage: NoteUsage | null;
  similar?: SimilarNote;
}

interface Objections {
  judgements: Map<NoteDocument, Judgement | undefined>;
  /** Groups of duplicate notes. The others in a group are merged into its first note. */
  merges: NoteDocument[][];
}

/**
 * Finds every drop, merge and move. It does not read the code, and asks git only about a missing path, so a hook can
 * afford it. Only notes with no other problem are merged.
 */
export const findObjections = memoize((memory: ProjectMemory): Objections => {
  const judgements = new Map(memory.notes.map((note) => [note, findObjection(memory, note)]));
  const mayMerge = (note: NoteDocument): boolean =>
    !judgements.get(note) && note.secrets.length === 0 && !isSilenced(memory, { code: "duplicate", path: note.path });
  const merges = findDuplicateNotes(memory)
    .map((group) => group.filter(mayMerge))
    .filter((group) => group.length > 1);
  for (const group of merges) {
    for (const [i, note] of group.entries()) {
      const twin = group[i === 0 ? 1 : 0]?.note.name;
      const reason = `${twin}.md says the same. ${i === 0 ? "It can be merged into this note" : "This note can be merged into it"}.`;
      judgements.set(note, { verdict: "MERGE", reason, twin });
    }
  }
  return { judgements, merges };
});

/** Gives each note a verdict, in the order of `memory.notes`. */
export function assessNotes(memory: ProjectMemory): Assessment[] {
  const { judgements } = findObjections(memory);
  const [codeEvidenceOf, values] = [gatherCodeEvidence(memory), findDifferentValues(memory)];
  return memory.notes.map((document) => {
    const { symbols, changes } = codeEvidenceOf(document);
    const evidence = { symbols, changes, differentValues: values.get(document) ?? [] };
    const judgement = weighEvidence(memory, document, evidence, judgements.get(document));
    const promote = judgement.verdict === "KEEP" ? suggestPromotion(memory, document) : undefined;
    return { judgement, evidence, promote };
  });
}

/** Lists the notes, each with its verdict. */
export const audit = (memory: ProjectMemory): JudgedNote[] =>
  assessNotes(memory).map(({ judgement, evidence, promote }, at) => {
    const { note } = memory.notes[at] as NoteDocument;
    return { ...note, scope: memory.folder?.scope ?? "project", ...judgement, evidence, ...(promote && { promote }) };
  });
