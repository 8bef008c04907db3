import type { InternalMemory } from "../library/api.ts";
import { openMemory } from "../memory.ts";
import type { Env } from "../workspace/machine-paths.ts";

/** Each folder's memory, opened on first use and kept, so that its caches stay warm. */
export function createMemoryPool(env: Env) {
  const opened = new Map<string, InternalMemory>();
  return {
    async at(cwd: string): Promise<InternalMemory> {
      // Opening is cheap, checks that the folder is still there, and holds nothing until the memory is used.
      const fresh = await openMemory({ cwd, env, actor: "ui" });
      if (!opened.has(cwd)) opened.set(cwd, fresh);
      return opened.get(cwd) ?? fresh;
    },
    async close(): Promise<void> {
      for (const memory of opened.values()) await memory.close();
    },
  };
}
