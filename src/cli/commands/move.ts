import { count } from "../../system/format.ts";
import { lines } from "../../terminal/layout.ts";
import { defineCommand, usageError } from "../command.ts";
import { AGENT_OPTION, formatFolding, undoHint } from "../note-commands.ts";

export default defineCommand({
  summary: "Move notes to another project",
  usage: "NAME…",
  options: { project: { value: "DIR", help: "Any folder in the other project (required)" }, ...AGENT_OPTION },
  async run({ args, options: { project }, memory }) {
    if (project) return memory.move(args, project);
    throw usageError("--project is missing.", "Give the folder of the other project.");
  },
  render: ({ notes, project, folding, change }, { options, short }) =>
    lines(
      `Moved ${count(notes.length, "memory", "memories")} to ${short(project)}:`,
      notes.map(({ path }) => `  ${short(path)}`).join("\n"),
      formatFolding(folding, short),
      undoHint(change, options),
    ),
});
