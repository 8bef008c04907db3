import { CarryoverError } from "../../system/errors.ts";
import { count } from "../../system/words.ts";
import { lines } from "../../terminal/layout.ts";
import { command } from "../command.ts";
import { AGENT_OPTION, foldingInWords, openAgent, undoHint } from "../notes.ts";

export default command({
  summary: "Move notes to the project that they are about",
  usage: "NAME…",
  options: { project: { value: "DIR", help: "A folder of that project" }, ...AGENT_OPTION },
  open: openAgent,
  async run({ args, options: { project }, memory }) {
    if (project) return memory.move(args, project);
    throw new CarryoverError("bad-input", "--project is missing.", { hint: "Give the folder of the other project." });
  },
  render: ({ notes, project, folding, change }, { options, short }) =>
    lines(
      `Moved ${count(notes.length, "memory", "memories")} to ${short(project)}:`,
      notes.map(({ path }) => `  ${short(path)}`).join("\n"),
      foldingInWords(folding, short),
      undoHint(change, options),
    ),
});
