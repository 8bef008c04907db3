import manifest from "../../package.json" with { type: "json" };
import { openMemory } from "../memory.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { createPathShortener, lines, type ShortenPaths } from "../terminal/layout.ts";
import { print, printError, printJson, style } from "../terminal/output.ts";
import { findAgentVariable } from "../workspace/started-by-agent.ts";
import { parseArguments, splitCommandName } from "./arguments.ts";
import type { Invocation } from "./command.ts";
import { COMMAND_NAMES, loadCommand } from "./command-list.ts";

async function runCommand(name: string, argv: string[]): Promise<void> {
  if (!COMMAND_NAMES.includes(name)) throw (await import("./unknown-command.ts")).unknownCommandError(name);
  const command = await loadCommand(name);
  const { args, options } = parseArguments(name, command, argv);
  if (options.help) return print((await import("./help.ts")).formatCommandHelp(name, command));
  if (command.runWithoutMemory) return command.runWithoutMemory({ args, options });

  // Record an agent's commands under another actor, so that the user's plain `undo` does not revert them.
  const actor = findAgentVariable(process.env) ? "cli (agent)" : "cli";
  const memoryOptions = command.open?.(options) ?? { agent: options.agent };
  const memory = await openMemory({ cwd: options.directory, actor, onNotice: printError, ...memoryOptions });
  let shorten: ShortenPaths | undefined;
  const short = (text: string): string => {
    shorten ??= createPathShortener(memory.workspace());
    return shorten(text);
  };
  const call: Invocation = { args, options, memory, short };
  try {
    const result = await command.run(call);
    if (options.json) printJson(result);
    else if (command.render) print(command.render(result, call));
    process.exitCode = command.exitCode?.(result, call);
  } finally {
    await memory.close();
  }
}

async function main(argv: string[]): Promise<void> {
  const { name, rest } = splitCommandName(argv);
  const hasFlag = (...flags: string[]): boolean => name === undefined && rest.some((arg) => flags.includes(arg));
  if (hasFlag("--version", "-v")) return print(manifest.version);
  if (name === "help" || hasFlag("--help", "-h")) {
    const topic = splitCommandName(rest).name;
    if (topic) return runCommand(topic, ["--help"]);
    return print(await (await import("./help.ts")).formatProgramHelp(rest.includes("--all")));
  }
  // cmd.exe passes on the `; exit 0` that ends a hook's command on Windows, where other shells run it.
  if (name === "hook" && rest.includes(";")) return runCommand(name, rest.slice(0, rest.indexOf(";")));
  return runCommand(name ?? "overview", rest);
}

const argv = process.argv.slice(2);
main(argv).catch((error: unknown) => {
  printError(lines(`${style.red("carryover:")} ${errorMessage(error)}`, error instanceof CarryoverError && error.hint));
  // A host blocks the user's prompt if a hook exits with 2.
  process.exitCode = splitCommandName(argv).name === "hook" ? 0 : 2;
});
