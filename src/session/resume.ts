// Reads a transcript back, whether Claude Code wrote it or carryover did.
import fs from "node:fs";
import path from "node:path";
import { openTranscript } from "../hosts/reading/log.ts";
import { asObject, asObjects, asText, parseRecord } from "../hosts/reading/values.ts";
import { type JsonObject, MIB } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Entry, type Log, newLog } from "./log.ts";
import type { Block } from "./messages.ts";
import { relocator } from "./moved.ts";
import { conversationTo, type Node, readOutline } from "./outline.ts";
import { copyPath } from "./snapshot-text.ts";

/** Several times the text that the largest context window holds. */
const MAX_BYTES = 16 * MIB;
/** What even the shortest record takes in memory. */
const MIN_RECORD_BYTES = 1024;
/** Thinking and a provider's own tools are valid only beside the system text and tools that they were made with. */
const PORTABLE = ["text", "image", "document", "tool_use", "tool_result"];

export interface Resumed {
  log: Log;
  model?: string;
  agent?: string;
  /** How many of the oldest messages did not fit. */
  omitted: number;
}

const withoutCacheMark = ({ cache_control: _, ...block }: JsonObject): JsonObject => block;

/** A result stays as the tool gave it. Only Claude Code's references to its own tools are dropped. */
function withPortableResult(result: JsonObject, isOurs: boolean): JsonObject {
  if (typeof result.content === "string") return result;
  const isPortable = ({ type, text }: JsonObject) => isOurs || (type === "text" ? text : type !== "tool_reference");
  return { ...result, content: asObjects(result.content).filter(isPortable).map(withoutCacheMark) };
}

function portable(content: unknown, isOurs: boolean): string | Block[] {
  if (typeof content === "string") return content;
  return asObjects(content)
    .filter(({ type, text }) => (type === "text" ? asText(text) : PORTABLE.includes(asText(type))))
    .map(withoutCacheMark)
    .map((block) => (block.type === "tool_result" ? withPortableResult(block, isOurs) : block)) as unknown as Block[];
}

function entryOf(record: JsonObject): Entry[] {
  const { uuid, parentUuid, timestamp, isMeta, isCompactSummary, carryover } = record;
  const { content, model } = asObject(record.message);
  if (model === "<synthetic>" || record.isApiErrorMessage) return [];
  // A prompt that was typed while the agent worked is stored only as an attachment.
  const recorded = content ?? asObject(record.attachment).prompt;
  const message = { content: portable(recorded, record.entrypoint === "carryover") };
  const type = record.type === "assistant" ? "assistant" : "user";
  return [{ type, uuid, parentUuid, timestamp, message, isMeta, isCompactSummary, carryover } as Entry];
}

function readRecord(fd: number, { start, end }: Node): JsonObject {
  const bytes = Buffer.allocUnsafe(end - start);
  return parseRecord(bytes.toString("utf8", 0, fs.readSync(fd, bytes, 0, bytes.length, start))) ?? {};
}

export function readLog(workspace: Workspace, file: string, stored: boolean): Resumed {
  const fd = openTranscript(file);
  try {
    const { leaf, model, agent, cwds, prompts, snapshots } = readOutline(fd);
    const nodes = conversationTo(leaf);
    let room = MAX_BYTES;
    const omitted =
      nodes.findLastIndex(({ start, end }) => {
        room -= Math.max(end - start, MIN_RECORD_BYTES);
        return room < 0;
      }) + 1;
    const relocate = relocator(workspace, file, [...cwds]);
    const entries = nodes.slice(omitted).flatMap((node) => {
      const record = readRecord(fd, node);
      const marks = asObject(record.carryover);
      if (typeof marks.touched === "string") marks.touched = relocate(marks.touched, asText(record.cwd), "");
      return entryOf(record);
    });
    const notice = { content: "(The start of this conversation is left out for its length.)" };
    if (omitted > 0)
      entries.unshift({ type: "user", uuid: "", parentUuid: null, timestamp: "", isMeta: true, message: notice });
    const sessionId = path.parse(file).name;
    const log: Log = {
      ...newLog(workspace, false, sessionId),
      path: stored ? file : null,
      entries,
      leaf: leaf?.uuid ?? null,
      prompts,
      snapshots: snapshots.map(({ name, cwd, root, follows: _, ...taken }) => ({
        ...taken,
        path: relocate(taken.path, cwd, root),
        ...(name && { copy: copyPath(workspace, sessionId, name) }),
      })),
    };
    return { log, model, agent, omitted };
  } finally {
    fs.closeSync(fd);
  }
}
