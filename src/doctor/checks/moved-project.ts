import { count, shellQuote } from "../../system/format.ts";
import { findMovedProjects } from "../../upkeep/moved-projects.ts";
import type { Check } from "../check.ts";

export default {
  code: "moved-project",
  severity: "warning",
  find: async ({ workspace }) =>
    (workspace.autoMemory.enabled ? await findMovedProjects(workspace) : []).map(
      ({ root, memoryDir, notes, reason }) => ({
        path: memoryDir,
        target: root,
        message: `${root} no longer exists, so no agent sees its ${notes > 0 ? count(notes, "note") : "index"}. It may have moved to this project's folder, because ${reason}.`,
        fix: `If so, run \`carryover relink ${shellQuote(root)}\` to move its notes and sessions here.`,
      }),
    ),
} satisfies Check;
