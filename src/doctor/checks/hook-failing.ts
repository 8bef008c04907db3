import { readHookLog } from "../../hosts/hook-log.ts";
import { clip, count, formatAge } from "../../system/format.ts";
import type { Check } from "../check.ts";

export default {
  code: "hook-failing",
  severity: "warning",
  *find({ workspace }) {
    for (const { host, path, failures } of readHookLog(workspace)) {
      const [last] = failures;
      if (!last) continue;
      const detail = `last ${formatAge(last.at)}, on ${last.event}: ${clip(String(last.message), 200)}`;
      yield {
        path,
        message: `The ${host} hook failed ${count(failures.length, "time")} this week, and the agent ran without memory (${detail}).`,
        fix: `Fix that cause, or run \`carryover install ${host}\` again. Delete this log to clear the warning.`,
      };
    }
  },
} satisfies Check;
