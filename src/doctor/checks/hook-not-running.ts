import { formatAge } from "../../system/format.ts";
import { readOnce } from "../../workspace/workspace.ts";
import type { Check, Problem } from "../check.ts";
import { readRegisteredHooks } from "../evidence/files/registered-hooks.ts";

export default {
  code: "hook-not-running",
  severity: "warning",
  async find(memory) {
    const { workspace } = memory;
    const problems: Problem[] = [];
    for (const hooks of await readRegisteredHooks(memory)) {
      const { findMissedPrompt } = await import("../../install/missed-prompt.ts");
      const { host, path, leftToUser, callsServer } = hooks;
      const missed = await readOnce(workspace, `missed prompt ${host}`, () => findMissedPrompt(workspace, hooks));
      if (!missed) continue;
      const withoutServer = `If you start it without carryover's MCP server, run \`carryover install ${host} --command-hooks\`.`;
      problems.push({
        path,
        message: `The ${host} hook did not run for a prompt (${formatAge(missed.at)}, in session ${missed.sessionId}) and has not since, so no note was recalled.`,
        fix: [`Check that hooks are switched on in ${host}.`, leftToUser, callsServer && withoutServer]
          .filter(Boolean)
          .join(" "),
      });
    }
    return problems;
  },
} satisfies Check;
