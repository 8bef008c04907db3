import type { ArchiveChange } from "../../index.ts";
import { count } from "../../system/format.ts";
import { formatSize, lines, list } from "../../terminal/layout.ts";
import { refuseIfAgent } from "../../workspace/started-by-agent.ts";
import { parseWholeNumber } from "../arguments.ts";
import { defineCommand, usageError } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { indexSessions } from "../indexing.ts";

const formatLostSessions = (ids: string[], verb: string): string =>
  list(`${verb} ${count(ids.length, "session")} with turns that existed only in the archive:`, ids);

function parseChange(action: string | undefined, keep: string | undefined): ArchiveChange {
  const keepDays = keep === "forever" ? null : parseWholeNumber("keep", keep);
  if (action === undefined) return { keepDays };
  if (action === "clear") return { keepDays, clear: true, on: false };
  if (action === "on" || action === "off") return { keepDays, on: action === "on" };
  throw usageError(`"${action}" is not one of on, off and clear.`);
}

export default defineCommand({
  summary: "Keep past sessions after their host deletes them",
  usage: "[on|off|clear]",
  details: "`off` stops archiving and keeps the archive. `clear` stops archiving and deletes the archive.",
  options: {
    keep: { value: "DAYS", help: "Keep a session for this many days after its last activity, or `forever`" },
    ...CONFIRM_OPTIONS,
  },
  async run({ args: [action], options, memory }) {
    if (action === undefined && options.keep === undefined) return { ...(await memory.archive()), lost: [] };
    const change = parseChange(action, options.keep);
    const lost = await memory.setArchive(change, { dryRun: true });
    // The library refuses too, but only after the question below.
    if (lost.length > 0 && !options["dry-run"])
      refuseIfAgent(memory.workspace().env, change.clear ? "archive clear" : `archive --keep ${options.keep}`);
    const confirmOptions = { ...options, yes: options.yes || lost.length === 0 };
    if (await confirmPlan(confirmOptions, formatLostSessions(lost, "This deletes"), "Delete them permanently?")) {
      await memory.setArchive(change);
      if ((await memory.archive()).on) await indexSessions(memory);
    }
    return { ...(await memory.archive()), lost };
  },
  render({ on, sessions, bytes, dir, limit, lost }, { options, short }) {
    return lines(
      formatLostSessions(lost, options["dry-run"] ? "This would delete" : "Deleted"),
      options["dry-run"] && "Nothing was changed.",
      on
        ? "The archive is on."
        : "The archive is off. To keep sessions after their host deletes them, run `carryover archive on`.",
      (on || sessions > 0) && `It contains ${count(sessions, "session")}, ${formatSize(bytes)}, in ${short(dir)}.`,
      limit !== null &&
        `A session is kept for ${count(limit.days, "day")} after its last activity, as set by ${short(limit.setBy)}.`,
      !on && sessions > 0 && "To delete them, run `carryover archive clear`.",
    );
  },
});
