import fs from "node:fs";
import path from "node:path";
import type { JsonObject } from "../../system/files.ts";
import { withPlans } from "../reading/facts.ts";
import { recordOrigin, recordRun } from "../reading/head.ts";
import { createLogReader, type LogState, type RecordPosition } from "../reading/log.ts";
import { recallFacts } from "../reading/note-facts.ts";
import type { RawTurn, TurnContent } from "../reading/turns.ts";
import { asObject, asText, asTime, extractTexts, hashText, rememberIfNew } from "../reading/values.ts";
import type { Fact, Transcript, TranscriptReader } from "../transcript.ts";
import { type QueueState, trackQueuedAttachment, trackQueueOperation } from "./queued-prompts.ts";
import { extractCallFacts, extractResults, type ToolState } from "./tools.ts";
import { extractUserCommands, extractUserText, isGeneratedPrompt } from "./user-text.ts";

interface State extends LogState, QueueState, ToolState {
  /** Hashes of the latest messages' ids, since some releases write messages again after a compaction. */
  messages: number[];
  /** Set once the user has named the session. That title outranks later generated ones. */
  named?: true;
  /** Set for a subagent that only warms a cache. */
  warmup?: true;
}

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const SCRIPT_ENTRY_POINTS = ["sdk-cli", "claude-code-github-action"];
const RECORD_KIND =
  /"type":"(tool_result|thinking|text|tool_use|progress|file-history-snapshot|api-request|queued_command)|"attachment":\{"type":"(?!queued_command|hook_additional_context)/;
const ERROR_RESULT = Buffer.from('is_error":true');
const LATER_TEXT = Buffer.from('},{"type":"text"');
const LATER_CALL = Buffer.from('},{"type":"tool_use"');

/** Whether a line can be skipped without parsing its JSON, because it contains nothing that is kept. */
function skips(lineStart: string, line: Buffer, { awaited }: State): boolean {
  const found = RECORD_KIND.exec(lineStart);
  if (!found || found[1] === "text" || found[1] === "tool_use" || found[1] === "queued_command") return false;
  if (found[1] === "tool_result") {
    const isWanted = awaited.length > 0 || lineStart.includes("answer");
    return !isWanted && !line.includes(ERROR_RESULT) && !line.includes(LATER_TEXT);
  }
  return found[1] !== "thinking" || !(line.includes(LATER_TEXT) || line.includes(LATER_CALL));
}

function parseAssistantMessage({ content, model }: JsonObject, state: State): TurnContent[] {
  if (model === "<synthetic>") return [];
  const facts = extractCallFacts(content, state);
  return [{ role: "assistant", text: withPlans(extractTexts(content), facts), facts }];
}

function parseUserMessage(content: unknown, state: State, toolUseResult?: unknown): TurnContent[] {
  const { replies, facts } = extractResults(content, toolUseResult, state);
  return [
    ...replies.map((reply) => ({ role: "user" as const, ...reply })),
    { role: "user", text: extractUserText(content) },
    { role: "assistant", text: "", actions: extractUserCommands(content), facts },
  ];
}

/** A session of carryover's own library lists the notes that it `recalled` in a field of the record. */
function extractRecalled({ type, content }: JsonObject, { recalled }: JsonObject): Fact[] {
  if (type === "hook_additional_context") return recallFacts(extractTexts(content));
  return extractTexts(recalled).map((file) => ({ kind: "recall", path: file }));
}

function parseContent(record: JsonObject, state: State, position: RecordPosition): TurnContent[] {
  const [message, attachment] = [asObject(record.message), asObject(record.attachment)];
  if (record.type === "assistant") return record.isApiErrorMessage ? [] : parseAssistantMessage(message, state);
  const facts = extractRecalled(attachment, asObject(record.carryover));
  if (facts.length > 0) return [{ role: "assistant", text: "", facts }];
  if (record.type === "user")
    return isGeneratedPrompt(record) ? [] : parseUserMessage(message.content, state, record.toolUseResult);
  if (record.type === "queue-operation") return parseUserMessage(trackQueueOperation(record, state, position), state);
  const isQueued = attachment.type === "queued_command" && trackQueuedAttachment(record, state);
  return isQueued && !isGeneratedPrompt(attachment) ? parseUserMessage(attachment.prompt, state) : [];
}

