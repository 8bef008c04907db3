import { lines, paragraphs, section } from "../terminal/layout.ts";
import { style } from "../terminal/output.ts";
import { listOptions } from "./arguments.ts";
import type { Command, Option } from "./command.ts";
import { COMMAND_GROUPS, COMMAND_NAMES, loadCommand } from "./command-list.ts";

function optionRow([name, { short, value, choices, help }]: [string, Option]): string[] {
  const spelling = `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`;
  return [spelling, choices ? `${help} (${choices.join(", ")})` : help];
}

export function formatCommandHelp(name: string, command: Command): string {
  return paragraphs(
    `${style.bold("Usage:")} carryover ${name} ${command.usage ? `${command.usage} ` : ""}[options]`,
    `${command.summary}.`,
    [command.details ?? []].flat().join("\n"),
    section("Options", Object.entries(listOptions(command)).map(optionRow)),
  );
}

export async function formatProgramHelp(): Promise<string> {
  const width = Math.max(...COMMAND_NAMES.map((name) => name.length));
  const row = async (name: string): Promise<string> => `  ${name.padEnd(width)}  ${(await loadCommand(name)).summary}`;
  const groups = Object.entries(COMMAND_GROUPS).map(async ([title, names]) =>
    lines(style.bold(title), ...(await Promise.all(names.map(row)))),
  );
  return paragraphs(
    `${style.bold("Usage:")} carryover [COMMAND] [options]`,
    "Memory for coding agents, in plain Markdown. With no command, it shows the overview.",
    ...(await Promise.all(groups)),
    "Every command takes -C DIR and --help, and most take --json. For details, run `carryover COMMAND --help`.",
  );
}
