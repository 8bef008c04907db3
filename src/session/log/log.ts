// A session is an append-only log, stored as a transcript in Claude Code's format.
import { randomUUID } from "node:crypto";
import path from "node:path";
import type { JsonObject } from "../../system/files.ts";
import { appendJsonLines } from "../../system/private-files.ts";
import { claudeProjectDir } from "../../workspace/auto-memory.ts";
import { requireHome } from "../../workspace/machine-paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Block, type Message, matchResults, normalizeMessages, type RecordedBlock, toBlocks } from "./messages.ts";

/** A transcript record that contains a message. */
export interface LogMessage {
  type: Message["role"];
  uuid: string;
  parentUuid: string | null;
  timestamp: string;
  message: { content: string | Block[] };
  /** The message has the user's role, but the user did not write it. */
  isMeta?: boolean;
  isCompactSummary?: boolean;
  carryover?: {
    /** The notes or the touched file that caused this message, so that a resumed session does not add them again. */
    recalled?: string[];
    touched?: string;
    /** Each block in another SDK's format. They are not in `message`, because Claude Code sends that unchanged. */
    originals?: unknown[];
  };
}

/** The hash of a file's text, and its mode if the file exists and the mode is known. */
export interface FileState {
  digest: string;
  mode?: number;
}

/** One change to a file while the agent worked on `prompt`, with the text from before the change. */
export interface Snapshot {
  prompt: string;
  path: string;
  /** The earlier text: the path of a full copy, or the hashes of its chunks. With neither, the file did not exist. */
  copy?: string;
  chunks?: string[];
  /** Missing in Claude Code's snapshots. */
  before?: FileState;
  /** Missing until the session has seen what the caller's tool did to the file. */
  after?: FileState;
  /** The snapshot was made from the result of an edit in Claude Code. It hashes the text with LF line ends. */
  isEditReport?: true;
  /** The symlink that the tool used to name the file. `path` is relative to the file's folder. */
  link?: { path: string; target: string };
  /** The topmost folder that did not exist yet, relative to the file's folder. */
  newFolder?: string;
  /** The modes of the file's parent folders inside the checkout, nearest first. */
  folderModes?: (number | null)[];
}

export interface SessionLog {
  sessionId: string;
  /** The transcript file, or null if the session is kept only in memory. */
  path: string | null;
  /** The fields that are added to every record, such as the session id and the working folder. */
  commonFields: JsonObject;
  /** The conversation since the last summary, without the messages that were rewound. */
  messages: LogMessage[];
  /** The id of the last record, which becomes the parent of the next one. */
  lastId: string | null;
  /** The ids of all user messages in order. Rewound ones are included, since their edits may still be on disk. */
  promptIds: string[];
  snapshots: Snapshot[];
  /** The snapshots' chunks by hash, for a session that is kept only in memory. */
  chunks: Map<string, Buffer>;
  /** The files that the caller's tools may change during this turn. */
  watchedFiles: Set<string>;
  /** Records to write together with the first message, so that an empty session leaves no file. */
  pending: JsonObject[];
}

const emptyLog = (sessionId: string, path: string | null, commonFields: JsonObject): SessionLog => ({
  sessionId,
  path,
  commonFields,
  messages: [],
  lastId: null,
  promptIds: [],
  snapshots: [],
  chunks: new Map(),
  watchedFiles: new Set(),
  pending: [],
});

export function newLog(workspace: Workspace, stored: boolean, sessionId: string = randomUUID()): SessionLog {
  const { cwd } = workspace;
  const file = stored ? path.join(claudeProjectDir(workspace, cwd), `${sessionId}.jsonl`) : null;
  const commonFields = { isSidechain: false, userType: "external", entrypoint: "carryover", cwd, sessionId };
  return emptyLog(sessionId, file, commonFields);
}

/** A subagent's transcript is in a folder under its parent's transcript. */
export function newSubagentLog({ sessionId, path: parent, commonFields }: SessionLog): SessionLog {
  const agentId = `a${randomUUID().replaceAll("-", "").slice(0, 16)}`;
  const folder = parent && (commonFields.agentId ? path.dirname(parent) : parent.replace(/\.jsonl$/, "/subagents"));
  const file = folder && path.join(folder, `agent-${agentId}.jsonl`);
  return emptyLog(sessionId, file, { ...commonFields, isSidechain: true, agentId });
}

/** Writes records to the transcript without adding them to the conversation. */
export function writeRecords(log: SessionLog, records: object[]): void {
  if (!log.path) return;
  requireHome(log.path);
  appendJsonLines(log.path, [...log.pending, ...records]);
  log.pending = [];
}

/** Adds records to the conversation, each as the child of the last. If the write fails, the log is unchanged. */
export function appendRecords(log: SessionLog, ...newRecords: JsonObject[]): void {
  let { lastId } = log;
  const records = newRecords.map((fields) => {
    const parentUuid = lastId;
    lastId = randomUUID();
    const timestamp = new Date().toISOString();
    return { parentUuid, ...fields, uuid: lastId, timestamp, ...log.commonFields } as LogMessage;
  });
  writeRecords(log, records);
  log.lastId = lastId;
  log.messages.push(...records.filter((record) => record.message));
  log.promptIds.push(...records.flatMap((record) => (record.type === "user" ? record.uuid : [])));
}

export function userRecord(blocks: string | RecordedBlock[], extra: Partial<LogMessage> = {}): JsonObject {
  const originals = typeof blocks === "string" ? [] : blocks.map(({ original }) => original);
  const content = typeof blocks === "string" ? blocks : blocks.map(({ original: _, ...block }) => block);
  const kept = originals.some(Boolean) && { carryover: { ...extra.carryover, originals } };
  return { type: "user", message: { role: "user", content }, ...extra, ...kept };
}

/** Returns the messages exactly as recorded. An API may reject them. */
const recordedMessages = ({ messages }: SessionLog, withOriginals = false): Message[] =>
  messages.map(({ type, message, carryover }) => ({
    role: type,
    content: toBlocks(message.content).map((block, i) => {
      const original = withOriginals && carryover?.originals?.[i];
      return original ? { ...block, original } : block;
    }),
  }));

export const messagesToSend = (log: SessionLog, withOriginals = false): Message[] =>
  normalizeMessages(recordedMessages(log, withOriginals));

export const unansweredCalls = (log: SessionLog) =>
  [...matchResults(recordedMessages(log))].flatMap(([call, result]) => (result ? [] : call));
