import { createContext, runInContext } from "node:vm";
import { CarryoverError, codeOf } from "../system/errors.ts";

const PATIENCE_MS = 1000;
const MAX_PLAIN_WILDCARDS = 3;

/**
 * The glob libraries that match as Claude Code does backtrack, so a repository's pattern could take for ever. Where one
 * of `globs` is that intricate, `match` gets a time limit, and past it refuses from then on.
 */
export function bounded<T>(globs: string[], match: (name: string) => T): (name: string) => T {
  const intricate = globs.find(
    (glob) => glob.split(/\*+/).length - 1 > MAX_PLAIN_WILDCARDS || /[+*@!?]\(|\)[+*]/.test(glob),
  );
  if (!intricate) return match;
  const context = createContext({ match });
  let refusal: CarryoverError | undefined;
  return (name) => {
    if (refusal) throw refusal;
    try {
      return runInContext(`match(${JSON.stringify(name)})`, context, { timeout: PATIENCE_MS });
    } catch (error) {
      if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      refusal = new CarryoverError("bad-input", `The pattern ${intricate} takes too long to match.`, {
        hint: "Write it with fewer wildcards.",
      });
      throw refusal;
    }
  };
}
