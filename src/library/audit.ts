// Adds to each verdict what only a reader needs: how the note was used, and which note is most like it.
import { type AuditedNote, audit } from "../doctor/audit/audit.ts";
import { findSimilarNotes } from "../doctor/evidence/statements/duplicate-notes.ts";
import { countUses } from "../transcripts/note-uses.ts";
import { readForChecks } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";
import { readUsage } from "./usage.ts";

const USAGE_BUDGET_MS = 5000;

export async function auditNotes(runtime: Runtime): Promise<AuditedNote[]> {
  const memory = await readForChecks(runtime);
  if (memory.notes.length === 0) return [];
  const { notes: used, sessions, complete } = await readUsage(runtime, { budgetMs: USAGE_BUDGET_MS });
  const similarNotes = findSimilarNotes(memory);
  const judged = audit(memory);
  memory.facts?.save();
  return judged.map((note, at) => {
    const usage = complete && sessions > 0 ? (used[note.path] ?? countUses([])) : null;
    const similar = similarNotes[at];
    return { ...note, usage, ...(similar && { similar }) };
  });
}
