import type { InitResult } from "../../learn/init/init.ts";
import { lines, list, paragraphs } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { command } from "../command.ts";
import { BULK_OPTIONS } from "../confirm.ts";
import { undoCommand, type Where } from "../notes.ts";

function formatOutcome({ path, exists, text, missing, written }: InitResult, where: Where): string {
  if (written)
    return `Wrote ${path}. Add what the files cannot show, then commit it. \`${undoCommand(undefined, where)}\` takes it back.`;
  if (exists) {
    return lines(
      `${path} holds this project's instructions already, so nothing was written.`,
      list("It does not mention these commands:", missing),
    );
  }
  if (text) return `Would write that to ${path}.`;
  return lines(
    "Nothing was written: there is no README, manifest, CI or rule here to draft from.",
    'Start with one line: `carryover remember --to project "…"`.',
  );
}

export default command({
  summary: "Draft a short CLAUDE.md from what the repository has",
  details: "It never overwrites, and never switches an AGENTS.md off.",
  options: { "dry-run": { help: "Show the draft and write nothing" }, yes: BULK_OPTIONS.yes },
  run: ({ memory, options }) => memory.init({ dryRun: options["dry-run"] }),
  render: (draft, { options, short }) =>
    paragraphs(
      (!draft.exists || options["dry-run"]) && draft.text.trimEnd(),
      lines(...draft.problems.map((problem) => style.yellow(short(problem)))),
      short(formatOutcome(draft, options)),
    ),
});
