// Reads a transcript from Claude Code or carryover back into a session log.
import fs from "node:fs";
import path from "node:path";
import { asObject, asObjects, asText, parseRecord } from "../../hosts/reading/values.ts";
import { type JsonObject, MIB } from "../../system/files.ts";
import { openForReading } from "../../system/json-lines.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { copyPath } from "../rewind/snapshot-storage.ts";
import { type LogMessage, newLog, type SessionLog } from "./log.ts";
import type { Block } from "./messages.ts";
import { createPathMapper } from "./moved-project.ts";
import { conversationTo, type RecordNode, scanTranscript } from "./scan-transcript.ts";

/** The most transcript data to load when resuming. It is several times what fits in the largest context window. */
const MAX_BYTES = 16 * MIB;
/** Even the shortest record takes about this much memory. */
const MIN_RECORD_BYTES = 1024;
/** The blocks to keep. Thinking and server tools are valid only with the original system prompt and tools. */
const PORTABLE_BLOCK_TYPES = ["text", "image", "document", "tool_use", "tool_result"];

export interface ResumedSession {
  log: SessionLog;
  model?: string;
  agent?: string;
  /** How many of the oldest messages did not fit. */
  omitted: number;
}

const withoutCacheControl = ({ cache_control: _, ...block }: JsonObject): JsonObject => block;

/** Keeps a result as the tool returned it, except for Claude Code's empty texts and references to its own tools. */
function withPortableResult(result: JsonObject, byCarryover: boolean): JsonObject {
  if (typeof result.content === "string") return result;
  const isPortable = ({ type, text }: JsonObject) => (type === "text" ? text : type !== "tool_reference");
  const blocks = asObjects(result.content).map(withoutCacheControl);
  return { ...result, content: byCarryover ? blocks : blocks.filter(isPortable) };
}

function portableContent(content: unknown, byCarryover: boolean): string | Block[] {
  if (typeof content === "string") return content;
  return asObjects(content)
    .filter(({ type, text }) => (type === "text" ? asText(text) : PORTABLE_BLOCK_TYPES.includes(asText(type))))
    .map(withoutCacheControl)
    .map((block) =>
      block.type === "tool_result" ? withPortableResult(block, byCarryover) : block,
    ) as unknown as Block[];
}

function parseMessage(record: JsonObject): LogMessage[] {
  const { uuid, parentUuid, timestamp, isMeta, isCompactSummary, carryover } = record;
  const { content, model } = asObject(record.message);
  if (model === "<synthetic>" || record.isApiErrorMessage) return [];
  // A prompt that was typed while the agent worked is stored only as an attachment.
  const recorded = content ?? asObject(record.attachment).prompt;
  const message = { content: portableContent(recorded, record.entrypoint === "carryover") };
  const type = record.type === "assistant" ? "assistant" : "user";
  return [{ type, uuid, parentUuid, timestamp, message, isMeta, isCompactSummary, carryover } as LogMessage];
}

function readRecord(fd: number, { start, end }: RecordNode): JsonObject {
  const bytes = Buffer.allocUnsafe(end - start);
  return parseRecord(bytes.toString("utf8", 0, fs.readSync(fd, bytes, 0, bytes.length, start))) ?? {};
}

export function readSessionLog(workspace: Workspace, file: string, keepsTranscript: boolean): ResumedSession {
  const fd = openForReading(file);
  try {
    const { leaf, model, agent, cwds, promptIds, snapshots } = scanTranscript(fd);
    const nodes = conversationTo(leaf);
    let bytesLeft = MAX_BYTES;
    const lastOmitted = nodes.findLastIndex(({ start, end }) => {
      bytesLeft -= Math.max(end - start, MIN_RECORD_BYTES);
      return bytesLeft < 0;
    });
    const omitted = lastOmitted + 1;
    const relocate = createPathMapper(workspace, file, [...cwds]);
    const messages = nodes.slice(omitted).flatMap((node) => {
      const record = readRecord(fd, node);
      const origin = asObject(record.carryover);
      if (typeof origin.touched === "string") origin.touched = relocate(origin.touched, asText(record.cwd), "");
      return parseMessage(record);
    });
    const notice = { content: "(The start of this conversation is left out because it is too long.)" };
    if (omitted > 0)
      messages.unshift({ type: "user", uuid: "", parentUuid: null, timestamp: "", isMeta: true, message: notice });
    const sessionId = path.parse(file).name;
    const log: SessionLog = {
      ...newLog(workspace, false, sessionId),
      path: keepsTranscript ? file : null,
      messages,
      lastId: leaf?.uuid ?? null,
      promptIds,
      snapshots: snapshots.map(({ name, cwd, root, follows: _, ...snapshot }) => ({
        ...snapshot,
        path: relocate(snapshot.path, cwd, root),
        ...(name && { copy: copyPath(workspace, sessionId, name) }),
      })),
    };
    return { log, model, agent, omitted };
  } finally {
    fs.closeSync(fd);
  }
}
