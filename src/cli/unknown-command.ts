import { similarity } from "../text/similarity.ts";
import { usageError } from "./command.ts";
import { COMMAND_NAMES } from "./command-list.ts";

const MIN_SHARED_LETTERS = 0.8;

/** A slip of the fingers keeps a word's first letter, most of its other letters, and roughly its length. */
function findIntended(typed: string): string | undefined {
  const rate = (name: string): number => similarity(new Set(name), new Set(typed));
  return COMMAND_NAMES.filter((name) => name[0] === typed[0] && Math.abs(name.length - typed.length) <= 1)
    .sort((a, b) => rate(b) - rate(a))
    .find((name) => rate(name) >= MIN_SHARED_LETTERS);
}

export function unknownCommandError(typed: string): Error {
  const intended = findIntended(typed.toLowerCase());
  const hint = intended ? `Did you mean \`carryover ${intended}\`?` : "See `carryover --help --all`.";
  return usageError(`There is no command "${typed}".`, hint);
}
