import { CarryoverError } from "../../system/errors.ts";
import { lines } from "../../terminal/layout.ts";
import { command } from "../command.ts";
import { AGENT_OPTION, DESTINATION_OPTIONS, openAgent, undoHint } from "../notes.ts";

export default command({
  summary: "Move a note into an instruction file",
  usage: "NAME",
  options: { ...DESTINATION_OPTIONS, ...AGENT_OPTION },
  open: openAgent,
  async run({ args: [name = ""], options: { to, paths }, memory }) {
    if (to)
      return {
        ...(await memory.promote(name, { to, paths })),
        synced: (await memory.syncStatus().catch(() => null)) !== null,
      };
    throw new CarryoverError("bad-input", "--to is missing.", { hint: "Use --to project, local, user or rule." });
  },
  render: ({ name, path, seenBy, change, synced }, { options, short }) =>
    lines(
      `Moved ${name} into ${short(path)}`,
      `Seen by ${seenBy}.`,
      synced &&
        "Sync carries notes and not instruction files, so your other machines lose this note at their next sync.",
      undoHint(change, options),
    ),
});
