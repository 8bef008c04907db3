/** Adds carryover's entries to the text of one host's file, and takes them out again. */
export interface Editor {
  /** Changes nothing where they are there. */
  add(text: string): string;
  /** What is empty in the text before `add`, and so must not be tidied away by `remove`. */
  keep(text: string): string[];
  remove(text: string, kept: string[]): string;
  /** The entries, for a person to add. */
  byHand(): string;
}
