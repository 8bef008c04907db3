import { parseArgs } from "node:util";
import { expandHostName } from "../hosts/names.ts";
import { errorCode, errorMessage } from "../system/errors.ts";
import { type Command, type Options, type OptionValues, usageError } from "./command.ts";

const COMMON_OPTIONS = {
  directory: { short: "C", value: "DIR", help: "Run as if started in DIR" },
  help: { short: "h", help: "Show this help" },
} as const;

export function listOptions(command: Command): Options {
  const json = command.render && { json: { help: "Print the result as JSON" } };
  return { ...command.options, ...json, ...COMMON_OPTIONS };
}

/** Separates the command's name from its arguments. The name may come after `-C DIR`. */
export function splitCommandName(argv: string[]): { name: string | undefined; rest: string[] } {
  const at = argv.findIndex((arg, i) => !arg.startsWith("-") && !["-C", "--directory"].includes(argv[i - 1] ?? ""));
  return { name: argv[at], rest: argv.filter((_, i) => i !== at) };
}

// Text such as "- use tabs" or "--force is banned" is an argument. A leading NUL hides its dash from `parseArgs`.
const TEXT_WITH_DASH = /^-[^=\s]*\s/;
const hideDash = (arg: string): string => (TEXT_WITH_DASH.test(arg) ? `\0${arg}` : arg);
const restoreDash = <T>(value: T): T =>
  (Array.isArray(value) ? value.map(restoreDash) : typeof value === "string" ? value.replace(/^\0/, "") : value) as T;

export interface ParsedArguments {
  args: string[];
  options: OptionValues<Options> & OptionValues<typeof COMMON_OPTIONS> & { json?: boolean; agent?: string };
}

function checkArguments({ args, options }: ParsedArguments, known: Options, usage = ""): void {
  const words = usage.split(" ").filter(Boolean);
  const missing = words.filter((word) => !word.startsWith("["))[args.length];
  if (missing) throw new Error(`${missing.replace("…", "")} is missing`);
  if (args.length > words.length && !usage.includes("…"))
    throw new Error(`Unexpected argument "${args[words.length]}"`);
  for (const [name, { choices }] of Object.entries(known)) {
    const wrong = choices && [options[name] ?? []].flat().find((value) => !choices.includes(String(value)));
    if (wrong !== undefined) throw new Error(`--${name} takes one of ${choices?.join(", ")}, not "${wrong}"`);
  }
}

export function parseArguments(name: string, command: Command, argv: string[]): ParsedArguments {
  const known = listOptions(command);
  const config = Object.entries(known).map(([key, { value, short, multiple = false }]) => [
    key,
    { type: value ? "string" : "boolean", multiple, ...(short && { short }) },
  ]);
  try {
    const { values, positionals } = parseArgs({
      args: argv.map(hideDash),
      options: Object.fromEntries(config),
      allowPositionals: true,
    });
    const options = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, restoreDash(value)]));
    if (typeof options.host === "string") options.host = expandHostName(options.host);
    const parsed = { args: restoreDash(positionals), options } as ParsedArguments;
    if (!options.help) checkArguments(parsed, known, command.usage);
    return parsed;
  } catch (cause) {
    const isUnknown = errorCode(cause) === "ERR_PARSE_ARGS_UNKNOWN_OPTION" && command.usage !== undefined;
    const hint = `See \`carryover ${name} --help\`.${isUnknown ? " Text that starts with a dash goes after `--`." : ""}`;
    throw usageError(`${errorMessage(cause).replace(/\.\s.*/s, "")}.`, hint);
  }
}

export function parseWholeNumber(option: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw usageError(`--${option} takes a whole number above 0, not "${value}".`);
}
