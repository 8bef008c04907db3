import { promptText } from "../../context/prompt.ts";
import { command } from "../command.ts";
import { contextTable, UNTRUSTED_NOTICE } from "../context-table.ts";
import { LAUNCH_OPTIONS, launchFlags } from "../launch-options.ts";
import { printError } from "../terminal.ts";

export default command({
  summary: "Show what an agent starts with, what waits, and what is skipped",
  options: {
    prompt: { help: "Print the text for a model" },
    nested: { help: "With --json, also search the folders below, as the table does" },
    ...LAUNCH_OPTIONS,
  },
  open: launchFlags,
  run: ({ memory, options: { touch, nested, json, prompt } }) =>
    memory.context({ touch, nested: nested || !(json || prompt) }),
  render(context, { options, short }) {
    if (!options.prompt) return contextTable(context, short);
    const withheld = context.files.filter((file) => file.untrusted).map((file) => short(file.path));
    if (withheld.length > 0) printError(`Left out as untrusted: ${withheld.join(", ")}\n${UNTRUSTED_NOTICE}`);
    return promptText(context.files);
  },
});
