import type { Check } from "../check.ts";
import { readRegisteredHooks } from "../evidence/files/registered-hooks.ts";

export default {
  code: "old-install",
  severity: "warning",
  async find(memory) {
    const hooks = await readRegisteredHooks(memory);
    const problems = hooks
      .filter(({ state }) => state === "old")
      .map(({ host, path, leftToUser }) => ({
        path,
        message: `This registration of carryover's hooks is out of date. If carryover breaks, it can stop ${host} from working.`,
        fix: `Run \`carryover install ${host}\`.${leftToUser ? ` ${leftToUser}` : ""}`,
      }));
    const spare =
      hooks.length > 0 && (await import("../../install/spare-copy.ts")).findOutdatedSpareCopy(memory.workspace);
    if (!spare) return problems;
    const message =
      "This spare copy is of another version of carryover. The hooks will run it if their Node is removed.";
    const fix = `Run \`carryover install ${hooks.map(({ host }) => host).join(" ")}\`.`;
    return [...problems, { path: spare, message, fix }];
  },
} satisfies Check;
