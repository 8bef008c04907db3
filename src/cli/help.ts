import { lines, paragraphs, section } from "../terminal/layout.ts";
import { style } from "../terminal/output.ts";
import { listOptions } from "./arguments.ts";
import type { Command, Option } from "./command.ts";
import { COMMAND_GROUPS, COMMAND_NAMES, DAILY_COMMANDS, loadCommand } from "./command-list.ts";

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

/** Lists the commands of daily use, or with `all` every command. */
export async function formatProgramHelp(all: boolean): Promise<string> {
  const shown = all ? COMMAND_NAMES : DAILY_COMMANDS;
  const width = Math.max(...shown.map((name) => name.length));
  const row = async (name: string): Promise<string> => `  ${name.padEnd(width)}  ${(await loadCommand(name)).summary}`;
  const groups = Object.entries(COMMAND_GROUPS).map(async ([title, names]) => {
    const rows = await Promise.all(names.filter((name) => shown.includes(name)).map(row));
    return rows.length > 0 && lines(style.bold(title), ...rows);
  });
  return paragraphs(
    `${style.bold("Usage:")} carryover [COMMAND] [options]`,
    "Memory for coding agents, in plain Markdown. With no command, it shows the overview.",
    ...(await Promise.all(groups)),
    lines(
      !all && `These are the commands of daily use. \`carryover --help --all\` lists all ${COMMAND_NAMES.length}.`,
      "Every command takes -C DIR and --help, and most take --json. For details, run `carryover COMMAND --help`.",
    ),
  );
}
