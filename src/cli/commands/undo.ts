import { command } from "../command.ts";
import { lines } from "../layout.ts";
import { AGENT_OPTION, openAgent, undoHint } from "../notes.ts";

export default command({
  summary: "Take back a change",
  usage: "[ID]",
  details: "ID is from `carryover history`. Without one, it takes back the last change made through carryover.",
  options: AGENT_OPTION,
  open: openAgent,
  run: ({ args: [id], memory }) => memory.undo(id),
  render: ({ undone, change }, { options, short }) =>
    lines(
      `Undid ${undone.id} (${undone.action}):`,
      change.files.map(({ kind, path }) => `  ${kind}  ${short(path)}`).join("\n"),
      undone.action === "sync" && "The next sync makes the same change on your other machines.",
      undoHint(change.id, options),
    ),
});
