import type { SkipCause } from "../instructions/skip-reasons.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Context } from "./context.ts";

export type Cause =
  | SkipCause
  | "loaded"
  | "untrusted"
  | "pattern-not-matched"
  | "not-touched"
  | "comment"
  | "front-matter"
  | "past-limit"
  | "in-index"
  | "in-further-index"
  | "not-in-index"
  | "out-of-reach"
  | "not-instructions";

/** Why one file, or one line of it, does or does not reach the agent. */
export interface Explanation {
  path: string;
  line?: number;
  /** The line's text. */
  text?: string;
  /** `on-demand` is for a note, which the agent can find and open but is not given. */
  reaches: "start" | "touch" | "on-demand" | "never";
  cause: Cause;
  reason: string;
  fix?: string;
}

export type Verdict = Omit<Explanation, "path">;

export interface WhyInput {
  workspace: Workspace;
  context: Context;
  notes: NoteFolder;
  touched: string[];
  /** The notes that no link leads to, once that was needed. */
  unlinkedNotes?: string[];
}

const GUIDANCE =
  "Memory is guidance, and a model may still stray from it. Only a hook or a permission rule blocks an action.";
const UNTRUSTED =
  "It lies where the repository points, outside itself, so carryover gives it to no other agent until you run `carryover trust`.";

export function explainLoaded({ path, when, scope, reason, untrusted, truncated, notUtf8 }: LoadedFile): Explanation {
  const facts = [
    `It loads in the ${scope} scope: ${reason}.`,
    truncated && "Its end is past the limit, and is cut off.",
    untrusted && UNTRUSTED,
    notUtf8 && "It is not UTF-8 text, so Claude Code gets it garbled and carryover gives it to no other agent.",
  ];
  return { path, reaches: when, cause: "loaded", reason: facts.filter(Boolean).join(" "), fix: GUIDANCE };
}

export function explainWaiting({ path, reason, patterns }: LoadedFile, touched: string[]): Explanation {
  const missed = touched.length > 0 ? `, which ${touched.join(" or ")} is not` : "";
  return {
    path,
    reaches: "touch",
    cause: patterns ? "pattern-not-matched" : "not-touched",
    reason: `It waits until the agent touches ${reason}${missed}.`,
    fix: patterns
      ? "Its patterns work as in .gitignore. Try a file with --touch PATH, or remove `paths` so that it always loads."
      : "To have it from the start, start the agent in that folder or import it.",
  };
}

export function explainSkipped({ path, cause, reason, fix, importedBy }: SkippedFile): Explanation {
  const from = importedBy ? ` See ${importedBy.path}:${importedBy.line}.` : "";
  return { path, reaches: "never", cause, reason: reason + from, ...(fix && { fix }) };
}

/** For an agent. It is said whatever the words are, since a match would give the text away too. */
export const explainWithheld = (path: string, reaches: Explanation["reaches"]): Explanation => ({
  path,
  reaches,
  cause: "untrusted",
  reason: "Its text is withheld and was not searched: the repository points at it, outside itself, and is not trusted.",
  fix: "The user can run `carryover trust`, or ask again in a terminal of their own.",
});

export const explainPastLimit = (line: number): Verdict => ({
  reaches: "never",
  cause: "past-limit",
  reason: `The index is cut off from line ${line} on: only 200 lines and 25,000 characters load.`,
  fix: "`carryover doctor --fix` moves entries to further pages that the index links to.",
});
