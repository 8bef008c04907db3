import path from "node:path";
import { type JsonObject, valueAt } from "../../system/files.ts";
import { extractTypedText } from "../generated-text.ts";
import { markContinued } from "../injected-text.ts";
import { planFacts } from "../reading/facts.ts";
import { recordRun } from "../reading/head.ts";
import { createLogReader, type LogState, type RecordPosition } from "../reading/log.ts";
import { recallFacts } from "../reading/note-facts.ts";
import { type RawTurn, type TurnContent, toTurns } from "../reading/turns.ts";
import { asObject, asObjects, asText, asTime, hashText } from "../reading/values.ts";
import type { Transcript } from "../transcript.ts";
import { readDetails, sessionFolder } from "./session-folder.ts";
import { finishCall, type PendingCalls, startCall } from "./tool-calls.ts";

interface State extends LogState {
  pending: PendingCalls;
  /** A hash of how the first prompt begins. Until a session has a title, Copilot CLI names it after that prompt. */
  opening?: number;
}

const SKIPPED =
  /^\{"type":"(?:hook\.|skill\.|permission\.requested|session\.(?:usage|binary)|assistant\.(?:turn|reas))/;
const TRUSTED_FOLDER = /^Folder (.+) has been added to trusted folders/;
const hashOpening = (text: string): number => hashText(text.replace(/\s/g, "").slice(0, 20));

const start = (transcript: Transcript): State => ({
  head: { sessionId: path.basename(sessionFolder(transcript)), cwd: null, at: "" },
  pending: [],
});

function updateTitle(state: State, transcript: Transcript): void {
  const { name, summary, user_named } = readDetails(transcript);
  const title = asText(name ?? summary);
  if (title && (user_named === true || hashOpening(title) !== state.opening)) state.head.title = title;
}

function updateHead({ type, timestamp }: JsonObject, data: JsonObject, state: State, transcript: Transcript): void {
  const { head } = state;
  const place = type === "session.context_changed" ? data : asObject(data.context);
  head.at ||= asTime(timestamp);
  // Earlier releases record the folder only beside the transcript.
  head.cwd ??= asText(place.cwd) || (type === "user.message" && asText(readDetails(transcript).cwd)) || null;
  // The earliest record it nowhere, but say when the user has agreed to trust it.
  if (data.infoType === "folder_trust") head.cwd ??= TRUSTED_FOLDER.exec(asText(data.message))?.[1] ?? null;
  // The branch at the start is outranked by that of a later commit, and any later record of it is up to date.
  if (asText(place.branch)) head[type === "session.start" ? "firstBranch" : "branch"] = asText(place.branch);
  if (type === "user.message") state.opening ??= hashOpening(asText(data.content));
  const isAnswer = type === "assistant.message" && asObjects(data.toolRequests).length === 0;
  if (isAnswer || type === "user.message" || type === "session.shutdown") updateTitle(state, transcript);
  if (type !== "system.message" || data.role !== "system") return;
  // Only the system prompt tells a `copilot -p` run from a conversation.
  recordRun(state, { isAttended: !asText(data.content).slice(0, 300).includes("non-interactive") });
}

function parseResponse({ message, question, content, answer, feedback, planContent }: JsonObject): TurnContent[] {
  const values = [answer, ...Object.values(asObject(content))].flat();
  const text = values.filter((value) => ["string", "number", "boolean"].includes(typeof value)).join(", ");
  return [
    { role: "assistant", text: asText(planContent), facts: planFacts(planContent) },
    { role: "user", text, question: asText(message ?? question) },
    { role: "user", text: asText(feedback), refusal: true },
  ];
}

function parseContent(record: JsonObject, data: JsonObject, { pending }: State, transcript: Transcript): TurnContent[] {
  switch (record.type) {
    case "user.message": {
      // `content` is what was typed. A message with a source comes from a skill, a schedule or another agent.
      const isTyped = (data.source ?? "user") === "user" && !data.isAutopilotContinuation;
      const text = extractTypedText(markContinued(asText(data.content)));
      const facts = recallFacts([asText(data.transformedContent)]);
      return isTyped || record.agentId ? [{ role: "user", text, facts }] : [];
    }
    case "assistant.message":
      return [{ role: "assistant", text: asText(data.content) }];
    case "session.task_complete":
      return [{ role: "assistant", text: asText(data.summary) }];
    case "tool.user_requested":
    case "tool.execution_start":
      return [{ role: "assistant", text: "", facts: startCall(data, pending, transcript) }];
    case "tool.execution_complete":
      return [{ role: "assistant", text: "", facts: finishCall(data, pending, transcript) }];
    case "permission.completed":
      return [{ role: "user", text: asText(valueAt(data.result, "feedback")), refusal: true }];
    case "human_response.recorded":
      return data.actor === "host_automation" ? [] : parseResponse(asObject(data.response));
    default:
      return [];
  }
}

function parse(record: JsonObject, state: State, transcript: Transcript, { offset }: RecordPosition): RawTurn[] {
  const data = asObject(record.data);
  const isSubagent = Boolean(record.agentId ?? data.parentToolCallId);
  if (!isSubagent) updateHead(record, data, state, transcript);
  const id = asText(record.id) || `${state.head.sessionId}:${offset}`;
  const contents = parseContent(record, data, state, transcript).filter(({ text, facts }) => text || facts?.length);
  const turns = toTurns(contents, id, asTime(record.timestamp));
  return isSubagent ? turns.map((turn) => ({ ...turn, subagent: true })) : turns;
}

/** Most of a transcript is the output of tools that succeeded. */
function skips(lineStart: string, line: Buffer, { pending }: State): boolean {
  const id = /^\{"type":"tool\.execution_complete","data":\{"toolCallId":"([^"\\]*)"/.exec(lineStart)?.[1];
  if (id === undefined) return SKIPPED.test(lineStart);
  return !pending.some(([other]) => other === id) && !line.includes('"success":false');
}

export const reader = createLogReader({ start, skips, parse });
