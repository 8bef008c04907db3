import { lines } from "../../terminal/layout.ts";
import { defineCommand, usageError } from "../command.ts";
import { AGENT_OPTION, DESTINATION_OPTIONS, SCOPE_HELP, scopeOption, undoHint } from "../note-commands.ts";

export default defineCommand({
  summary: "Move a note into an instruction file",
  usage: "NAME",
  details: SCOPE_HELP,
  options: { ...DESTINATION_OPTIONS, ...AGENT_OPTION },
  async run({ args: [name = ""], options: { to, paths }, memory }) {
    if (!to) throw usageError("--to is missing.", "Use --to project, local, user or rule.");
    const promoted = await memory.promote(name, { to, paths });
    const isSynced = async (global?: true) =>
      (await memory.syncStatus(scopeOption({ global })).catch(() => null)) !== null;
    return { ...promoted, synced: await isSynced(), fileSynced: to === "user" && (await isSynced(true)) };
  },
  render: ({ name, path, seenBy, change, synced, fileSynced }, { options, short }) =>
    lines(
      `Moved ${name} into ${short(path)}`,
      `Seen by ${seenBy}.`,
      synced &&
        !fileSynced &&
        "Instruction files are not synced, so your other machines will lose this note at their next sync.",
      undoHint(change, options),
    ),
});
