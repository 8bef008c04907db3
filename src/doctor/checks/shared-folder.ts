import { openFolderStore } from "../../changes/folder/store.ts";
import { findNoteOwners } from "../../upkeep/sharing/authors.ts";
import { findLaunches } from "../../upkeep/sharing/launches.ts";
import { allProjectsShareFolder, defaultMemoryDir, ownMemoryDir } from "../../workspace/auto-memory.ts";
import { findProjectsWithSameSlug } from "../../workspace/slug-collisions.ts";
import { workspaceAt } from "../../workspace/workspace.ts";
import type { Check } from "../check.ts";

export default {
  code: "shared-folder",
  severity: "warning",
  async find({ workspace, folder }) {
    const { root, autoMemory } = workspace;
    const dir = defaultMemoryDir(workspace, root);
    const isProjectFolder = folder?.dir === dir || folder?.dir === ownMemoryDir(workspace, root);
    if (!isProjectFolder || autoMemory.dir !== dir || allProjectsShareFolder(workspace)) return [];
    // Use a plain store, because the project's own store hides the other project's notes.
    const store = openFolderStore(workspace);
    const { state, others } = await findNoteOwners(workspace, store).finally(store.close);
    const usesFolder = (other: string): boolean => workspaceAt(workspace, other).autoMemory.dir === dir;
    const sameSlug = findProjectsWithSameSlug(root).filter(usesFolder);
    const launches = sameSlug.length > 0 ? await findLaunches(workspace, root, sameSlug) : undefined;
    return [...new Set([...others, ...sameSlug.filter((other) => launches?.periods.has(other))])].map((other) => ({
      path: dir,
      target: other,
      message: `${root} and ${other} map to the same memory folder, so Claude Code shares their notes.`,
      fix:
        state === "own"
          ? "Give one of them its own folder by setting autoMemoryDirectory in its .claude/settings.local.json."
          : "Run `carryover review` to give this project a folder of its own.",
    }));
  },
} satisfies Check;
