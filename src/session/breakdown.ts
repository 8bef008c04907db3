import { mayHandOver } from "../context/prompt.ts";
import type { LoadedFile } from "../instructions/types.ts";
import { estimateTokens } from "../markdown/tokens.ts";
import { recalledIn } from "./bring.ts";
import { toolsOf } from "./calls.ts";
import type { Entry } from "./log.ts";
import type { State } from "./state.ts";
import { definitionOf } from "./tool.ts";

/** What is in a session's context now. */
export interface Breakdown {
  /** The start-up files, the index, and what touches brought in. */
  files: LoadedFile[];
  /** The paths of the notes that were recalled. */
  recalled: string[];
  /** The paths of the notes that were saved since the session was started or resumed. */
  saved: string[];
  /** Estimates, which do not overlap. `guidance` has the agent's prompt too. */
  tokens: Record<"guidance" | "instructions" | "index" | "tools" | "touched" | "recalled" | "conversation", number>;
}

const sum = (numbers: number[]): number => numbers.reduce((total, n) => total + n, 0);
const jsonTokens = (value: unknown): number => estimateTokens(JSON.stringify(value));

export function breakdownOf(state: State): Breakdown {
  const { log, briefing } = state;
  const touched = briefing.instructions.files().filter((file) => file.when === "touch" && mayHandOver(file));
  const ofFiles = (isIndex: boolean): number =>
    sum(briefing.files.map((file) => ((file.scope === "auto") === isIndex ? file.tokens : 0)));
  const ofEntries = (isCounted: (marks: Entry["carryover"]) => unknown): number =>
    sum(log.entries.filter((entry) => isCounted(entry.carryover)).map(({ message }) => jsonTokens(message.content)));
  return {
    files: [...briefing.files, ...touched],
    recalled: recalledIn(log),
    saved: [...state.saved],
    tokens: {
      guidance: Math.max(0, estimateTokens(briefing.system) - ofFiles(false) - ofFiles(true)),
      instructions: ofFiles(false),
      index: ofFiles(true),
      tools: sum(toolsOf(state).map((tool) => jsonTokens(definitionOf(tool)))),
      touched: ofEntries((marks) => marks?.touched),
      recalled: ofEntries((marks) => marks?.recalled),
      conversation: ofEntries((marks) => !marks?.touched && !marks?.recalled),
    },
  };
}
