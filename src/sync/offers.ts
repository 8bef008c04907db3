import { statOf } from "../system/files.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { namesOf } from "./identity.ts";
import { isCommitName, readLink } from "./link.ts";
import { withSyncLock } from "./lock.ts";
import { listProjects } from "./remote.ts";
import { remoteAt, type SyncOptions } from "./sync.ts";

/** Those of `roots` that are not synced yet, and whose notes the remote has under their origin. */
export async function matchingProjects(
  workspace: Workspace,
  address: string,
  roots: string[],
  options: SyncOptions,
): Promise<string[]> {
  const open = [...new Set(roots)]
    .filter((root) => statOf(root) && !readLink(workspace, root))
    .map((root) => workspaceAt(workspace, root))
    .filter((project) => project.autoMemory.enabled && !isUntrustedMemory(project));
  const there = await withSyncLock(workspace, async (scratch) =>
    listProjects(remoteAt(workspace, address, scratch, options)),
  );
  return open
    .filter((project) => namesOf(project).some((name) => !isCommitName(name) && there.has(name)))
    .map(({ root }) => root);
}
