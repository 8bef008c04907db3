import fs from "node:fs";
import path from "node:path";
import { errorCode } from "../system/errors.ts";
import { platform } from "../system/platform.ts";
import { RESCAN_INTERVAL_MS, receivePendingEvents, rescanIntervalFor } from "../system/watch.ts";

const readInode = (dir: string): number | undefined => (fs.existsSync(dir) ? fs.statSync(dir).ino : undefined);

/**
 * Lets a long-lived process skip scanning folders that have not changed. Where watching is not reliable, the folders
 * always count as changed.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private rootInodes = "";
  private lastScanAt = 0;
  private rescanIntervalMs = Infinity;
  private calls = 0;
  private changed = true;
  private treeChanged = true;
  private version = 0;
  private canWatch = platform().watchIsReliable;

  /** Returns a number that stays the same only while nothing under `roots` changes. Call it before scanning. */
  async getVersion(roots: string[]): Promise<number> {
    // Watching starts on the second call, because a process that searches only once gains nothing from it.
    if (!this.canWatch || this.calls++ === 0) return ++this.version;
    await receivePendingEvents();
    try {
      const rootInodes = roots.map((root) => `${root}:${readInode(root)}`).join();
      if (rootInodes !== this.rootInodes) this.close();
      const isDue = performance.now() - this.lastScanAt >= this.rescanIntervalMs;
      if (!this.changed && !isDue) return this.version;
      if (this.treeChanged || isDue) for (const root of roots) this.watchTree(root);
      Object.assign(this, { rootInodes, lastScanAt: performance.now(), changed: false, treeChanged: false });
    } catch {
      this.close();
      this.canWatch = false;
    }
    return ++this.version;
  }

  private watchTree(dir: string, depth = 0): void {
    try {
      if (!this.watchers.has(dir)) this.watchers.set(dir, this.watchFolder(dir));
      for (const entry of depth < 8 ? fs.readdirSync(dir, { withFileTypes: true }) : []) {
        const isFollowed = entry.isSymbolicLink() || (entry.isDirectory() && entry.name !== ".git");
        if (isFollowed) this.watchTree(path.join(dir, entry.name), depth + 1);
      }
    } catch (error) {
      if (!["ENOENT", "ENOTDIR", "EACCES", "ELOOP"].includes(errorCode(error) ?? "")) throw error;
      // Nothing reports when the target of a broken link appears, or when a folder becomes readable.
      if (errorCode(error) !== "ENOTDIR" && depth > 0) this.rescanIntervalMs = RESCAN_INTERVAL_MS;
    }
  }

  private watchFolder(dir: string): fs.FSWatcher {
    this.rescanIntervalMs = Math.min(this.rescanIntervalMs, rescanIntervalFor(dir));
    const watcher = fs.watch(dir, { persistent: false }, (event, name) => {
      this.changed = true;
      if (event === "rename") this.treeChanged = true;
      // A folder that is recreated under the same name needs a new watcher, and so do the folders inside it.
      const renamed = event === "rename" && name ? path.join(dir, name) : "";
      if (this.watchers.has(renamed) || (renamed && name === path.basename(dir))) this.close();
    });
    return watcher.on("error", () => this.close());
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
    this.changed = true;
    this.treeChanged = true;
  }
}
