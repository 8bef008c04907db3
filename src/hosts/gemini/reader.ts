import path from "node:path";
import { CarryoverError } from "../../system/errors.ts";
import { type JsonObject, readText } from "../../system/files.ts";
import { createLogReader, fillHeadDefaults, type LogState } from "../reading/log.ts";
import { readSnapshot, type StoredMessage } from "../reading/snapshot.ts";
import { cleanHead, type RawTurn } from "../reading/turns.ts";
import { asObject, asObjects, asText, asTime, extractTexts, parseRecord, rememberIfNew } from "../reading/values.ts";
import type { SessionHead, Transcript, TranscriptReader } from "../transcript.ts";
import { extractTurns } from "./messages.ts";
import { findFolderByHash, readProjectRoot } from "./working-folder.ts";

interface State extends LogState {
  /** Hashes of the latest messages and tool calls that were read, so that a repeated one is skipped. */
  told: number[];
  /** The time of a compaction's summary. Copies of the kept turns follow it, until the originals are removed. */
  compactedAt?: number | undefined;
}

const MAX_SEEN = 2000;
const COPY_WINDOW_MS = 2000;

function start(transcript: Transcript): State {
  const head: SessionHead = { sessionId: "", cwd: readProjectRoot(transcript), at: "" };
  const folder = path.basename(path.dirname(transcript.path));
  return { head: folder === "chats" ? head : { ...head, sessionId: folder, subagent: true }, told: [] };
}

function applyHeader(header: JsonObject, head: SessionHead, transcript: Transcript): void {
  head.sessionId ||= asText(header.sessionId);
  head.at ||= asTime(header.startTime);
  if (header.kind === "subagent") head.subagent = true;
  if (asText(header.summary)) head.title = asText(header.summary);
  if (head.cwd || !header.projectHash) return;
  const calls = asObjects(header.messages).flatMap((message) => asObjects(message.toolCalls));
  const paths = calls.map(({ args }) => asText(asObject(args).file_path ?? asObject(args).absolute_path));
  head.cwd = findFolderByHash(asText(header.projectHash), transcript, paths);
}

const isSummary = ({ type, content }: JsonObject): boolean =>
  type === "user" && extractTexts(content).some((text) => /^<state_snapshot>/m.test(text));

function parse(record: JsonObject, state: State, transcript: Transcript): RawTurn[] {
  const header = record.$set ? asObject(record.$set) : record;
  if (!record.type) applyHeader(header, state.head, transcript);
  const isNew = (key: string): boolean => rememberIfNew(state.told, key, MAX_SEEN);
  const rawTurns = (record.type ? [record] : asObjects(header.messages)).flatMap((message) => {
    const time = Date.parse(asTime(message.timestamp)) || 0;
    if (isSummary(message) && (!record.type || isNew(asText(message.id)))) state.compactedAt = time;
    // Extract even a copied turn, so that its hash is stored: a copy may be written again too.
    const found = extractTurns(message, isNew);
    return state.compactedAt !== undefined && time < state.compactedAt + COPY_WINDOW_MS ? [] : found;
  });
  if (asObject(record.$patch).removeIds || header.messages) state.compactedAt = undefined;
  return rawTurns;
}

const log = createLogReader({
  start,
  skips: (opening) => /^\{"\$set":\{"lastUpdated":"[^"]*"\}\}|^[^[]*"content":\[\{"functionResponse"/.test(opening),
  parse,
});

/** Older releases store a session as one JSON document, which they rewrite for each message. */
function readDocument(transcript: Transcript): { head: SessionHead; messages: StoredMessage[] } {
  const text = readText(transcript.path);
  if (text === undefined) throw new CarryoverError("not-found", `${transcript.path} no longer exists.`);
  const document = parseRecord(text);
  if (!document) throw new CarryoverError("unreadable", `${transcript.path} is not valid JSON.`);
  const { head } = start(transcript);
  applyHeader(document, head, transcript);
  const messages = asObjects(document.messages).map((message, index) => {
    const rawTurns = extractTurns(message, () => true).map((turn) => ({
      ...turn,
      uuid: turn.uuid || `${head.sessionId}:${index}`,
    }));
    return { stamp: JSON.stringify(rawTurns), load: () => rawTurns };
  });
  return { head: fillHeadDefaults(head, transcript), messages };
}

const isDocument = (transcript: Transcript): boolean => transcript.path.endsWith(".json");

export const reader: TranscriptReader = {
  head: (transcript) => (isDocument(transcript) ? cleanHead(readDocument(transcript).head) : log.head(transcript)),
  read(transcript, cursor) {
    if (!isDocument(transcript)) return log.read(transcript, cursor);
    const { head, messages } = readDocument(transcript);
    return readSnapshot(head, messages, cursor);
  },
};
