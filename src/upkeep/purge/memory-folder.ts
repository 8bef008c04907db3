import fs from "node:fs";
import type { StoreReader } from "../../changes/store.ts";
import type { ProjectPlace } from "../../search/projects.ts";
import { listFolder } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { defaultFolder, ownFolder, usesOwnFolder } from "../../workspace/auto-memory.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import type { Deletion } from "../deletion.ts";
import { otherUsersOf, sharersOf } from "../sharing/other-projects.ts";

/** Adds the project's default and own memory folders to the deletion, unless they must stay. Returns those added. */
export async function addMemoryFolders(
  deletion: Deletion,
  store: StoreReader,
  workspace: Workspace,
  root: string,
  projects: ProjectPlace[],
): Promise<string[]> {
  const project = workspaceAt(workspace, root);
  const [dir, own] = [defaultFolder(workspace, root), ownFolder(workspace, root)];
  const chosenBy = usesOwnFolder(project) ? undefined : project.autoMemory.chosenBy;
  const chosen = project.autoMemory.dir;
  if (chosenBy && fs.existsSync(chosen)) deletion.leave(chosen, `it is set by autoMemoryDirectory in ${chosenBy.path}`);

  const added: string[] = [];
  for (const folder of fs.existsSync(own) || usesOwnFolder(project) ? [dir, own] : [dir]) {
    if ((chosenBy && isInside(realPath(folder), realPath(chosen))) || !deletion.reaches(folder)) continue;
    // If the path no longer exists, it may have been renamed to another path with the same slug, which now uses the
    // notes.
    const sharers = fs.existsSync(root)
      ? await otherUsersOf(workspace, store, folder, root, projects)
      : sharersOf(folder, root, projects);
    if (sharers.length === 0) {
      deletion.add("notes", folder);
      added.push(folder);
    } else if (listFolder(folder).length > 0) {
      deletion.leave(folder, `it also contains the notes of ${sharers.join(" and ")}`);
    }
  }
  return added.filter((folder) => !deletion.left.some((left) => left.path === folder));
}
