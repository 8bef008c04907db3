import { fingerprint } from "../changes/fingerprint.ts";
import type { FileDiff } from "../changes/store.ts";
import type { Finding } from "../doctor/check.ts";
import type { NoteDocument } from "../doctor/document.ts";
import type { Destination } from "../upkeep/instruction-target.ts";

/** The kinds that come from the audit of notes. */
export const AUDIT_KINDS = ["drop", "merge", "move", "promote", "check"] as const;
export const REVIEW_KINDS = [
  "separate",
  "claim",
  "fix",
  "drop",
  "merge",
  "move",
  "global",
  "learn",
  "promote",
  "check",
  "split",
  "erase",
] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

export const itemId = (kind: ReviewKind, ...parts: unknown[]): string =>
  `${kind}-${fingerprint(JSON.stringify(parts))}`;

export type ItemDiff = Pick<FileDiff, "path" | "kind" | "hunks">;

export interface ReviewItem {
  /** The id stays the same between runs, as long as the item's subject is unchanged. */
  id: string;
  kind: ReviewKind;
  /** Says what approving the item does. */
  title: string;
  reason: string;
  path?: string;
  /** The text that would be written. A decision may replace it. */
  text?: string;
  /** The instruction file that `text` would go into. A decision may replace it. */
  scope?: Destination["to"];
  paths?: string[];
  /** For `global`: the file of each project's note that would be removed. */
  removes?: string[];
  /** Quotations that support it. */
  evidence?: string[];
  /** What approving this item alone would change in each file. Only `split` has it; `preview` gives it for any item. */
  diff?: ItemDiff[];
  /** For `split`: about how many fewer tokens would load at the start. */
  tokensSaved?: number;
  /** It takes text out of a file that other agents read, as `reason` explains. Do not approve it in bulk. */
  shared?: true;
  /** The item was decided before, and is listed only on request. */
  settled?: true;
}

export interface ReviewOptions {
  /** Includes the items that were decided earlier. */
  all?: boolean;
  /** Lists only these kinds, and skips the work that the others need. */
  kinds?: readonly ReviewKind[];
  /** Lists only this many items, from the start of the queue. */
  limit?: number;
}

/** An item's id, and the fields that the user has edited. */
export type EditedItem = Pick<ReviewItem, "id" | "text" | "scope" | "paths">;

export interface Decision extends EditedItem {
  action: "approve" | "reject";
}

/** An edit is applied to a file's latest text, so that several can change one file in any order. */
export interface FileEdit {
  path: string;
  /** Returns the new text, or undefined if the edit no longer fits. A file that does not exist has the text `null`. */
  apply(text: string | null): string | undefined | Promise<string | undefined>;
}

/** A review item, with the data that is needed to apply it. */
export interface QueuedItem {
  item: ReviewItem;
  finding?: Finding;
  edits?: FileEdit[];
  /** For a merge, the other notes are merged into the first. */
  notes: NoteDocument[];
  /** The project that the note would move to. */
  project?: string;
  /** The name of the note to claim, or the id of the session to erase. */
  target?: string;
  /** Other ids by which an earlier decision on this item is recognised. */
  otherIds?: string[];
}
