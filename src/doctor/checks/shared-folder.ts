import { folderStore } from "../../changes/folder/store.ts";
import { examineFolder } from "../../upkeep/sharing/authors.ts";
import { findLaunches } from "../../upkeep/sharing/launches.ts";
import { defaultFolder, isSharedByName, ownFolder } from "../../workspace/auto-memory.ts";
import { namesakesOf } from "../../workspace/namesakes.ts";
import { workspaceAt } from "../../workspace/workspace.ts";
import type { Check } from "../check.ts";

export default {
  code: "shared-folder",
  severity: "warning",
  async find({ workspace, folder }) {
    const { root, autoMemory } = workspace;
    const dir = defaultFolder(workspace, root);
    const isProjects = folder?.dir === dir || folder?.dir === ownFolder(workspace, root);
    if (!isProjects || autoMemory.dir !== dir || isSharedByName(workspace)) return [];
    // The subject's store hides the other project's notes.
    const store = folderStore(workspace);
    const { state, others } = await examineFolder(workspace, store).finally(store.close);
    const namesakes = namesakesOf(root).filter((other) => workspaceAt(workspace, other).autoMemory.dir === dir);
    const launches = namesakes.length > 0 ? await findLaunches(workspace, root, namesakes) : undefined;
    return [...new Set([...others, ...namesakes.filter((other) => launches?.periods.has(other))])].map((other) => ({
      path: dir,
      target: other,
      message: `${root} and ${other} get the same folder, so Claude Code shares their notes.`,
      fix:
        state === "own"
          ? "Give one its own with autoMemoryDirectory in its .claude/settings.local.json."
          : "Run `carryover review` to give this project a folder of its own.",
    }));
  },
} satisfies Check;
