import { storeFolder } from "../notes/store-folder.ts";
import type { SettingsFile } from "../workspace/settings.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../workspace/workspace.ts";

/** Policy and the caller's flags apply whole. Of other settings, only the list of files that must not load does. */
function forTenant(file: SettingsFile): SettingsFile[] {
  if (file.scope === "flag" || file.scope === "managed") return [file];
  const { claudeMdExcludes } = file.values;
  return claudeMdExcludes ? [{ ...file, values: { claudeMdExcludes } }] : [];
}

/**
 * What a memory that is kept off the disk sees of this machine: the working folder, and no home. So the machine's
 * sessions, notes and caches never reach a tenant, and there is nowhere to put a tenant's text.
 */
export function storeWorkspace(options: WorkspaceOptions): Workspace {
  const workspace = openWorkspace({ ...options, env: { CARRYOVER_MANAGED_DIR: options.env.CARRYOVER_MANAGED_DIR } });
  return {
    ...workspace,
    settings: openWorkspace(options).settings.flatMap(forTenant),
    bare: Boolean(options.bare),
    safeMode: Boolean(options.safeMode),
    autoMemory: { enabled: true, decidedBy: "store", dir: storeFolder() },
  };
}
