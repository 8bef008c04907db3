import type { Memory, Relink } from "../../index.ts";
import { CarryoverError } from "../../system/errors.ts";
import { shellQuote } from "../../system/format.ts";
import { lines, list, paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { defineCommand, usageError } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { formatCounts, formatKept } from "../format/deletions.ts";
import { type FolderOptions, suggestCommand } from "../note-commands.ts";

function formatRelink(relink: Relink, { short, options }: { short: ShortenPaths; options: FolderOptions }): string {
  const { from, to, notes, sessions, left, done } = relink;
  const what = formatCounts([notes.length, "note"], [sessions.length, "session"]) || "the memory";
  const where = from === to ? `to ${short(relink.memoryDir)}` : `from ${from} to ${to}`;
  const heading = `${done ? "Moved" : "Would move"} ${what} ${where}.`;
  const undo = done && `To undo, run \`${suggestCommand("undo", options)}\`.`;
  return paragraphs(lines(heading, undo), formatKept(left, short));
}

/** Guesses the old path. A guess is used only if the user will be asked to confirm it. */
async function guessOldPath(memory: Memory, willAsk: boolean): Promise<string> {
  const found = await memory.movedProjects();
  if (found[0] && found.length === 1 && willAsk) return found[0].root;
  const choices = found.map(
    ({ root, notes, sessions, reason }) =>
      `${root} (${formatCounts([notes, "note"], [sessions, "session"]) || "an index"}; ${reason})`,
  );
  if (found.length === 0) {
    throw new CarryoverError("not-found", "No notes were found for a path that this project may have had.", {
      hint: "Name the path: `carryover relink OLD-PATH`. `carryover projects` shows which are gone.",
    });
  }
  const message = list("Nothing was moved. These paths no longer exist, but still have notes:", choices);
  throw usageError(message, "If this project used to be at one of them, run `carryover relink OLD-PATH`.");
}

export default defineCommand({
  summary: "Reconnect a moved or renamed project to its notes and sessions",
  usage: "[OLD-PATH]",
  details: "Run it in the project's new location. Notes that are already there are kept.",
  options: CONFIRM_OPTIONS,
  async run({ memory, args: [given], options, short }) {
    const oldPath = given ?? (await guessOldPath(memory, !options.yes));
    const hint = given
      ? undefined
      : `If this project was there, run \`carryover relink --yes ${shellQuote(oldPath)}\`.`;
    return memory.relink(oldPath, {
      confirm: (plan) =>
        confirmPlan(
          options,
          formatRelink(plan, { short, options }),
          plan.from === plan.to ? "Move them?" : `Was this project at ${plan.from}?`,
          hint,
        ),
    });
  },
  render: formatRelink,
});
