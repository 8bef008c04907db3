import type { Check } from "../check.ts";
import { readRegisteredHooks } from "./old-install.ts";

export default {
  code: "broken-install",
  severity: "error",
  async find(subject) {
    const hosts = (await readRegisteredHooks(subject)).map(({ host }) => host);
    const fault = hosts.length > 0 && (await import("../../install/status.ts")).diagnoseLauncher(subject.workspace);
    if (!fault) return [];
    const message = `${fault.cause}, so the hooks and the MCP server may not work in ${hosts.join(", ")}.`;
    return [{ path: fault.path, message, fix: `Run \`carryover install ${hosts.join(" ")}\`.` }];
  },
} satisfies Check;
