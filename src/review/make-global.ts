// The review item that replaces a note of several projects with one global note.
import type { Draft } from "../changes/draft.ts";
import { foldIfNeeded } from "../notes/index/add-entries.ts";
import { draftMove } from "../notes/move.ts";
import { removeNotes } from "../notes/remove.ts";
import { groupBy } from "../system/collections.ts";
import { clip } from "../system/format.ts";
import type { OwnedNote } from "./common-notes.ts";
import { draftBody } from "./draft-merge.ts";
import type { QueuedItem } from "./item.ts";
import { mergeBodies, shownBody } from "./merge.ts";
import { noteItemId } from "./queue.ts";

/** `warnings` are sentences on who would no longer get the note. */
export function globalItem(notes: OwnedNote[], warnings: string[]): QueuedItem {
  const [{ note, owner }] = notes as [OwnedNote];
  const removed = notes.filter((one) => one.owner.root);
  const projects = new Set(removed.map((one) => one.owner.root)).size;
  const action = owner.root ? `Make ${note.name} a global note` : `Keep only the global note ${note.name}`;
  return {
    item: {
      id: noteItemId(
        "global",
        notes.toSorted((a, b) => (a.path < b.path ? -1 : 1)),
      ),
      kind: "global",
      title: `${action}, and remove it from ${projects} projects.`,
      reason: ["These projects have the same note. A global note reaches every project.", ...warnings].join(" "),
      path: note.path,
      text: mergeBodies(notes),
      removes: removed.map(({ path }) => path),
      evidence: removed.map(({ owner, note, body }) => `${owner.root}, ${note.name}: ${clip(body, 200)}`),
    },
    notes,
    // A rejection holds in each of the projects, and also after one more project saves the note.
    otherIds: removed.map((one) => noteItemId("global", [one])),
  };
}

export async function draftGlobalNote(draft: Draft, globalDir: string, { item, notes }: QueuedItem): Promise<void> {
  const [first, ...copies] = notes as [OwnedNote, ...OwnedNote[]];
  const text = (await draft.read(first.path)) ?? first.text;
  const moved = first.owner.root ? await draftMove(draft, first.owner.dir, globalDir, [{ ...first, text }]) : undefined;
  const { path } = moved?.notes[0] ?? first;
  // As in a merge, the description stays, unless the user has reworded the text.
  if (item.text !== shownBody(first))
    await draftBody(draft, globalDir, { path, text }, item.text, item.text === mergeBodies(notes));
  for (const [dir, gone] of groupBy(copies, ({ owner }) => owner.dir)) {
    await removeNotes(
      draft,
      dir,
      gone.map((note) => note.path),
    );
    await foldIfNeeded(draft, dir);
  }
}
