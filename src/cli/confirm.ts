import { isTerminal, printError, sanitizeForTerminal } from "../terminal/output.ts";
import { type OptionValues, usageError } from "./command.ts";

/** The options of every command that deletes or rewrites in bulk. */
export const CONFIRM_OPTIONS = {
  "dry-run": { help: "Show the plan without changing anything" },
  yes: { short: "y", help: "Do not ask for confirmation" },
} as const;

export const canAsk = (): boolean => isTerminal("stdin") && isTerminal("stderr");

/** Shows `plan` and asks, unless `--yes` was given. Returns false on a dry run, and throws if the answer is no. */
export async function confirmPlan(
  options: OptionValues<typeof CONFIRM_OPTIONS>,
  plan: string,
  question: string,
  hint = "Add --yes to go ahead.",
): Promise<boolean> {
  if (options["dry-run"]) return false;
  if (options.yes) return true;
  printError(plan);
  if (!canAsk()) throw usageError("Nothing was changed: there is no terminal to ask for confirmation.", hint);
  const { confirm } = await import("@clack/prompts");
  if ((await confirm({ message: question, initialValue: false, output: process.stderr })) === true) return true;
  throw usageError("Nothing was changed.");
}

/** Asks the user to pick one of `choices`. If they cancel, it throws an error with the message `cancelled`. */
export async function askToChoose<T>(
  message: string,
  choices: { value: T; label: string }[],
  cancelled: string,
): Promise<T> {
  const { select } = await import("@clack/prompts");
  const options = choices.map(({ label }, value) => ({ value, label: sanitizeForTerminal(label) }));
  const answer = await select({ message, options, output: process.stderr });
  const chosen = typeof answer === "number" ? choices[answer] : undefined;
  if (!chosen) throw usageError(cancelled);
  return chosen.value;
}
