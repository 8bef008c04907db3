import { applyPlan } from "../changes/apply.ts";
import { withJsonValue } from "../changes/json-edit.ts";
import { landingOf } from "../changes/landing.ts";
import { parseJsonObject, readText } from "../system/files.ts";
import { requirePerson } from "../workspace/agent-mark.ts";
import { requireHome } from "../workspace/places.ts";
import { localSettingsPath, userSettingsPath } from "../workspace/settings.ts";
import { isUntrustedFile, untrustedError } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";

export interface Switched {
  /** What the file now says. */
  enabled: boolean;
  scope: "user" | "project";
  path: string;
  changed: boolean;
  memoryDir: string;
  /** What makes it otherwise in this project all the same. */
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
  if (enabled) requirePerson(workspace.env, "on");
  const path = scope === "user" ? userSettingsPath(workspace) : localSettingsPath(workspace.root);
  requireHome(path);
  if (scope === "project" && isUntrustedFile(workspace, landingOf(path)))
    throw untrustedError(`${path} links out of the repository.`);

  const inverse = await applyPlan(workspace, () => {
    const before = readText(path) ?? null;
    if (parseJsonObject(before ?? "", path).autoMemoryEnabled === enabled) return [];
    return [{ path, before, after: withJsonValue(before ?? "", ["autoMemoryEnabled"], enabled) }];
  });

  const { autoMemory, settings } = workspaceAt(workspace, ".");
  const ignored = settings.find((file) => file.path === path)?.error;
  const overruledBy = autoMemory.enabled !== enabled && !ignored ? autoMemory.decidedBy : undefined;
  return { enabled, scope, path, changed: inverse.length > 0, memoryDir: autoMemory.dir, overruledBy, ignored };
}
