import { print } from "../../terminal/output.ts";
import { defineCommand, usageError } from "../command.ts";
import { COMPLETION_SCRIPTS, listCompletions } from "../completion.ts";

export default defineCommand({
  summary: "Print a tab completion script for your shell",
  usage: "bash|zsh|fish…",
  details: [
    "For bash or zsh, add to its start-up file:  source <(carryover completion bash)",
    "For fish:                                   carryover completion fish | source",
  ],
  options: { for: { help: "List the completions of the arguments instead (used by the script)" } },
  async run({ memory, args, options }) {
    if (options.for) return print((await listCompletions(memory, args)).join("\n"));
    const [, script] = Object.entries(COMPLETION_SCRIPTS).find(([shell]) => shell === args.join(" ")) ?? [];
    if (!script) throw usageError(`There is no script for "${args.join(" ")}".`, "Use bash, zsh or fish.");
    print(script);
  },
});
