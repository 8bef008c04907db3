import type { Check } from "../check.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";

export const readRegisteredHooks = memoize(async ({ workspace }: ProjectMemory) =>
  (await import("../../install/status.ts")).findRegisteredHooks(workspace),
);

export default {
  code: "old-install",
  severity: "warning",
  async find(memory) {
    return (await readRegisteredHooks(memory))
      .filter(({ state }) => state === "old")
      .map(({ host, path, leftToUser }) => ({
        path,
        message: `This registration of carryover's hooks is out of date. If carryover breaks, it can stop ${host} from working.`,
        fix: `Run \`carryover install ${host}\`.${leftToUser ? ` ${leftToUser}` : ""}`,
      }));
  },
} satisfies Check;
