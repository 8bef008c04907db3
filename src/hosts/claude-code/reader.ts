import fs from "node:fs";
import path from "node:path";
import type { JsonObject } from "../../system/files.ts";
import { createLogReader, type LogState, type RecordPosition } from "../reading/log.ts";
import { commandActions, editActions, failureActions, type RawTurn } from "../reading/turns.ts";
import { asObject, asObjects, asText, asTime, extractTexts, hashText, rememberIfNew } from "../reading/values.ts";
import type { Transcript, TranscriptReader } from "../transcript.ts";
import { type QueueState, trackQueuedAttachment, trackQueueOperation } from "./queued-prompts.ts";
import {
  extractRefusalText,
  extractUserCommands,
  extractUserText,
  isGeneratedPrompt,
  stripContextTags,
} from "./user-text.ts";

interface State extends LogState, QueueState {
  /** Hashes of the latest shell calls' ids. Only the failures of these calls are kept. */
  commands: number[];
  /** Hashes of the latest messages' ids, since some releases write messages again after a compaction. */
  messages: number[];
  /** Set once the user has named the session. That title outranks later generated ones. */
  named?: true;
  /** Set for a subagent that only warms a cache. */
  warmup?: true;
}

type Content = Pick<RawTurn, "role" | "text" | "actions" | "refusal">;

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
const RECORD_KIND =
  /"type":"(tool_result|thinking|text|tool_use|progress|file-history-snapshot|api-request|queued_command)|"attachment":\{"type":"(?!queued_command)/;
const ERROR_RESULT = Buffer.from('is_error":true');
const LATER_TEXT = Buffer.from('},{"type":"text"');
const LATER_CALL = Buffer.from('},{"type":"tool_use"');

/** Whether a line can be skipped without parsing its JSON, because it contains nothing that is kept. */
function skips(lineStart: string, line: Buffer): boolean {
  const found = RECORD_KIND.exec(lineStart);
  if (!found || found[1] === "text" || found[1] === "tool_use" || found[1] === "queued_command") return false;
  if (found[1] === "tool_result") return !line.includes(ERROR_RESULT) && !line.includes(LATER_TEXT);
  return found[1] !== "thinking" || !(line.includes(LATER_TEXT) || line.includes(LATER_CALL));
}

function parseAssistantMessage({ content, model }: JsonObject, state: State): Content[] {
  if (model === "<synthetic>") return [];
  const texts = extractTexts(content);
  const actions = asObjects(content).flatMap(({ type, id, name, input }) => {
    const { command, plan, file_path, notebook_path } = asObject(input);
    if (type !== "tool_use") return [];
    if (name === "ExitPlanMode" || name === "exit_plan_mode") texts.push(asText(plan));
    if (EDIT_TOOLS.includes(asText(name))) return editActions(file_path ?? notebook_path);
    const commands = name === "Bash" || name === "PowerShell" ? commandActions(command) : [];
    if (commands.length > 0) rememberIfNew(state.commands, asText(id));
    return commands;
  });
  return [{ role: "assistant", text: texts.join("\n"), actions }];
}

function parseUserMessage(content: unknown, state: State): Content[] {
  const refusals: string[] = [];
  const actions = extractUserCommands(content);
  for (const result of asObjects(content).filter((block) => block.is_error)) {
    const output = stripContextTags(extractTexts(result.content).join("\n"));
    if (/^(?:The user doesn't want|Permission |\[Request interrupted)/.test(output))
      refusals.push(extractRefusalText(output));
    else if (state.commands.includes(hashText(asText(result.tool_use_id)))) {
      actions.push(...failureActions(output.replace(/^Exit code \d+\n/, "")));
    }
  }
  return [
    { role: "user", text: refusals.join("\n").trim(), refusal: true },
    { role: "user", text: extractUserText(content) },
    { role: "assistant", text: "", actions },
  ];
}

function parseContent(record: JsonObject, state: State, position: RecordPosition): Content[] {
  const [message, attachment] = [asObject(record.message), asObject(record.attachment)];
  if (record.type === "assistant") return record.isApiErrorMessage ? [] : parseAssistantMessage(message, state);
  if (record.type === "user") return isGeneratedPrompt(record) ? [] : parseUserMessage(message.content, state);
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

/** A resumed or forked session may begin with another's records. They are skipped unless the original is gone. */
function isCopy(record: JsonObject, { head }: State, transcript: Transcript): boolean {
  const origin = asText(asObject(record.forkedFrom).sessionId ?? record.sessionId);
  if (origin === head.sessionId || !UUID.test(origin)) return false;
  const original = path.join(path.dirname(transcript.path), `${origin}.jsonl`);
  if (original === transcript.path || !fs.existsSync(original)) return false;
  if (!head.origins?.includes(origin)) head.origins = [...(head.origins ?? []), origin];
  return true;
}

function parse(record: JsonObject, state: State, transcript: Transcript, position: RecordPosition): RawTurn[] {
  updateHead(record, state);
  if (state.head.subagent && asObject(record.message).content === "Warmup") state.warmup = true;
  const contents = parseContent(record, state, position).filter(({ text, actions }) => text || actions?.length);
  if (contents.length === 0 || state.warmup || isCopy(record, state, transcript)) return [];
  const uuid = asText(record.uuid);
  if (uuid && !rememberIfNew(state.messages, uuid, 64)) return [];
  const shared = { at: asTime(record.timestamp), ...(record.isSidechain === true && { subagent: true as const }) };
  return contents.map((content, index) => ({ uuid: index === 0 ? uuid : "", ...content, ...shared }));
}

function start(transcript: Transcript): State {
  const { name } = path.parse(transcript.path);
  const head = { sessionId: UUID.test(name) ? name : "", cwd: null, at: "" };
  return { head: name.startsWith("agent-") ? { ...head, subagent: true } : head, commands: [], messages: [] };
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
