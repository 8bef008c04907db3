// Replaces the conversation with a summary, and reloads the start-up files.
import { estimateTokens } from "../../markdown/tokens.ts";
import { CarryoverError, errorMessage } from "../../system/errors.ts";
import { runLoadHooks } from "../guards/run-hooks.ts";
import { appendRecords, messagesToSend, type SessionLog, userRecord } from "../log/log.ts";
import { type Message, normalizeMessages, textBlock } from "../log/messages.ts";
import type { SessionState } from "../state.ts";
import { loadStartupContext } from "./startup.ts";

/** Asks a model for a summary. `messages` is the conversation, and ends with the request for one. */
export type Summariser = (request: { messages: Message[]; focus: string | undefined }) => Promise<string> | string;

const REQUEST = [
  "This conversation is about to be replaced by a summary, which you write now. Call no tool.",
  "Keep what is needed to go on: what the user wants, their corrections and constraints in their own words, what was",
  "decided and why, the files that matter, what is done and what is left. Leave out the instruction files and the",
  "index of notes, since they are loaded again.",
].join(" ");

async function requestSummary(log: SessionLog, summarise: Summariser, focus?: string): Promise<string> {
  if (log.messages.length === 0) throw new CarryoverError("bad-input", "There is nothing to compact yet.");
  const hint = "The conversation is unchanged.";
  const request = textBlock(focus ? `${REQUEST}\n\nAbove all, keep this: ${focus}` : REQUEST);
  const messages = normalizeMessages([...messagesToSend(log), { role: "user", content: [request] }]);
  const { lastId } = log;
  let summary: unknown;
  try {
    summary = await summarise({ messages, focus });
  } catch (cause) {
    throw new CarryoverError("external", `The summary failed. ${errorMessage(cause)}`, { hint, cause });
  }
  if (log.lastId !== lastId)
    throw new CarryoverError("conflict", "The conversation changed during the summary.", { hint });
  if (typeof summary === "string" && summary.trim()) return summary.trim();
  throw new CarryoverError("external", "The summary came back empty.", { hint });
}

export async function compact(state: SessionState, summarise: Summariser, focus?: string): Promise<string> {
  const { log } = state;
  // Both steps that can fail come first, so that a failure leaves the session unchanged.
  const startup = await loadStartupContext(state);
  const summary = await requestSummary(log, summarise, focus);
  const compactMetadata = { trigger: "manual", preTokens: estimateTokens(JSON.stringify(messagesToSend(log))) };
  const boundary = { type: "system", subtype: "compact_boundary", level: "info", content: "Conversation compacted" };
  appendRecords(
    log,
    { ...boundary, parentUuid: null, logicalParentUuid: log.lastId, compactMetadata },
    userRecord(`This summary replaces the conversation so far:\n\n${summary}`, { isCompactSummary: true }),
  );
  log.messages = log.messages.slice(-1);
  state.startup = startup;
  await runLoadHooks(state, startup.files, "compact");
  return summary;
}
