import type { Memory, Relink } from "../../index.ts";
import { CarryoverError } from "../../system/errors.ts";
import { shellWord } from "../../system/words.ts";
import { lines, list, paragraphs, type Short } from "../../terminal/layout.ts";
import { command, usageError } from "../command.ts";
import { BULK_OPTIONS, confirmed } from "../confirm.ts";
import { counts, leftList } from "../deletions.ts";
import { undoCommand, type Where } from "../notes.ts";

function formatRelink(relink: Relink, { short, options }: { short: Short; options: Where }): string {
  const { from, to, notes, sessions, left, done } = relink;
  const what = counts([notes.length, "note"], [sessions.length, "session"]) || "the memory";
  return paragraphs(
    lines(
      `${done ? "Brought" : "Would bring"} ${what} from ${from} to ${to}.`,
      done && `\`${undoCommand(undefined, options)}\` takes that back.`,
    ),
    leftList(left, short),
  );
}

/** Guesses the old path. A guess is used only if the user will be asked to confirm it. */
async function guessOldPath(memory: Memory, willAsk: boolean): Promise<string> {
  const found = await memory.movedProjects();
  if (found[0] && found.length === 1 && willAsk) return found[0].root;
  const choices = found.map(
    ({ root, notes, sessions, reason }) =>
      `${root} (${counts([notes, "note"], [sessions, "session"]) || "an index"}; ${reason})`,
  );
  if (found.length === 0) {
    throw new CarryoverError("not-found", "No notes were found for a path that this project may have had.", {
      hint: "Name the path: `carryover relink OLD-PATH`. `carryover projects` shows which are gone.",
    });
  }
  const message = list("Nothing was moved. There are notes for these paths, which are gone:", choices);
  throw usageError(message, "If this project had one of them, run `carryover relink OLD-PATH`.");
}

export default command({
  summary: "Bring notes and sessions over after a move or a rename",
  usage: "[OLD-PATH]",
  details: "Run it in the project's new place. What is there already is kept.",
  options: BULK_OPTIONS,
  async run({ memory, args: [given], options, short }) {
    const oldPath = given ?? (await guessOldPath(memory, !options.yes));
    const hint = given ? undefined : `If this project was there, run \`carryover relink --yes ${shellWord(oldPath)}\`.`;
    return memory.relink(oldPath, {
      confirm: (plan) =>
        confirmed(options, formatRelink(plan, { short, options }), `Was this project at ${plan.from}?`, hint),
    });
  },
  render: formatRelink,
});
