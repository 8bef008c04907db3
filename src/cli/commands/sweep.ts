import type { Sweep } from "../../index.ts";
import { count } from "../../system/words.ts";
import { lines, paragraphs, type Short } from "../../terminal/layout.ts";
import { command } from "../command.ts";
import { BULK_OPTIONS, confirmed } from "../confirm.ts";
import { deletedList, leftList, totalSize } from "../deletions.ts";

function formatSweep({ days, setBy, archives, sessions, deletes, left, done }: Sweep, short: Short) {
  const old = `older than ${count(days, "day")} (${setBy === "default" ? "the default" : `cleanupPeriodDays in ${short(setBy)}`})`;
  const what = sessions.length > 0 ? count(sessions.length, "session") : "snapshots";
  const outcome = lines(
    `${done ? "Deleted" : "Would delete"} ${what} ${old}, ${totalSize(deletes)} in all:`,
    deletedList(deletes, short),
    sessions.length > 0 &&
      (archives
        ? "The archive is on, so archived sessions stay searchable."
        : !done && "`carryover archive on` would keep them searchable."),
  );
  return paragraphs(deletes.length > 0 ? outcome : `There is nothing to delete that is ${old}.`, leftList(left, short));
}

export default command({
  summary: "Delete Claude Code's old transcripts and snapshots",
  details: "It deletes those older than cleanupPeriodDays in every project, but never notes or history.jsonl.",
  options: BULK_OPTIONS,
  run: ({ memory, options, short }) =>
    memory.sweep({
      confirm: (plan) => confirmed(options, formatSweep(plan, short), "Delete these? It cannot be undone."),
    }),
  render: (sweep, { short }) => formatSweep(sweep, short),
});
