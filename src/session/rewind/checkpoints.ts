import { extractUserText } from "../../hosts/claude-code/user-text.ts";
import type { LogMessage, SessionLog } from "../log/log.ts";

/** A prompt that the session can be rewound to. */
export interface Checkpoint {
  id: string;
  at: string;
  text: string;
  /** The files that were changed since this prompt. */
  files: string[];
}

const isPrompt = ({ type, isMeta, isCompactSummary, message }: LogMessage): boolean =>
  type === "user" && !isMeta && !isCompactSummary && extractUserText(message.content) !== "";

export const listPrompts = (log: SessionLog): LogMessage[] => log.messages.filter(isPrompt);

/** Returns the id of the prompt that the agent is working on. */
export const currentPromptId = (log: SessionLog): string =>
  log.messages.findLast(isPrompt)?.uuid ?? log.promptIds.at(-1) ?? "";

export function listCheckpoints(log: SessionLog): Checkpoint[] {
  const order = new Map(log.promptIds.map((id, i) => [id, i]));
  const lastChanges = [...new Map(log.snapshots.map(({ path, prompt }) => [path, order.get(prompt) ?? -1]))];
  return listPrompts(log).map(({ uuid, timestamp, message }) => ({
    id: uuid,
    at: timestamp,
    text: extractUserText(message.content),
    files: lastChanges.flatMap(([path, last]) => (last >= (order.get(uuid) ?? Infinity) ? path : [])),
  }));
}
