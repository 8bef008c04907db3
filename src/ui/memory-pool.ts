import type { InternalMemory } from "../library/api.ts";
import { openMemory } from "../memory.ts";
import type { ReportProgress } from "../system/progress.ts";
import type { Env } from "../workspace/machine-paths.ts";

/** Opens each folder's memory on first use and keeps it open, so that its caches stay warm. */
export function createMemoryPool(env: Env, onCacheProgress?: ReportProgress) {
  const opened = new Map<string, InternalMemory>();
  return {
    async at(cwd: string, agent?: string): Promise<InternalMemory> {
      // Opening is cheap and checks that the folder still exists. If `fresh` goes unused, it need not be closed.
      const fresh = await openMemory({ cwd, env, agent, actor: "ui", onCacheProgress });
      const key = JSON.stringify([cwd, agent]);
      if (!opened.has(key)) opened.set(key, fresh);
      return opened.get(key) ?? fresh;
    },
    async close(): Promise<void> {
      for (const memory of opened.values()) await memory.close();
    },
  };
}
