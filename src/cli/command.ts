import type { InternalMemory, MemoryOptions } from "../library/api.ts";
import { CarryoverError } from "../system/errors.ts";

export interface Option {
  help: string;
  /** The placeholder for the option's value, such as `PATH`. An option without one is a boolean flag. */
  value?: string;
  choices?: readonly string[];
  multiple?: true;
  short?: string;
}

export type Options = Record<string, Option>;

type Value<O> = O extends { choices: readonly (infer Choice)[] }
  ? Choice
  : O extends { value: string }
    ? string
    : boolean;
export type OptionValues<O extends Options> = {
  [Name in keyof O]?: O[Name] extends { multiple: true } ? Value<O[Name]>[] : Value<O[Name]>;
};

/** One run of a command. */
export interface Invocation<O extends Options = Options> {
  args: string[];
  options: OptionValues<O> & { json?: boolean; directory?: string };
  memory: InternalMemory;
  /** Shortens each path in a text, making it relative to the working folder or to `~`. */
  short(text: string): string;
}

export interface Command<O extends Options = Options, Result = unknown> {
  summary: string;
  /** The arguments, such as `NAME [MORE…]`. The parser reads from this how many are required and allowed. */
  usage?: string;
  /** More lines for `--help`. */
  details?: string | string[];
  options?: O;
  /** Turns the command's options into options for `openMemory`. By default, only `--agent` is passed on. */
  open?(options: NoInfer<OptionValues<O>>): MemoryOptions;
  run(call: Invocation<O>): Promise<Result>;
  /** Replaces `run` for the hook, which learns from its input which project to open. */
  runWithoutMemory?(call: Pick<Invocation<O>, "args" | "options">): Promise<void>;
  /** Formats the result for people. A command with this method also gets `--json`, which prints the raw result. */
  render?(result: Result, call: Invocation<O>): string;
  exitCode?(result: Result, call: Invocation<O>): number;
}

export const usageError = (message: string, hint?: string) => new CarryoverError("bad-input", message, { hint });

export const defineCommand = <const O extends Options, Result>(definition: Command<O, Result>): Command<O, Result> =>
  definition;
