import type { Purge } from "../../index.ts";
import { lines, paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { defineCommand } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { formatCounts, formatDeleted, formatKept } from "../format/deletions.ts";

function formatPurge(purge: Purge, short: ShortenPaths): string {
  const { project, notes, sessions, prompts, changes, deletes, left: kept, done } = purge;
  const what = formatCounts(
    [notes.length, "note"],
    [project ? sessions.length : 0, "session"],
    [prompts, "line of history.jsonl", "lines of history.jsonl"],
    [changes, "recorded change"],
  );
  const subject = project ?? `session ${sessions[0]}`;
  const isEmpty = !done && !what && sessions.length === 0 && deletes.length === 0;
  const heading = isEmpty
    ? `There is nothing to purge for ${subject}.`
    : `${done ? "Purged" : "Would purge"} ${subject}${what && `: ${what}`}.`;
  return paragraphs(lines(heading, formatDeleted(deletes, short)), formatKept(kept, short));
}

export default defineCommand({
  summary: "Permanently delete a project's notes and sessions",
  usage: "[PATH]",
  details: "It also erases them from carryover's cache, archive and history. No file in the project itself is touched.",
  options: { session: { value: "ID", help: "Delete only this session, and no notes" }, ...CONFIRM_OPTIONS },
  run: ({ memory, args: [path], options, short }) =>
    memory.purge({
      path,
      session: options.session,
      confirm: (plan) => confirmPlan(options, formatPurge(plan, short), "Delete all of this? It cannot be undone."),
    }),
  render: (purge, { short }) => formatPurge(purge, short),
});
