/** Adds carryover's entries to the text of one of a host's files, and removes them again. */
export interface SettingsEditor {
  /** Changes nothing if the entries are already there. `kept` is what `findUserParts` returned at install. */
  add(text: string, kept: string[]): string;
  /** Before the first `add`, names what `remove` must keep: hand-written entries, and empty objects and lists. */
  findUserParts(text: string): string[];
  remove(text: string, kept: string[]): string;
  /** Whether the installed hooks are the ones that `install` would write now. Undefined if there are none. */
  checkHooks?(text: string): "current" | "old" | undefined;
  /** Formats the entries for a person to add by hand. */
  formatEntries(): string;
}
