import { fingerprint } from "../changes/fingerprint.ts";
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
  "learn",
  "promote",
  "check",
  "erase",
] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

export const itemId = (kind: ReviewKind, ...parts: unknown[]): string =>
  `${kind}-${fingerprint(JSON.stringify(parts))}`;

export interface ReviewItem {
  /** The same from run to run, for as long as what it is about stays the same. */
  id: string;
  kind: ReviewKind;
  /** What approving it does. */
  title: string;
  reason: string;
  /** The file that it is about. */
  path?: string;
  /** What would be written. A decision may replace it. */
  text?: string;
  /** The instruction file that `text` would go into. A decision may replace it. */
  scope?: Destination["to"];
  paths?: string[];
  /** Quotations that support it. */
  evidence?: string[];
  /** It was decided before, and is listed only on request. */
  settled?: true;
}

export interface Decision extends Pick<ReviewItem, "id" | "text" | "scope" | "paths"> {
  action: "approve" | "reject";
}

/** An item, with what it takes to carry it out. */
export interface QueuedItem {
  item: ReviewItem;
  finding?: Finding;
  /** Of a merge, the first takes in the rest. */
  notes: NoteDocument[];
  /** The project to move to. */
  project?: string;
  /** The name of the note to claim, or the id of the session to erase. */
  target?: string;
  /** Further ids by which it is known again. */
  otherIds?: string[];
}
