import { storeFolder } from "../notes/store-folder.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../workspace/workspace.ts";

/**
 * What a memory that is kept off the disk sees of this machine: the working folder, and no home. So the machine's
 * sessions, settings and caches never reach a tenant, and there is nowhere to put a tenant's text.
 */
export function storeWorkspace(options: WorkspaceOptions): Workspace {
  const workspace = openWorkspace({ ...options, env: { CARRYOVER_MANAGED_DIR: options.env.CARRYOVER_MANAGED_DIR } });
  return {
    ...workspace,
    settings: workspace.settings.filter(({ scope }) => scope === "flag"),
    bare: Boolean(options.bare),
    safeMode: Boolean(options.safeMode),
    autoMemory: { enabled: true, decidedBy: "store", dir: storeFolder() },
  };
}
