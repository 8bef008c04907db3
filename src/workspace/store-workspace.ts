import path from "node:path";
import { isInside, realPath } from "../system/paths.ts";
import type { SettingsFile } from "./settings.ts";
import { findAgentVariable } from "./started-by-agent.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.ts";

/** Managed settings and the caller's flags apply in full. From other settings, only `claudeMdExcludes` applies. */
function settingsForStore(file: SettingsFile): SettingsFile[] {
  if (file.scope === "flag" || file.scope === "managed") return [file];
  const { claudeMdExcludes } = file.values;
  return claudeMdExcludes ? [{ ...file, values: { claudeMdExcludes } }] : [];
}

/** Excludes the user's own instructions, which would otherwise load as those of a folder above the project. */
function excludeUserFiles({ home, cwd, configDir }: Workspace): SettingsFile[] {
  const claudeMdExcludes = [path.join(realPath(home), ".claude"), realPath(configDir)]
    .filter((dir) => path.basename(dir) === ".claude" && isInside(path.dirname(dir), cwd))
    .map((dir) => dir.replace(/[*()[\]{}!+@|]/g, "?"))
    .flatMap((dir) => [`${dir}/CLAUDE.md`, `${dir}/rules/**`]);
  if (claudeMdExcludes.length === 0) return [];
  return [{ scope: "flag", path: "the store's settings", exists: true, values: { claudeMdExcludes } }];
}

/**
 * Opens the workspace for a memory in a store such as Postgres. It has a working folder but no home, so the store's
 * users never see this machine's sessions, notes or caches, and their text is never written to this machine.
 */
export function openStoreWorkspace(options: WorkspaceOptions, memoryDir: string): Workspace {
  // A process that an agent started has the same restrictions with a store as on disk.
  const keptVariables = ["CARRYOVER_MANAGED_DIR", findAgentVariable(options.env) ?? []].flat();
  const workspace = openWorkspace({
    ...options,
    env: Object.fromEntries(keptVariables.map((name) => [name, options.env[name]])),
  });
  const machine = openWorkspace(options);
  return {
    ...workspace,
    settings: [...excludeUserFiles(machine), ...machine.settings.flatMap(settingsForStore)],
    bare: Boolean(options.bare),
    safeMode: Boolean(options.safeMode),
    autoMemory: { enabled: true, decidedBy: "store", dir: memoryDir },
  };
}