function updateHead(record: JsonObject, state: State): void {
  const { head } = state;
  head.sessionId ||= asText(record.sessionId);
  head.cwd ??= asText(record.cwd) || null;
  head.at ||= asTime(record.timestamp);
  // A summary names its last message, which is often in another session.
  const summary = state.messages.includes(hashText(asText(record.leafUuid))) ? record.summary : "";
  const title = asText(record.customTitle) || (!state.named && asText(record.aiTitle ?? summary));
  if (title) head.title = title;
  if (record.customTitle) state.named = true;
}

function updateTraits({ gitBranch, entrypoint }: JsonObject, state: State): void {
  // Claude Code writes `HEAD` when no branch is checked out, and outside git.
  if (asText(gitBranch) && gitBranch !== "HEAD") state.head.branch = asText(gitBranch);
  if (entrypoint) recordRun(state, { isAttended: !SCRIPT_ENTRY_POINTS.includes(asText(entrypoint)) });
}

/** A resumed or forked session may begin with another's records. They are skipped unless the original is gone. */
function isCopy(record: JsonObject, { head }: State, transcript: Transcript): boolean {
  const origin = asText(asObject(record.forkedFrom).sessionId ?? record.sessionId);
  return origin !== head.sessionId && UUID.test(origin) && recordOrigin(head, transcript, origin, `${origin}.jsonl`);
}

function parse(record: JsonObject, state: State, transcript: Transcript, position: RecordPosition): RawTurn[] {
  updateHead(record, state);
  if (record.type === "agent-setting") state.agent = asText(record.agentSetting);
  if (state.head.subagent && asObject(record.message).content === "Warmup") state.warmup = true;
  const contents = parseContent(record, state, position).filter(
    ({ text, actions, facts }) => text || actions?.length || facts?.length,
  );
  if (contents.length === 0 || state.warmup || isCopy(record, state, transcript)) return [];
  const uuid = asText(record.uuid);
  if (uuid && !rememberIfNew(state.messages, uuid, 128)) return [];
  if (record.isSidechain !== true || state.head.subagent) updateTraits(record, state);
  const shared = { at: asTime(record.timestamp), ...(record.isSidechain === true && { subagent: true as const }) };
  return contents.map((content, index) => ({ uuid: index === 0 ? uuid : "", ...content, ...shared }));
}

function start(transcript: Transcript): State {
  const { name } = path.parse(transcript.path);
  const head = { sessionId: UUID.test(name) ? name : "", cwd: null, at: "" };
  return {
    head: name.startsWith("agent-") ? { ...head, subagent: true } : head,
    commands: [],
    awaited: [],
    messages: [],
  };
}

const log = createLogReader({ start, skips, parse });

/** A subagent may work in another folder, such as a worktree, but it belongs to its parent's project. */
async function findParentCwd(transcript: Transcript): Promise<{ cwd: string } | undefined> {
  const parentEnd = transcript.path.lastIndexOf(`${path.sep}subagents${path.sep}`);
  const parent = `${transcript.path.slice(0, parentEnd)}.jsonl`;
  const cwd = parentEnd > 0 && fs.existsSync(parent) && (await log.head({ ...transcript, path: parent })).cwd;
  return cwd ? { cwd } : undefined;
}

export const reader: TranscriptReader = {
  head: async (transcript) => ({ ...(await log.head(transcript)), ...(await findParentCwd(transcript)) }),
  async *read(transcript, cursor) {
    const inherited = await findParentCwd(transcript);
    for await (const batch of log.read(transcript, cursor)) yield { ...batch, head: { ...batch.head, ...inherited } };
  },
};
