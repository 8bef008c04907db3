import path from "node:path";
import { isInside, realPath } from "../system/paths.ts";
import type { SettingsFile } from "./settings.ts";
import { findAgentVariable } from "./started-by-agent.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.ts";

/** Policy and the caller's flags apply whole. Of other settings, only the list of files that must not load does. */
function forTenant(file: SettingsFile): SettingsFile[] {
  if (file.scope === "flag" || file.scope === "managed") return [file];
  const { claudeMdExcludes } = file.values;
  return claudeMdExcludes ? [{ ...file, values: { claudeMdExcludes } }] : [];
}

/** With no home, the user's own instructions would load as those of a folder above the project. */
function withoutUserFiles({ home, cwd, configDir }: Workspace): SettingsFile[] {
  const claudeMdExcludes = [path.join(realPath(home), ".claude"), realPath(configDir)]
    .filter((dir) => path.basename(dir) === ".claude" && isInside(path.dirname(dir), cwd))
    .map((dir) => dir.replace(/[*()[\]{}!+@|]/g, "?"))
    .flatMap((dir) => [`${dir}/CLAUDE.md`, `${dir}/rules/**`]);
  if (claudeMdExcludes.length === 0) return [];
  return [{ scope: "flag", path: "the store's settings", exists: true, values: { claudeMdExcludes } }];
}

/**
 * What a memory that is kept off the disk sees of this machine: the working folder, and no home. So the machine's
 * sessions, notes and caches never reach a tenant, and there is nowhere to put a tenant's text.
 */
export function openStoreWorkspace(options: WorkspaceOptions, memoryDir: string): Workspace {
  // What an agent's process may not do on disk, it may not do here.
  const kept = ["CARRYOVER_MANAGED_DIR", findAgentVariable(options.env) ?? []].flat();
  const workspace = openWorkspace({
    ...options,
    env: Object.fromEntries(kept.map((name) => [name, options.env[name]])),
  });
  const machine = openWorkspace(options);
  return {
    ...workspace,
    settings: [...withoutUserFiles(machine), ...machine.settings.flatMap(forTenant)],
    bare: Boolean(options.bare),
    safeMode: Boolean(options.safeMode),
    autoMemory: { enabled: true, decidedBy: "store", dir: memoryDir },
  };
}
