import { lines } from "../../terminal/layout.ts";
import { defineCommand, usageError } from "../command.ts";
import { AGENT_OPTION, DESTINATION_OPTIONS, SCOPE_HELP, undoHint } from "../note-commands.ts";

export default defineCommand({
  summary: "Move a note into an instruction file",
  usage: "NAME",
  details: SCOPE_HELP,
  options: { ...DESTINATION_OPTIONS, ...AGENT_OPTION },
  async run({ args: [name = ""], options: { to, paths }, memory }) {
    if (!to) throw usageError("--to is missing.", "Use --to project, local, user or rule.");
    const promoted = await memory.promote(name, { to, paths });
    return { ...promoted, synced: (await memory.syncStatus().catch(() => null)) !== null };
  },
  render: ({ name, path, seenBy, change, synced }, { options, short }) =>
    lines(
      `Moved ${name} into ${short(path)}`,
      `Seen by ${seenBy}.`,
      synced &&
        "Your other machines lose this note at their next sync, and have its text only once they get that file.",
      undoHint(change, options),
    ),
});
