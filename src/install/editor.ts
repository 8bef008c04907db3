/** Adds carryover's entries to the text of one host's file, and takes them out again. */
export interface Editor {
  /** Changes nothing where they are there. */
  add(text: string, kept: string[]): string;
  /** What the text has before the first `add` that is the user's to keep: entries made by hand, and empty objects. */
  keep(text: string): string[];
  remove(text: string, kept: string[]): string;
  /** Whether the hooks that an `install` put there are those that it would write now. Undefined if there are none. */
  hooks?(text: string): "current" | "old" | undefined;
  /** The entries, for a person to add. */
  byHand(): string;
}
