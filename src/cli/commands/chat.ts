import type { CommandLine } from "../../chat/chat.ts";
import { isTerminal } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { loadCommand } from "../command-list.ts";

export default defineCommand({
  summary: "Talk to a small built-in agent that uses your memory",
  usage: "[PROMPT…]",
  details: "It needs ANTHROPIC_API_KEY. ANTHROPIC_BASE_URL points it at a gateway or a local server.",
  options: {
    print: { short: "p", help: "Answer PROMPT, or else standard input, and exit" },
    continue: { short: "c", help: "Continue the latest session in this folder" },
    resume: { short: "r", value: "ID", help: "Continue this session; a prefix of its id is enough" },
    agent: { value: "NAME", help: "Run as this subagent" },
    model: { value: "NAME", help: "Use this model" },
    bare: { help: "Load no instructions, notes or hooks" },
    yes: { short: "y", help: "Change the project's files without asking" },
  },
  open: ({ bare }) => ({ bare, actor: "chat" }),
  async run({ args, options, memory, short }) {
    const { print, resume, agent, model, yes } = options;
    const [prompt, chatOptions] = [args.join(" "), { continue: options.continue, resume, agent, model, yes }];
    const commandLine: CommandLine = {
      memory,
      short,
      async runCommand(name, args, options) {
        const [command, call] = [await loadCommand(name), { memory, short, args, options }];
        return command.render?.(await command.run(call), call) ?? "";
      },
    };
    if (!print) return (await import("../../chat/interactive.ts")).runInteractiveChat(commandLine, chatOptions, prompt);
    const piped =
      prompt || isTerminal("stdin") ? "" : await (await import("node:stream/consumers")).text(process.stdin);
    return (await import("../../chat/chat.ts")).answerOnce(commandLine, chatOptions, prompt || piped);
  },
});
