import { typedText } from "../hosts/claude-code/typed.ts";
import type { Entry, Log } from "./log.ts";

/** A prompt, as a moment to go back to. */
export interface Checkpoint {
  id: string;
  at: string;
  text: string;
  /** The files that were changed from then on. */
  files: string[];
}

const isPrompt = ({ type, isMeta, isCompactSummary, message }: Entry): boolean =>
  type === "user" && !isMeta && !isCompactSummary && typedText(message.content) !== "";

export const promptsOf = (log: Log): Entry[] => log.entries.filter(isPrompt);

/** The id of the prompt whose turn it is. */
export const currentPrompt = (log: Log): string => log.entries.findLast(isPrompt)?.uuid ?? log.prompts.at(-1) ?? "";

export function checkpointsOf(log: Log): Checkpoint[] {
  const order = new Map(log.prompts.map((id, i) => [id, i]));
  const lastChanges = [...new Map(log.snapshots.map(({ path, prompt }) => [path, order.get(prompt) ?? -1]))];
  return promptsOf(log).map(({ uuid, timestamp, message }) => ({
    id: uuid,
    at: timestamp,
    text: typedText(message.content),
    files: lastChanges.flatMap(([path, last]) => (last >= (order.get(uuid) ?? Infinity) ? path : [])),
  }));
}
