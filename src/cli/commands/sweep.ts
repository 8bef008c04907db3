import type { Sweep } from "../../index.ts";
import { count } from "../../system/format.ts";
import { lines, paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { defineCommand } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { formatDeleted, formatKept, formatTotalSize } from "../format/deletions.ts";

function formatSweep({ days, setBy, archives, sessions, deletes, left: kept, done }: Sweep, short: ShortenPaths) {
  const olderThan = `older than ${count(days, "day")} (${setBy === "default" ? "the default" : `cleanupPeriodDays in ${short(setBy)}`})`;
  const what = sessions.length > 0 ? count(sessions.length, "session") : "snapshots";
  const outcome = lines(
    `${done ? "Deleted" : "Would delete"} ${what} ${olderThan}, ${formatTotalSize(deletes)} in all:`,
    formatDeleted(deletes, short),
    sessions.length > 0 &&
      (archives
        ? "The archive is on, so archived sessions stay searchable."
        : !done && "`carryover archive on` would keep them searchable."),
  );
  const nothing = `There is nothing to delete that is ${olderThan}.`;
  return paragraphs(deletes.length > 0 ? outcome : nothing, formatKept(kept, short));
}

export default defineCommand({
  summary: "Delete Claude Code's old transcripts and snapshots",
  details: "It deletes those older than cleanupPeriodDays in every project, but never notes or history.jsonl.",
  options: CONFIRM_OPTIONS,
  run: ({ memory, options, short }) =>
    memory.sweep({
      confirm: (plan) => confirmPlan(options, formatSweep(plan, short), "Delete these? It cannot be undone."),
    }),
  render: (sweep, { short }) => formatSweep(sweep, short),
});
