import { commit } from "../changes/commit.ts";
import type { Subject } from "../doctor/subject.ts";
import { memoryFolder, type Notebook } from "../notes/notebook.ts";
import { CarryoverError } from "../system/errors.ts";
import { realPath } from "../system/paths.ts";
import { workspaceAt } from "../workspace/workspace.ts";
import { draftApproved } from "./carry-out.ts";
import type { Decision, Entry, ReviewItem } from "./item.ts";
import { noteId } from "./queue.ts";
import { idsOf, settle } from "./settled.ts";

export interface Reviewed {
  /** As they were applied. */
  approved: ReviewItem[];
  rejected: ReviewItem[];
  /** The files that changed. */
  files: string[];
  /** Its id in the history: one `undo` takes back all that was approved. */
  change?: string;
}

const refusal = (message: string, hint: string): CarryoverError => new CarryoverError("bad-input", message, { hint });

function decided(entry: Entry | undefined, { id, action, text, scope, paths }: Decision): Entry {
  if (!entry) {
    throw new CarryoverError("conflict", `Item ${id} is not in the queue, so nothing was changed.`, {
      hint: "What it was about may have changed. Review again.",
    });
  }
  const { item } = entry;
  if (action !== "approve" && action !== "reject")
    throw refusal(`"${action}" is no decision.`, "Use approve or reject.");
  if (text !== undefined && item.text === undefined) throw refusal(`Item ${id} has no text to edit.`, "Leave it out.");
  if (text?.trim() === "") throw refusal(`The text for item ${id} is empty.`, "Give some, or reject the item.");
  if (scope !== undefined && item.scope === undefined) throw refusal(`Item ${id} has no scope.`, "Leave it out.");
  return {
    ...entry,
    item: { ...item, text: text?.trim() ?? item.text, scope: scope ?? item.scope, paths: paths ?? item.paths },
  };
}

async function foldersFor({ workspace }: Subject, from: string, approved: Entry[]): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const project of new Set(approved.flatMap(({ project }) => project ?? []))) {
    const { dir } = await memoryFolder(workspaceAt(workspace, project));
    if (realPath(dir) === realPath(from))
      throw refusal(`${project} uses this same memory folder.`, "Reject that move.");
    folders.set(project, dir);
  }
  return folders;
}

/** Applies all that is approved as one change, or none of it, and remembers what is rejected. */
export async function decide(
  notebook: Omit<Notebook, "seenBy">,
  subject: Subject,
  queue: Entry[],
  decisions: Decision[],
): Promise<Reviewed> {
  const { store, dir, actor } = notebook;
  const byId = new Map(queue.map((entry) => [entry.item.id, entry]));
  const last = [...new Map(decisions.map((decision) => [decision.id, decision])).values()];
  const entries = last.map((decision) => decided(byId.get(decision.id), decision));
  const [approved = [], rejected = []] = ["approve", "reject"].map((action) =>
    entries.filter((_, i) => last[i]?.action === action),
  );
  const folders = await foldersFor(subject, dir, approved);
  const { change } = await commit(store, { folders: [dir, ...folders.values()], actor, action: "review" }, (draft) =>
    draftApproved(draft, subject, approved, folders),
  );
  // Nothing else would show that a note was confirmed, or that a proposal was taken in other words.
  const answered = approved.flatMap((entry) => {
    const { kind, text = "", path = "", id } = entry.item;
    if (kind === "check") return noteId(kind, [{ path, text }]);
    return kind === "learn" && text !== byId.get(id)?.item.text ? idsOf(entry) : [];
  });
  await settle(subject.workspace, [...rejected.flatMap(idsOf), ...answered]);
  const items = (list: Entry[]): ReviewItem[] => list.map(({ item }) => item);
  return {
    approved: items(approved),
    rejected: items(rejected),
    files: change?.files.map(({ path }) => path) ?? [],
    change: change?.id,
  };
}
