import type { Draft } from "../changes/draft.ts";
import { draftRepairs } from "../doctor/doctor.ts";
import type { NoteDocument } from "../doctor/document.ts";
import type { ProjectMemory } from "../doctor/project-memory.ts";
import { foldIfNeeded } from "../notes/index/add-entries.ts";
import { draftMove } from "../notes/move.ts";
import { removeNotes } from "../notes/remove.ts";
import { normalizeAndValidate } from "../notes/validate.ts";
import { CarryoverError } from "../system/errors.ts";
import { draftInstruction } from "../upkeep/write-instructions.ts";
import { globalMemoryDir } from "../workspace/auto-memory.ts";
import { draftBody, redirectDuplicateLinks } from "./draft-merge.ts";
import type { QueuedItem, ReviewKind } from "./item.ts";
import { draftGlobalNote } from "./make-global.ts";
import { shownBody } from "./merge.ts";

const changedError = (path: string): CarryoverError =>
  new CarryoverError("conflict", `${path} has just been changed, so nothing was done.`, {
    hint: "Run the review again.",
    plain: { hint: "Reload the page." },
  });

async function checkUnchanged(draft: Draft, approved: QueuedItem[]): Promise<void> {
  for (const { path, text } of approved.flatMap(({ notes }) => notes)) {
    if ((await draft.read(path)) !== text) throw changedError(path);
  }
}

/** Drafts the edits for the approved items. `folders` has the memory folder of each project that notes move to. */
export async function draftApproved(
  draft: Draft,
  memory: ProjectMemory,
  approved: QueuedItem[],
  folders = new Map<string, string>(),
): Promise<void> {
  const dir = memory.folder?.dir ?? "";
  const of = (...kinds: ReviewKind[]): QueuedItem[] => approved.filter(({ item }) => kinds.includes(item.kind));
  await checkUnchanged(draft, approved);
  const findings = of("fix").flatMap(({ finding }) => finding ?? []);
  await draftRepairs(draft, memory, findings);
  // These come before any new instruction, which may be added to a section that moves.
  for (const { path, apply } of approved.flatMap(({ edits = [] }) => edits)) {
    const text = await apply(await draft.read(path));
    if (text === undefined) throw changedError(path);
    await draft.write(path, text);
  }

  for (const { item, notes } of of("merge", "check")) {
    const [note] = notes as [NoteDocument];
    if (item.text && item.text !== shownBody(note)) await draftBody(draft, dir, note, item.text, item.kind === "merge");
  }
  for (const entry of of("global")) await draftGlobalNote(draft, globalMemoryDir(memory.workspace), entry);
  for (const { item } of of("learn", "promote")) {
    const { scope: to = "project", paths, text } = item;
    const destination = { to, paths: to === "rule" ? paths : undefined };
    await draftInstruction(draft, memory.workspace, destination, await normalizeAndValidate(text));
  }
  for (const [project, to] of folders) {
    const notes = of("move").flatMap((entry) => (entry.project === project ? entry.notes : []));
    const current = notes.map(async (note) => ({ ...note, text: (await draft.read(note.path)) ?? note.text }));
    await draftMove(draft, dir, to, await Promise.all(current));
  }

  const merges = of("merge").map(({ notes }) => notes);
  const gone = [...merges.flatMap((notes) => notes.slice(1)), ...of("drop", "promote").flatMap(({ notes }) => notes)];
  await redirectDuplicateLinks(draft, dir, merges);
  if (gone.length === 0) return;
  const paths = gone.map(({ path }) => path);
  await removeNotes(draft, dir, paths);
  await foldIfNeeded(draft, dir);
}
