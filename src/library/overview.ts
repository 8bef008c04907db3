import type { Context } from "../context/context.ts";
import type { Layout } from "../context/layout.ts";
import type { AutoMemory } from "../workspace/auto-memory.ts";
import { contextIn, noteFolderOf } from "./context.ts";
import type { Runtime } from "./runtime.ts";

export interface Overview extends Layout, Pick<Context, "memoryDir" | "index" | "skipped" | "untrusted"> {
  autoMemory: Pick<AutoMemory, "enabled" | "decidedBy">;
  /** How many there are; null when auto memory is off. */
  notes: number | null;
}

export const overviewApi = (runtime: Runtime) => ({
  /** Where memory lives, and its state. */
  async overview(): Promise<Overview> {
    const workspace = runtime.workspace();
    const context = await contextIn(runtime, workspace);
    const { memoryDir, index, skipped, untrusted } = context;
    const { layoutOf } = await import("../context/layout.ts");
    const { isNoteFile } = await import("../notes/names.ts");
    const { store, dir } = await noteFolderOf(runtime, workspace);
    const listing = memoryDir ? await store.changes(dir).catch(() => undefined) : undefined;
    const { enabled, decidedBy } = workspace.autoMemory;
    return {
      ...layoutOf(workspace, context),
      autoMemory: { enabled, decidedBy },
      memoryDir,
      untrusted,
      notes: listing?.files.filter((file) => isNoteFile(dir, file.path)).length ?? null,
      index,
      skipped,
    };
  },
});
