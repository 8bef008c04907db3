// A Qwen Code record has Claude Code's envelope around a message in the parts of the Gemini API.

import path from "node:path";
import { type JsonObject, valueAt } from "../../system/files.ts";
import { extractTypedText } from "../generated-text.ts";
import { sanitizeId } from "../host.ts";
import { markContinued } from "../injected-text.ts";
import { withPlans } from "../reading/facts.ts";
import { recordOrigin, recordRun } from "../reading/head.ts";
import { createLogReader, type LogState } from "../reading/log.ts";
import { recallFacts } from "../reading/note-facts.ts";
import { type RawTurn, type TurnContent, toTurns } from "../reading/turns.ts";
import { asObject, asObjects, asText, asTime, createTagRemover, extractTexts } from "../reading/values.ts";
import type { Transcript } from "../transcript.ts";
import { describeCall, describeResult } from "./tool-calls.ts";

interface State extends LogState {
  /** Hashes of the ids of the latest shell calls. */
  commands: number[];
}

const stripHookText = createTagRemover("qwen:user-prompt-submit-context");
const APPENDED_FILES = "--- Content from referenced files ---";
const SKIPPED = /"type":"system".{0,600}?"subtype":"(?:ui_telemetry|attribution_snapshot|chat_compression)"/;
/** Files that were read make up most of a transcript. */
const READ_RESULT = /"functionResponse":\{"id":"[^"]*","name":"(?:read_file|grep_search|glob)","response":\{"output"/;

function start(transcript: Transcript): State {
  const isSubagent = path.basename(path.join(transcript.path, "../..")) === "subagents";
  return { head: { sessionId: "", cwd: null, at: "", ...(isSubagent && { subagent: true }) }, commands: [] };
}

function updateHead(record: JsonObject, state: State): void {
  const { head } = state;
  head.sessionId ||= asText(record.sessionId);
  head.cwd ??= asText(record.cwd) || null;
  head.at ||= asTime(record.timestamp);
  if (asText(record.gitBranch)) head.branch = asText(record.gitBranch);
  const title = asText(valueAt(record.systemPayload, "customTitle"));
  if (title) head.title = title;
  // A release that records provenance takes a snapshot for `/rewind` at each prompt, except in a headless run.
  const isAttended = record.subtype === "file_history_snapshot";
  if (isAttended || record.provenance === "assistant_output") recordRun(state, { isAttended });
}

function isCopy({ forkedFrom }: JsonObject, { head }: State, transcript: Transcript): boolean {
  const id = asText(valueAt(forkedFrom, "sessionId"));
  // Either session may have been archived since.
  const folders = path.basename(path.dirname(transcript.path)) === "archive" ? [".", ".."] : [".", "archive"];
  return id !== "" && folders.some((dir) => recordOrigin(head, transcript, id, `${dir}/${sanitizeId(id)}.jsonl`));
}

function extractUserText({ subtype, provenance, systemPayload }: JsonObject, parts: JsonObject[]): string {
  // Notifications, schedules and goals also write under the user's role.
  if ((subtype && subtype !== "mid_turn_user_message") || (provenance ?? "real_user") !== "real_user") return "";
  const text = asText(valueAt(systemPayload, "displayText")) || stripHookText(extractTexts(parts).join("\n"));
  return extractTypedText(markContinued(text.split(APPENDED_FILES, 1)[0] ?? ""));
}

function parseContent(record: JsonObject, { commands }: State): TurnContent[] {
  const parts = asObjects(valueAt(record.message, "parts"));
  if (record.type === "user")
    return [{ role: "user", text: extractUserText(record, parts), facts: recallFacts(extractTexts(parts)) }];
  if (record.type === "assistant") {
    const facts = parts.flatMap(({ functionCall }) => describeCall(asObject(functionCall), commands));
    return [{ role: "assistant", text: withPlans([extractTexts(parts).join("")], facts), facts }];
  }
  if (record.type !== "tool_result") return [];
  const outcome = asObject(record.toolCallResult);
  const facts = parts.flatMap(({ functionResponse }) => describeResult(asObject(functionResponse), outcome, commands));
  const answers = asObjects(valueAt(outcome.resultDisplay, "answers")).map(
    ({ question, answer }): TurnContent => ({ role: "user", text: asText(answer), question: asText(question) }),
  );
  return [...answers, { role: "assistant", text: "", facts }];
}

function parse(record: JsonObject, state: State, transcript: Transcript): RawTurn[] {
  updateHead(record, state);
  if (isCopy(record, state, transcript)) return [];
  return toTurns(parseContent(record, state), asText(record.uuid), asTime(record.timestamp));
}

function skips(lineStart: string, line: Buffer): boolean {
  return SKIPPED.test(lineStart) || (READ_RESULT.test(lineStart) && !line.includes('},{"functionResponse"'));
}

export const reader = createLogReader({ start, skips, parse });
