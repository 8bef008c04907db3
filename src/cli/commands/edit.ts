import { lines } from "../../terminal/layout.ts";
import { command } from "../command.ts";
import { inEditor } from "../editor.ts";
import { AGENT_OPTION, foldingInWords, undoHint } from "../notes.ts";

const SCOPES = ["project", "local", "user"] as const;

export default command({
  summary: "Open a note, the index or an instruction file in your editor",
  usage: "NAME",
  details: "NAME is a note, MEMORY.md, or one of the scopes project, local and user. The editor is $VISUAL or $EDITOR.",
  options: AGENT_OPTION,
  async run({ args: [name = ""], options, memory }) {
    const to = options.agent === undefined ? SCOPES.find((scope) => scope === name) : undefined;
    const what = to ? { to } : name;
    const file = await memory.openText(what);
    return inEditor(file, (text) => memory.saveText(what, text, file.text));
  },
  render: ({ path, change, folding }, { options, short }) =>
    lines(
      `${change ? "Saved" : "No change to"} ${short(path)}`,
      foldingInWords(folding, short),
      undoHint(change, options),
    ),
});
