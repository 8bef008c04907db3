import type { Check } from "../check.ts";
import { readRegisteredHooks } from "../evidence/files/registered-hooks.ts";

export default {
  code: "broken-install",
  severity: "error",
  async find(memory) {
    const hosts = (await readRegisteredHooks(memory)).map(({ host }) => host);
    const fault = hosts.length > 0 && (await import("../../install/status.ts")).diagnoseLauncher(memory.workspace);
    if (!fault) return [];
    const message = `${fault.cause}, so the hooks and the MCP server may not work in ${hosts.join(", ")}.`;
    return [{ path: fault.path, message, fix: `Run \`carryover install ${hosts.join(" ")}\`.` }];
  },
} satisfies Check;
