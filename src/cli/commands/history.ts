import { paragraphs } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { parseWholeNumber } from "../arguments.ts";
import { defineCommand } from "../command.ts";
import { formatChange } from "../format/changes.ts";
import { AGENT_OPTION, GLOBAL_OPTION, scopeOption, suggestCommand } from "../note-commands.ts";

const DEFAULT_LIMIT = 20;

export default defineCommand({
  summary: "Show who changed what, as diffs",
  usage: "[NAME]",
  options: {
    limit: { value: "N", short: "n", help: `How many changes to show (default ${DEFAULT_LIMIT}; with --json, all)` },
    ...GLOBAL_OPTION,
    ...AGENT_OPTION,
  },
  run({ args: [name], options, memory }) {
    const limit = parseWholeNumber("limit", options.limit) ?? (options.json ? undefined : DEFAULT_LIMIT);
    return memory.history({ name, limit, ...scopeOption(options) });
  },
  render(changes, { options, short }) {
    if (changes.length === 0) return "No changes yet.";
    const more = !options.limit && changes.length === DEFAULT_LIMIT ? "\nTo see more: --limit N" : "";
    return paragraphs(
      changes.map((change) => formatChange(change, short)).join("\n\n"),
      style.dim(`To undo a change: ${suggestCommand("undo ID", options)}${more}`),
    );
  },
});
