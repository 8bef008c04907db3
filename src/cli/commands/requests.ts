import { RETENTION_DAYS, readRequests, sumByDayAndModel, TOKEN_KINDS } from "../../chat/request-log.ts";
import { withCommas } from "../../system/format.ts";
import { table } from "../../terminal/layout.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  summary: `Show the requests that chat made in the last ${RETENTION_DAYS} days`,
  details: "The log has times, models, token counts and statuses, and never any content. --json lists each request.",
  async run({ memory }) {
    const requests = readRequests(memory.workspace());
    return { days: sumByDayAndModel(requests), requests };
  },
  render({ days }) {
    if (days.length === 0) return `\`carryover chat\` has made no request in the last ${RETENTION_DAYS} days.`;
    const rows = days.map((total) => [
      total.day,
      total.model,
      ...[total.requests, ...TOKEN_KINDS.map((kind) => total[kind])].map(withCommas),
      Object.entries(total.failed)
        .map(([status, n]) => `${n} × ${status}`)
        .join(", "),
    ]);
    return table(rows, {
      head: ["Day", "Model", "Requests", "Input", "Output", "Cache read", "Cache write", "Failed"],
      right: [2, 3, 4, 5, 6],
    });
  },
});
