import type { LoadedFile } from "../instructions/types.ts";
import type { ScopedNote } from "../notes/format.ts";
import type { Session } from "../transcripts/describe-session.ts";
import type { SessionOptions } from "../transcripts/sessions.ts";
import type { Correction } from "./corrections.ts";
import type { Excerpt, Range } from "./excerpt.ts";

export interface SearchOptions extends Omit<SessionOptions, "project"> {
  in?: "notes" | "sessions" | "instructions";
  /** Without `in`, also return the best few lines of instruction files. */
  withInstructions?: boolean;
  /**
   * The last word may be unfinished, as in a search on each keystroke. With `"if-unknown"`, it is completed only if it
   * matches nothing as it stands, so a finished query gives the same hits as without this option.
   */
  prefix?: boolean | "if-unknown";
  /** Replace a word that matches nothing with a close one that does. The hits then have `corrections`. */
  correct?: boolean;
  /** Parts of the query to treat as if they were quoted. */
  phrases?: string[];
}

interface HitFields {
  score: number;
  /** How many quoted phrases of the query it contains. This decides the order before the score does. */
  phrases?: number;
  corrections?: Correction[];
  /** With `prefix: "if-unknown"`: the last word was taken to be unfinished. */
  completed?: true;
}

export interface NoteHit extends ScopedNote, HitFields {
  kind: "note";
  excerpt: string;
  /** The ranges of `excerpt` that match. */
  matches: Range[];
}

export interface SessionHit extends Session, HitFields {
  kind: "session";
  /** A session always belongs to one project. */
  scope: "project";
  passages: (Excerpt & { uuid: string; role: "user" | "assistant"; at: string })[];
}

/** One line of an instruction file. It is not a `Hit`, because a search returns it only when asked to. */
export interface InstructionHit extends Pick<LoadedFile, "path" | "scope" | "when">, HitFields {
  kind: "instruction";
  line: number;
  excerpt: string;
  matches: Range[];
}

export type Hit = NoteHit | SessionHit;
export type AnyHit = Hit | InstructionHit;
