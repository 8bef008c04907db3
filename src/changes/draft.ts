import type { FileChange, Plan } from "./plan.ts";
import type { StoreReader } from "./store.ts";

/** Builds a plan. Reading from a draft returns what the store will contain once the plan is applied. */
export class Draft {
  readonly store: StoreReader;
  readonly #files = new Map<string, FileChange>();

  constructor(store: StoreReader) {
    this.store = store;
  }

  async #file(path: string): Promise<FileChange> {
    const known = this.#files.get(path);
    if (known) return known;
    const before = await this.store.read(path);
    const file = { path, before, after: before };
    this.#files.set(path, file);
    return file;
  }

  async read(path: string): Promise<string | null> {
    return (await this.#file(path)).after;
  }

  /** If this is true, the draft may have a different text for the file than the store has. */
  hasLoaded(path: string): boolean {
    return this.#files.has(path);
  }

  async exists(path: string): Promise<boolean> {
    const known = this.#files.get(path);
    return (known ? known.after : await this.store.stat(path)) !== null;
  }

  /** A null `text` deletes the file. Empty folders above it are then removed, up to and including `prune`. */
  async write(path: string, text: string | null, prune?: string): Promise<void> {
    const file = await this.#file(path);
    this.#files.delete(path);
    // UTF-8 cannot encode half of a surrogate pair, and the history must match what is really stored.
    const after = text?.replace(/[\ud800-\udfff]/gu, "\uFFFD") ?? null;
    this.#files.set(path, { ...file, after, ...(prune && { prune }) });
  }

  /** This only affects a file that the plan creates or deletes. */
  async setAttributes(path: string, attributes: Pick<FileChange, "form" | "movedFrom" | "modified">): Promise<void> {
    const file = await this.#file(path);
    if (file.before === null || file.after === null) Object.assign(file, attributes);
  }

  /** New files come first and deletions last, so that no link is ever dead. Other files stay in write order. */
  plan(): Plan {
    const rank = ({ before, after }: FileChange): number => (before === null ? 0 : after === null ? 2 : 1);
    return [...this.#files.values()].filter(({ before, after }) => before !== after).sort((a, b) => rank(a) - rank(b));
  }
}
