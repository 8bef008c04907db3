import path from "node:path";
import { type JsonObject, listFolder, valueAt } from "../../system/files.ts";
import { DAY } from "../../system/format.ts";
import { createLogReader, type LogState } from "../reading/log.ts";
import type { RawTurn } from "../reading/turns.ts";
import { asObject, asText, asTime, extractTexts, hashText } from "../reading/values.ts";
import type { Transcript } from "../transcript.ts";
import { extractActions } from "./actions.ts";

interface State extends LogState {
  /** Hashes of the latest tool calls and failures. */
  calls: number[];
  /** The hash of the last message, and the kinds of record that have contained it so far. */
  last?: { hash: number; kinds: string[] };
  /** The thread's own id, if the thread begins with a copy of another. */
  fork?: string;
  copying?: boolean; // The current records belong to that copy, so they are skipped.
}

const IGNORED =
  /^[^{]*\{[^{]*"type":"(?:compacted|turn_context|world_state|token_usage_record|\w+","payload":\{"type":"(?:reasoning|agent_reasoning|token_count|custom_tool_call_output|patch_apply_end|mcp_tool_call_end|ghost_snapshot))"/;
const SUCCEEDED = /"output":"(?:Exit code: 0|[^"]*?\\nProcess exited with code 0)\\n/;
const GENERATED =
  /^(?:<(?:environment_context|user_instructions|user_shell_command|user_action|subagent_notification|hook_prompt|turn_aborted|skill)[ >]|# AGENTS\.md instructions|The following is the Codex agent history)/;
const CWD_IN_TEXT = /(?:<cwd>|Current working directory: )([^<\n]+)/;
const IDE_REQUEST = /^## My request(?: for Codex)?:\s/m;
/** A version 7 UUID begins with the time at which it was made. */
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;

function extractUserText(text: string): string {
  if (GENERATED.test(text.trimStart())) return "";
  const request = /^\s*# /.test(text) && IDE_REQUEST.exec(text);
  return request ? text.slice(request.index + request[0].length) : text;
}

/** A thread's file is in the folder of its local date, which is within a day of the time in its id. */
function threadExists(id: string, transcriptPath: string): boolean {
  const createdMs = Number.parseInt(id.replace("-", "").slice(0, 12), 16);
  const days = [-DAY, 0, DAY].map((shift) =>
    asTime(createdMs + shift)
      .slice(0, 10)
      .split("-"),
  );
  return days.some((day) =>
    listFolder(path.join(transcriptPath, "../../../..", ...day)).some(({ name }) => name.endsWith(`${id}.jsonl`)),
  );
}

function applyMetadata(meta: JsonObject, state: State, transcript: Transcript): void {
  const { head } = state;
  const [id, origin] = [asText(meta.id), asText(meta.forked_from_id)];
  const subagent = valueAt(meta, "source", "subagent");
  const parent = asText(meta.parent_thread_id ?? valueAt(subagent, "thread_spawn", "parent_thread_id"));
  if (parent || subagent || meta.thread_source === "subagent") head.subagent = true;
  const root = meta.session_id === id ? "" : asText(meta.session_id);
  head.sessionId = (head.subagent && (root || parent)) || id;
  head.cwd = asText(meta.cwd) || null;
  if (UUID_V7.test(id) && (head.subagent || (UUID_V7.test(origin) && threadExists(origin, transcript.path))))
    state.fork = id;
}

/** Only event records separate the user's words from added context, but the first releases wrote no events. */
function parseMessage(item: JsonObject, isOldFormat: boolean): Pick<RawTurn, "role" | "text"> | undefined {
  const texts = extractTexts(item.message ?? item.content ?? item.text);
  const role = item.type === "message" ? item.role : undefined;
  if (role === "assistant" || ["agent_message", "AgentMessage", "Plan"].includes(asText(item.type))) {
    return { role: "assistant", text: texts.join("\n") };
  }
  if (!(item.type === "user_message" || item.type === "UserMessage" || (isOldFormat && role === "user")))
    return undefined;
  return { role: "user", text: texts.map(extractUserText).filter(Boolean).join("\n") };
}

/** One message appears in several kinds of record. The same text in the same kind again is a new message. */
function isRepeat(text: string, kind: string, state: State): boolean {
  const hash = hashText(text.trim());
  const earlierKinds = state.last?.hash === hash && !state.last.kinds.includes(kind) ? state.last.kinds : [];
  state.last = { hash, kinds: [...earlierKinds, kind] };
  return earlierKinds.length > 0;
}

function parse(record: JsonObject, state: State, transcript: Transcript): RawTurn[] {
  const { head } = state;
  const isOldFormat = record.payload === undefined;
  const payload = isOldFormat ? record : asObject(record.payload);
  const item = payload.type === "item_completed" ? asObject(payload.item) : payload;
  const at = asTime(record.timestamp);
  head.at ||= at;
  if (!head.sessionId && (record.type ?? "session_meta") === "session_meta") applyMetadata(payload, state, transcript);
  head.cwd ??= asText(payload.cwd) || (CWD_IN_TEXT.exec(extractTexts(item.content).join("\n"))?.[1] ?? null);
  if (item.type === "thread_name_updated") head.title = asText(item.thread_name);
  const turn = asText(payload.turn_id);
  if (state.fork && UUID_V7.test(turn)) state.copying = turn.slice(0, 13) < state.fork.slice(0, 13);
  if (state.copying) return [];

  const message = parseMessage(item, isOldFormat);
  if (message?.text) return isRepeat(message.text, asText(item.type), state) ? [] : [{ uuid: "", ...message, at }];
  const actions = extractActions(item, state.calls);
  return actions.length > 0 ? [{ uuid: "", role: "assistant", text: "", actions, at }] : [];
}

export const reader = createLogReader<State>({
  start: () => ({ head: { sessionId: "", cwd: null, at: "" }, calls: [] }),
  skips: (opening) => IGNORED.test(opening) || SUCCEEDED.test(opening),
  parse,
});
