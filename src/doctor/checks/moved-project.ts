import { count, shellQuote } from "../../system/format.ts";
import { findMovedProjects, type MovedProject } from "../../upkeep/moved-projects.ts";
import type { Check } from "../check.ts";

function describe({ root, notes, reason }: MovedProject, isThisProject: boolean) {
  const [what, relink] = [notes > 0 ? count(notes, "note") : "index", `\`carryover relink ${shellQuote(root)}\``];
  if (isThisProject) {
    const message = `Claude Code does not see this project's ${what} here, because ${reason}.`;
    return { message, fix: `Run ${relink} to move them to the folder that it uses.` };
  }
  return {
    message: `${root} no longer exists, so no agent sees its ${what}. It may have moved to this project's folder, because ${reason}.`,
    fix: `If so, run ${relink} to move its notes and sessions here.`,
  };
}

export default {
  code: "moved-project",
  severity: "warning",
  find: async ({ workspace }) =>
    (workspace.autoMemory.enabled ? await findMovedProjects(workspace) : []).map((moved) => ({
      path: moved.memoryDir,
      target: moved.root,
      ...describe(moved, moved.root === workspace.root),
    })),
} satisfies Check;
