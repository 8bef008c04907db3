import fs from "node:fs";
import type { StoreReader } from "../../changes/store.ts";
import { coversGlobalFolder } from "../../notes/global-folder.ts";
import { listFolder } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import type { KnownProject } from "../../transcripts/projects.ts";
import { defaultMemoryDir, ownMemoryDir, usesOwnMemoryDir } from "../../workspace/auto-memory.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import type { Deletion } from "../deletion.ts";
import { findPossibleSharers, findSharers } from "../sharing/other-projects.ts";

/** Adds the default memory folder, and the one used if that is shared, unless they must stay. Returns those added. */
export async function addMemoryFolders(
  deletion: Deletion,
  store: StoreReader,
  workspace: Workspace,
  root: string,
  projects: KnownProject[],
): Promise<string[]> {
  const project = workspaceAt(workspace, root);
  const [defaultDir, ownDir] = [defaultMemoryDir(workspace, root), ownMemoryDir(workspace, root)];
  const chosenBy = usesOwnMemoryDir(project) ? undefined : project.autoMemory.chosenBy;
  const custom = project.autoMemory.dir;
  if (chosenBy && fs.existsSync(custom)) deletion.leave(custom, `it is set by autoMemoryDirectory in ${chosenBy.path}`);

  const added: string[] = [];
  const folders = fs.existsSync(ownDir) || usesOwnMemoryDir(project) ? [defaultDir, ownDir] : [defaultDir];
  const { decomposed } = project.autoMemory;
  if (decomposed && !chosenBy) folders.push(decomposed.from);
  for (const folder of folders) {
    if ((chosenBy && isInside(realPath(folder), realPath(custom))) || !deletion.checkInside(folder)) continue;
    if (coversGlobalFolder(workspace, folder)) {
      deletion.leave(folder, "it contains the global notes");
      continue;
    }
    // If the project is gone, it may have been renamed to a path with the same slug, and so still use these notes.
    const sharers = fs.existsSync(root)
      ? await findSharers(workspace, store, folder, root, projects)
      : findPossibleSharers(folder, root, projects);
    if (sharers.length === 0) {
      deletion.add("notes", folder);
      added.push(folder);
    } else if (listFolder(folder).length > 0) {
      deletion.leave(folder, `it also contains the notes of ${sharers.join(" and ")}`);
    }
  }
  return added.filter((folder) => !deletion.left.some((left) => left.path === folder));
}
