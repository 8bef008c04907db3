import { applyPlan } from "../changes/apply.ts";
import { Draft } from "../changes/draft.ts";
import { openFolderStore } from "../changes/folder/store.ts";
import { withJsonValue } from "../changes/json-edit.ts";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { parseJsonObject } from "../system/files.ts";
import { requireHome } from "../workspace/machine-paths.ts";
import { localSettingsPath, userSettingsPath } from "../workspace/settings.ts";
import { refuseIfAgent } from "../workspace/started-by-agent.ts";
import { requireInProject } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { keepOutOfGit } from "./write-instructions.ts";

export interface Switched {
  /** The value that the settings file now has. */
  enabled: boolean;
  scope: "user" | "project";
  path: string;
  changed: boolean;
  memoryDir: string;
  /** The setting or variable that overrides the value in this project. */
  overruledBy?: string;
  /** Why Claude Code ignores the file. */
  ignored?: string;
}

/** Sets `autoMemoryEnabled`, for the user or for this project on this machine. */
export async function switchAutoMemory(
  workspace: Workspace,
  enabled: boolean,
  scope: Switched["scope"],
): Promise<Switched> {
  if (enabled) refuseIfAgent(workspace.env, "on");
  const path = scope === "user" ? userSettingsPath(workspace) : localSettingsPath(workspace.root);
  requireHome(path);
  if (scope === "project") requireInProject(workspace, path, resolveWriteTarget(path));

  const inverse = await applyPlan(workspace, async () => {
    const draft = new Draft(openFolderStore(workspace));
    const before = await draft.read(path);
    if (parseJsonObject(before ?? "", path).autoMemoryEnabled === enabled) return [];
    const mainCheckout = { ...workspace, checkout: workspace.root };
    if (scope === "project" && before === null) await keepOutOfGit(draft, mainCheckout, path);
    await draft.write(path, withJsonValue(before ?? "", ["autoMemoryEnabled"], enabled));
    return draft.plan();
  });

  const { autoMemory, settings } = workspaceAt(workspace, ".");
  const ignored = settings.find((file) => file.path === path)?.error;
  const overruledBy = autoMemory.enabled !== enabled && !ignored ? autoMemory.decidedBy : undefined;
  return { enabled, scope, path, changed: inverse.length > 0, memoryDir: autoMemory.dir, overruledBy, ignored };
}
