import fs from "node:fs";
import type { StoreReader } from "../../changes/store.ts";
import type { ProjectPlace } from "../../search/projects.ts";
import { listFolder } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { defaultFolder, ownFolder, usesOwnFolder } from "../../workspace/auto-memory.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import type { Deletion } from "../deletion.ts";
import { otherUsersOf, sharersOf } from "../sharing/other-projects.ts";

/** Adds the project's default memory folder and its own to the deletion, or leaves them by name. Returns those that go. */
export async function addMemoryFolders(
  deletion: Deletion,
  store: StoreReader,
  workspace: Workspace,
  root: string,
  projects: ProjectPlace[],
): Promise<string[]> {
  const there = workspaceAt(workspace, root);
  const [dir, own] = [defaultFolder(workspace, root), ownFolder(workspace, root)];
  const chosenBy = usesOwnFolder(there) ? undefined : there.autoMemory.chosenBy;
  const chosen = there.autoMemory.dir;
  if (chosenBy && fs.existsSync(chosen)) deletion.leave(chosen, `autoMemoryDirectory in ${chosenBy.path} chose it`);

  const going: string[] = [];
  for (const folder of fs.existsSync(own) || usesOwnFolder(there) ? [dir, own] : [dir]) {
    if ((chosenBy && isInside(realPath(folder), realPath(chosen))) || !deletion.reaches(folder)) continue;
    // The notes of a path that is gone may now be those of a namesake, after a rename.
    const sharers = fs.existsSync(root)
      ? await otherUsersOf(workspace, store, folder, root, projects)
      : sharersOf(folder, root, projects);
    if (sharers.length === 0) {
      deletion.add("notes", folder);
      going.push(folder);
    } else if (listFolder(folder).length > 0) {
      deletion.leave(folder, `it also holds the notes of ${sharers.join(" and ")}`);
    }
  }
  return going.filter((folder) => !deletion.left.some((left) => left.path === folder));
}
