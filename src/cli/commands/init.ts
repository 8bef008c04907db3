import type { InitResult } from "../../learn/init/init.ts";
import { lines, list, paragraphs } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { CONFIRM_OPTIONS } from "../confirm.ts";
import { type FolderOptions, suggestCommand } from "../note-commands.ts";

function formatOutcome({ path, exists, text, missing, written }: InitResult, where: FolderOptions): string {
  if (written)
    return `Wrote ${path}. Add anything that is missing, then commit it. To undo, run \`${suggestCommand("undo", where)}\`.`;
  if (exists) {
    return lines(
      `${path} already has this project's instructions, so nothing was written.`,
      list("It does not mention these commands:", missing),
    );
  }
  if (text) return `Would write that to ${path}.`;
  return lines(
    "Nothing was written: there is no README, package manifest, CI configuration or rule to start from.",
    'Start with one line: `carryover remember --to project "…"`.',
  );
}

export default defineCommand({
  summary: "Write a short CLAUDE.md from the repository's files",
  details: "It never overwrites a file, and never stops an AGENTS.md from loading.",
  options: { "dry-run": { help: "Show the text without writing it" }, yes: CONFIRM_OPTIONS.yes },
  run: ({ memory, options }) => memory.init({ dryRun: options["dry-run"] }),
  render: (draft, { options, short }) =>
    paragraphs(
      (!draft.exists || options["dry-run"]) && draft.text.trimEnd(),
      lines(...draft.problems.map((problem) => style.yellow(short(problem)))),
      short(formatOutcome(draft, options)),
    ),
});
