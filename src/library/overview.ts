import { loadContext } from "../context/context.ts";
import { readIndexFile } from "../context/index-file.ts";
import { describeLayout } from "../context/layout.ts";
import { readHookLog } from "../hosts/hook-log.ts";
import { installedHosts } from "../install/record.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { isNoteFile } from "../notes/names.ts";
import { errorMessage } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Memory, Overview } from "./api.ts";
import { findGlobalFolder, openFolderToReport } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";
import { openSubagentFolders } from "./subagents.ts";

async function listHooks(workspace: Workspace): Promise<Overview["hooks"]> {
  const logs = readHookLog(workspace);
  const neverRun = installedHosts(workspace).filter((host) => !logs.some((log) => log.host === host));
  return [...logs, ...neverRun.map((host) => ({ host, lastRun: null, failures: [] }))];
}

async function describeOldHooks(workspace: Workspace): Promise<string[]> {
  const registered = await (await import("../install/status.ts")).findRegisteredHooks(workspace);
  return registered
    .filter(({ state }) => state === "old")
    .map(({ host, path }) => `carryover's hooks in ${path} are out of date. Run \`carryover install ${host}\`.`);
}

const countNotes = async ({ store, dir }: NoteFolder): Promise<number> =>
  (await store.changes(dir)).files.filter((file) => isNoteFile(dir, file.path)).length;

const describeGlobalNotes = async (folder: NoteFolder) => ({ memoryDir: folder.dir, notes: await countNotes(folder) });

async function describeSubagents(runtime: Runtime, workspace: Workspace, report: (error: unknown) => null) {
  const described = (await openSubagentFolders(runtime, workspace)).map(async ({ name, folder }) => ({
    name,
    memoryDir: folder.dir,
    notes: await countNotes(folder).catch(report),
    index: (await readIndexFile(workspace, folder, false)).report ?? null,
  }));
  return Promise.all(described);
}

export async function readOverview(runtime: Runtime, memory: Memory): Promise<Overview> {
  const workspace = runtime.workspace();
  const folder = await openFolderToReport(runtime, workspace);
  const problems: string[] = [];
  const report = (error: unknown): null => {
    problems.push(errorMessage(error));
    return null;
  };
  const globalNotes = (await findGlobalFolder(runtime, workspace).catch(report)) ?? undefined;
  const context = await loadContext(workspace, folder, { globalNotes });
  const { memoryDir, index, skipped, untrusted } = context;
  const hooks = (await listHooks(workspace).catch(report)) ?? [];
  if (hooks.length > 0) problems.push(...((await describeOldHooks(workspace).catch(report)) ?? []));
  // Claude Code gets the index of global notes only from the hook.
  const added = hooks.some(({ host }) => host === "claude-code") ? context.added : [];
  const notes = memoryDir ? await countNotes(folder).catch(report) : null;
  const moved = notes === 0 ? await memory.movedProjects().catch(report) : null;
  const { enabled, decidedBy } = workspace.autoMemory;
  return {
    ...describeLayout(workspace, context),
    autoMemory: { enabled, decidedBy },
    memoryDir,
    untrusted,
    notes,
    startTokens: [...context.files, ...added].reduce((sum, { tokens }) => sum + tokens, 0),
    global: globalNotes ? await describeGlobalNotes(globalNotes).catch(report) : null,
    subagents: (await describeSubagents(runtime, workspace, report).catch(report)) ?? [],
    movedFrom: moved?.map(({ root }) => root) ?? [],
    index,
    skipped,
    archive: await memory.archive().catch(report),
    sync: await memory.syncStatus().catch(report),
    globalSync: await memory.syncStatus({ scope: "global" }).catch(report),
    hooks,
    problems,
  };
}
