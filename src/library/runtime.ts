import { storeFolder } from "../notes/store-folder.ts";
import { openStoreWorkspace } from "../workspace/store-workspace.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../workspace/workspace.ts";
import type { MemoryOptions } from "./api.ts";

interface Closable {
  close(): void | Promise<void>;
}

/** What the parts of one open memory share. */
export interface Runtime {
  options: MemoryOptions & WorkspaceOptions;
  actor: string;
  /** Read afresh on each call, since settings may change under a long-lived process. */
  workspace(): Workspace;
  /** Runs one call of the library. It throws if the store was down, even where the error was caught on the way. */
  call<T>(work: () => Promise<T>): Promise<T>;
  /** Opens something on first use, and keeps it until the memory is closed. */
  openOnce<T extends Closable>(key: string, open: () => T | Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export function createRuntime(options: Runtime["options"]): Runtime {
  const kept = new Map<string, Promise<Closable>>();
  return {
    options,
    actor: options.actor ?? "library",
    workspace: () => (options.store?.offDisk ? openStoreWorkspace(options, storeFolder()) : openWorkspace(options)),
    call: async (work) =>
      options.store?.offDisk ? (await import("../changes/store-outage.ts")).failOnOutage(work) : work(),
    openOnce<T extends Closable>(key: string, open: () => T | Promise<T>) {
      if (!kept.has(key)) {
        const opening = Promise.resolve().then(open);
        opening.catch(() => kept.delete(key));
        kept.set(key, opening);
      }
      return kept.get(key) as Promise<T>;
    },
    async close() {
      const open = await Promise.allSettled([...kept.values()].reverse());
      kept.clear();
      for (const result of open) if (result.status === "fulfilled") await result.value.close();
    },
  };
}
