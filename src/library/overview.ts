import type { Context } from "../context/context.ts";
import type { Layout } from "../context/layout.ts";
import type { HookLog } from "../hosts/hook-log.ts";
import { causeOf } from "../system/errors.ts";
import type { AutoMemory } from "../workspace/auto-memory.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { contextIn, noteFolderOf } from "./context.ts";
import { type ArchiveStatus, recallApi } from "./recall.ts";
import type { Runtime } from "./runtime.ts";
import { type SyncStatus, syncApi } from "./sync.ts";
import { upkeepApi } from "./upkeep.ts";

export interface Overview extends Layout, Pick<Context, "memoryDir" | "index" | "skipped" | "untrusted"> {
  autoMemory: Pick<AutoMemory, "enabled" | "decidedBy">;
  /** How many there are; null when auto memory is off. */
  notes: number | null;
  /** Where there are no notes: paths that are gone, and whose notes may be this project's. */
  movedFrom: string[];
  archive: ArchiveStatus | null;
  sync: SyncStatus | null;
  /** Each host that carryover is installed for, or whose hook has run. */
  hooks: (Pick<HookLog, "host" | "failures"> & { lastRun: string | null })[];
  /** What of carryover's own data could not be read. */
  problems: string[];
}

async function hooksOf(workspace: Workspace): Promise<Overview["hooks"]> {
  const [{ readHookLog }, { installedHosts }] = await Promise.all([
    import("../hosts/hook-log.ts"),
    import("../install/record.ts"),
  ]);
  const logs = readHookLog(workspace);
  const waiting = installedHosts(workspace).filter((host) => !logs.some((log) => log.host === host));
  return [...logs, ...waiting.map((host) => ({ host, lastRun: null, failures: [] }))];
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
    const problems: string[] = [];
    const failed = (error: unknown): null => {
      problems.push(causeOf(error));
      return null;
    };
    const listing = memoryDir ? await store.changes(dir).catch(failed) : null;
    const notes = listing?.files.filter((file) => isNoteFile(dir, file.path)).length ?? null;
    const moved = notes === 0 ? await upkeepApi(runtime).movedProjects().catch(failed) : null;
    const { enabled, decidedBy } = workspace.autoMemory;
    return {
      ...layoutOf(workspace, context),
      autoMemory: { enabled, decidedBy },
      memoryDir,
      untrusted,
      notes,
      movedFrom: moved?.map(({ root }) => root) ?? [],
      index,
      skipped,
      archive: await recallApi(runtime).archive().catch(failed),
      sync: await syncApi(runtime).syncStatus().catch(failed),
      hooks: (await hooksOf(workspace).catch(failed)) ?? [],
      problems,
    };
  },
});
