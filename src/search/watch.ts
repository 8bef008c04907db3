import fs from "node:fs";
import path from "node:path";
import { codeOf } from "../system/errors.ts";

/** A rescan now and then finds what no watch reports, such as a change from another machine on a shared disk. */
const TRUST_MS = 10_000;

const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));
const identityOf = (dir: string): number | undefined => (fs.existsSync(dir) ? fs.statSync(dir).ino : undefined);

/**
 * Spares a long-lived process the scan of folders in which nothing has happened. Only Linux reports a change by the
 * time that the write returns, so elsewhere every look is a scan.
 */
export class Watch {
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private identities = "";
  private since = 0;
  private looks = 0;
  private changed = true;
  private reshaped = true;
  private state = 0;
  private usable = process.platform === "linux";

  /** A number that stays the same only while nothing under `roots` has changed. Ask before scanning. */
  async stateOf(roots: string[]): Promise<number> {
    // A process that looks once gains nothing by watching.
    if (!this.usable || this.looks++ === 0) return ++this.state;
    // Two turns of the event loop hold one whole poll, which delivers every event that is waiting.
    await nextTurn();
    await nextTurn();
    try {
      const identities = roots.map((root) => `${root}:${identityOf(root)}`).join();
      if (identities !== this.identities) this.close();
      if (!this.changed && performance.now() - this.since < TRUST_MS) return this.state;
      if (this.reshaped) for (const root of roots) this.follow(root);
      Object.assign(this, { identities, since: performance.now(), changed: false, reshaped: false });
    } catch {
      this.close();
      this.usable = false;
    }
    return ++this.state;
  }

  private follow(dir: string, depth = 0): void {
    try {
      if (!this.watchers.has(dir)) this.watchers.set(dir, this.watch(dir));
      for (const entry of depth < 8 ? fs.readdirSync(dir, { withFileTypes: true }) : []) {
        const isFollowed = entry.isSymbolicLink() || (entry.isDirectory() && entry.name !== ".git");
        if (isFollowed) this.follow(path.join(dir, entry.name), depth + 1);
      }
    } catch (error) {
      if (!["ENOENT", "ENOTDIR", "EACCES", "ELOOP"].includes(codeOf(error) ?? "")) throw error;
    }
  }

  private watch(dir: string): fs.FSWatcher {
    const watcher = fs.watch(dir, { persistent: false }, (event, name) => {
      this.changed = true;
      if (event === "rename") this.reshaped = true;
      // A folder that is made again under the same name needs a new watch, as do those inside it.
      const named = event === "rename" && name ? path.join(dir, name) : "";
      if (this.watchers.has(named) || (named && name === path.basename(dir))) this.close();
    });
    return watcher.on("error", () => this.close());
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
    this.changed = true;
    this.reshaped = true;
  }
}
