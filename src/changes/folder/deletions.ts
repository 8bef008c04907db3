// Every change first looks for notes that another program has deleted. Listing thousands of notes takes longer than
// the rest of a save, so a long-lived process watches the folder and lists it only when a file may have gone.
// The same watch tells that a new note's name is free.
import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { lstatIfExists, statIfExists } from "../../system/files.ts";
import { platform } from "../../system/platform.ts";
import { normaliseCase } from "../../system/spelling.ts";
import { RESCAN_INTERVAL_MS, receivePendingEvents } from "../../system/watch.ts";

/** After this many changes the system may have dropped some events. */
const MAX_CHANGED_FILES = 100;

const identify = (folder: string): string => `${tryOrUndefined(() => statIfExists(folder))?.ino} ${folder}`;

export class DeletionFinder {
  #watch: { key: string; since: number; watcher: fs.FSWatcher; names: Set<string> } | undefined;
  /** Every name that the folder has had during the watch, in one letter case. */
  readonly #usedNames = new Set<string>();
  #calls = 0;

  /** Returns the missing files among `knownNames`, which are paths relative to `folder`. */
  async find(folder: string, knownNames: () => string[]): Promise<string[]> {
    if (this.#watch) await receivePendingEvents();
    const key = identify(folder);
    if (this.#nothingWasDeleted(folder, key)) return [];
    this.close();
    // A process that writes once gains nothing by watching.
    if (platform().watchIsReliable && this.#calls++ > 0) tryOrUndefined(() => this.#startWatch(folder, key));
    const present = new Set(tryOrUndefined(() => fs.readdirSync(folder)));
    if (this.#watch) for (const name of present) this.#usedNames.add(normaliseCase(name));
    const unlisted = knownNames().filter((name) => !present.has(name));
    // These files are deleted or in a subfolder, which the watch does not cover, so the next call must scan again.
    if (unlisted.length > 0) this.close();
    return unlisted.map((name) => folder + path.sep + name).filter((file) => !fs.existsSync(file));
  }

  /** Returns true only if the watch shows that the file's folder has no entry with its name in any spelling. */
  async isNameFree(file: string): Promise<boolean> {
    if (this.#watch) await receivePendingEvents();
    return this.#isReliable(identify(path.dirname(file))) && !this.#usedNames.has(normaliseCase(path.basename(file)));
  }

  #isReliable(key: string): boolean {
    const watch = this.#watch;
    return (
      watch?.key === key &&
      performance.now() - watch.since <= RESCAN_INTERVAL_MS &&
      watch.names.size < MAX_CHANGED_FILES
    );
  }

  #nothingWasDeleted(folder: string, key: string): boolean {
    if (!this.#watch || !this.#isReliable(key)) return false;
    const names = [...this.#watch.names];
    this.#watch.names.clear();
    const isFile = (name: string) => tryOrUndefined(() => lstatIfExists(path.join(folder, name)))?.isFile();
    return names.every(isFile);
  }

  #startWatch(folder: string, key: string): void {
    const names = new Set<string>();
    const watcher = fs.watch(folder, { persistent: false }, (_, name) => {
      if (name?.startsWith(".carryover-")) return;
      names.add(name ?? "");
      this.#usedNames.add(normaliseCase(name ?? ""));
    });
    this.#watch = { key, since: performance.now(), watcher: watcher.on("error", () => this.close()), names };
  }

  close(): void {
    this.#watch?.watcher.close();
    this.#watch = undefined;
    this.#usedNames.clear();
  }
}
