// Combines the doctor's repairs, the audit's verdicts and the proposals from `learn` into one queue.

import { type Assessment, assessNotes, findObjections } from "../doctor/audit/audit.ts";
import type { Finding } from "../doctor/check.ts";
import { findRepairable } from "../doctor/doctor.ts";
import type { NoteDocument } from "../doctor/document.ts";
import type { ProjectMemory } from "../doctor/project-memory.ts";
import type { Proposal } from "../learn/rules/propose.ts";
import { cachedFact } from "../notes/facts/cache.ts";
import { plainBody } from "../notes/format.ts";
import { uniqueBy } from "../system/collections.ts";
import { clip, shellQuote } from "../system/format.ts";
import { summarizeTerms } from "../text/term-summary.ts";
import { AUDIT_KINDS, itemId, type QueuedItem, REVIEW_KINDS, type ReviewItem, type ReviewKind } from "./item.ts";
import { mergeBodies, shownBody } from "./merge.ts";

const MAX_QUOTES = 3;

/** The id depends on the note's body, so a note that has been rewritten is reviewed again. */
export const noteItemId = (kind: ReviewKind, notes: { path: string; text: string }[]): string =>
  itemId(kind, ...notes.map(({ path, text }) => [path, plainBody(text)]));

function repairItem(finding: Finding): QueuedItem {
  const { code, path, line, target, message: reason, fix: title } = finding;
  const id = itemId("fix", code, path, target ?? (code.startsWith("index-") ? 0 : line));
  return { item: { id, kind: "fix", title, reason, path }, finding, notes: [] };
}

function noteItems(
  memory: ProjectMemory,
  document: NoteDocument,
  { judgement, promote }: Partial<Assessment>,
): QueuedItem[] {
  if (!judgement) return [];
  const { name, path, description } = document.note;
  const { verdict, reason, move } = judgement;
  const text = shownBody(document) || description;
  const entry = (kind: ReviewKind, title: string, more: Partial<ReviewItem>): QueuedItem[] => [
    {
      item: {
        id: cachedFact(document, "item-id", () => noteItemId(kind, [document]), kind),
        kind,
        title,
        reason,
        path,
        ...more,
      },
      notes: [document],
      project: move,
    },
  ];
  const quote = () => ({ evidence: [clip(text, 300)] });
  if (verdict === "DROP") return entry("drop", `Forget ${name}.`, quote());
  if (move) return entry("move", `Move ${name} to ${move}.`, quote());
  // The text is masked, so it must not be written back.
  if (document.secrets.length > 0) return [];
  if (verdict === "CHECK") return entry("check", `Confirm that ${name} is still true, or correct it.`, { text });
  if (!promote) return [];
  const { to: scope, paths } = promote;
  const personal = ` Your own CLAUDE.md syncs only with \`carryover sync REMOTE --global\`. To keep it a note, but for every project, run \`carryover move ${shellQuote(name)} --global\`.`;
  const why = `It is a standing rule, and the agent might never open a note.${scope === "user" && memory.folder?.scope === "project" ? personal : ""}`;
  return entry("promote", `Move ${name} into an instruction file.`, { reason: why, text, scope, paths });
}

function mergeItem(notes: NoteDocument[]): QueuedItem {
  const [first, ...rest] = notes.map(({ note }) => note.name);
  const title = `Merge ${clip(rest.join(", "), 200)} into ${first}.`;
  const item = { title, reason: "They say the same thing.", path: notes[0]?.path, text: mergeBodies(notes) };
  return { item: { id: noteItemId("merge", notes), kind: "merge", ...item }, notes };
}

function learnItem(memory: ProjectMemory, { text, scope, paths, sessions, evidence }: Proposal): QueuedItem {
  const item: ReviewItem = {
    id: itemId("learn", scope === "user" ? "" : memory.workspace.root, text),
    kind: "learn",
    title: "Add this to an instruction file.",
    reason: `You have said it in ${sessions} sessions.`,
    text,
    scope,
    paths,
    evidence: evidence.slice(0, MAX_QUOTES).map((quote) => clip(quote.text, 200)),
  };
  // A proposal's text and scope may change as the user repeats it, but its earlier evidence stays the same.
  const { terms } = summarizeTerms(text);
  const sharedTerms = (quote: string): string[] => [...summarizeTerms(quote).terms].filter((term) => terms.has(term));
  const otherIds = evidence.map((quote) => itemId("learn", quote.uuid, sharedTerms(quote.text)));
  return { item, notes: [], otherIds };
}

/** Only `check` and `promote` items depend on the code and on git's history, which take long to read. */
function auditItems(memory: ProjectMemory, kinds: readonly string[]): QueuedItem[] {
  if (!AUDIT_KINDS.some((kind) => kinds.includes(kind))) return [];
  const { judgements, merges } = findObjections(memory);
  const needsCode = kinds.includes("check") || kinds.includes("promote");
  const assessments = needsCode ? assessNotes(memory) : Array.from(judgements.values(), (judgement) => ({ judgement }));
  return [
    ...memory.notes.flatMap((document, i) => noteItems(memory, document, assessments[i] ?? {})),
    ...merges.map(mergeItem),
  ];
}

export async function buildReviewQueue(
  memory: ProjectMemory,
  proposals: Proposal[],
  kinds: readonly string[],
  otherItems: QueuedItem[] = [],
): Promise<QueuedItem[]> {
  const findings = await findRepairable(memory);
  const entries = [
    ...findings.map(repairItem),
    ...auditItems(memory, kinds),
    ...otherItems,
    ...proposals.map((proposal) => learnItem(memory, proposal)),
  ];
  // Leave out items that contain the text of a note that needs a repair. Approving one would write the problem back.
  const faulty = new Set(findings.flatMap(({ path, line }) => (line ? path : [])));
  const ready = entries.filter(
    ({ item, notes }) => item.text === undefined || !notes.some(({ path }) => faulty.has(path)),
  );
  const unique = uniqueBy(ready, (entry) => entry.item.id);
  return unique.sort((a, b) => REVIEW_KINDS.indexOf(a.item.kind) - REVIEW_KINDS.indexOf(b.item.kind));
}
