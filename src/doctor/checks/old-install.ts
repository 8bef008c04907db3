import type { Check } from "../check.ts";
import { type Subject, shared } from "../subject.ts";

export const registeredHooksOf = shared(async ({ workspace }: Subject) =>
  (await import("../../install/status.ts")).registeredHooks(workspace),
);

export default {
  code: "old-install",
  severity: "warning",
  async find(subject) {
    return (await registeredHooksOf(subject))
      .filter(({ state }) => state === "old")
      .map(({ host, path, leftToUser }) => ({
        path,
        message: `This registration of carryover's hooks is out of date. If carryover breaks, it can stop ${host} from working.`,
        fix: `Run \`carryover install ${host}\`.${leftToUser ? ` ${leftToUser}` : ""}`,
      }));
  },
} satisfies Check;
