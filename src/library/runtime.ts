import { storeFolder } from "../notes/store-folder.ts";
import type { ReportProgress } from "../system/progress.ts";
import { openStoreWorkspace } from "../workspace/store-workspace.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../workspace/workspace.ts";
import type { MemoryOptions, ScopeOptions } from "./api.ts";

interface Closable {
  close(): void | Promise<void>;
}

/** Options for a process that lasts a whole session. The package does not export them. */
export interface ServerOptions {
  indexNotesElsewhere?: () => Promise<unknown>;
  /** Called while any call builds a cache. */
  onCacheProgress?: ReportProgress;
}

/** The state that the methods of one open memory share. */
export interface Runtime {
  options: MemoryOptions & WorkspaceOptions & ServerOptions;
  actor: string;
  /** The notes that the current call asked for. See `inScope`. */
  scope?: ScopeOptions["scope"];
  /** Reads the settings again on each call, because they may change while a process runs. */
  workspace(): Workspace;
  /** Runs one call of the library. It throws if the store was down, even if that error was caught during the call. */
  call<T>(work: () => Promise<T>): Promise<T>;
  /** Opens something on first use, and keeps it until the memory is closed. */
  openOnce<T extends Closable>(key: string, open: () => T | Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Returns the runtime for a call with these options. With `scope: "global"`, `openFolder` opens the global notes. */
export const inScope = (runtime: Runtime, options?: ScopeOptions): Runtime => ({ ...runtime, scope: options?.scope });

export function createRuntime(options: Runtime["options"]): Runtime {
  const opened = new Map<string, Promise<Closable>>();
  return {
    options,
    actor: options.actor ?? "library",
    workspace: () => (options.store?.offDisk ? openStoreWorkspace(options, storeFolder()) : openWorkspace(options)),
    call: async (work) =>
      options.store?.offDisk ? (await import("../changes/store-outage.ts")).failOnOutage(work) : work(),
    openOnce<T extends Closable>(key: string, open: () => T | Promise<T>) {
      if (!opened.has(key)) {
        const opening = Promise.resolve().then(open);
        opening.catch(() => opened.delete(key));
        opened.set(key, opening);
      }
      return opened.get(key) as Promise<T>;
    },
    async close() {
      const results = await Promise.allSettled([...opened.values()].reverse());
      opened.clear();
      for (const result of results) if (result.status === "fulfilled") await result.value.close();
    },
  };
}
