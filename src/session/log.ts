// A session is a log that only grows, written as one of Claude Code's transcripts.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { appendLines } from "../system/append.ts";
import type { JsonObject } from "../system/files.ts";
import { projectFolder } from "../workspace/auto-memory.ts";
import { requireHome } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Block, blocksOf, type Message, type RecordedBlock, wellFormed } from "./messages.ts";

/** A record that holds a message. */
export interface Entry {
  type: Message["role"];
  uuid: string;
  parentUuid: string | null;
  timestamp: string;
  message: { content: string | Block[] };
  /** Under the user's role, but not the user's words. */
  isMeta?: boolean;
  isCompactSummary?: boolean;
  carryover?: {
    /** What a message of ours brought into context, so that a resumed session does not bring it again. */
    recalled?: string[];
    touched?: string;
    /** The `original` of each block. They are kept outside the message, which Claude Code sends as it is. */
    originals?: unknown[];
  };
}

/** A file's mode and the digest of its text. The mode is missing where there is no file, or where it is not known. */
export interface FileState {
  digest: string;
  mode?: number;
}

/** One change to a file during the turn of `prompt`, with the text from before it. */
export interface Snapshot {
  prompt: string;
  path: string;
  /** The text: a whole copy on disk, or the digests of its chunks. With neither, the file did not exist. */
  copy?: string;
  chunks?: string[];
  /** Missing in Claude Code's snapshots. */
  before?: FileState;
  /** Missing until the session has seen what a tool of the caller's did. */
  after?: FileState;
  /** It stands for Claude Code's report of an edit. Its digests are of the text with LF line ends. */
  isReport?: true;
  /** The symlink through which the file was named, relative to the file's folder, and what it held. */
  link?: { path: string; target: string };
  /** The topmost folder that did not exist yet, relative to the file's folder. */
  newFolder?: string;
  /** The modes of the folders above the file, nearest first, as far as they lie inside the checkout. */
  folderModes?: (number | null)[];
}

export interface Log {
  sessionId: string;
  /** Null if the session is kept in memory alone. */
  path: string | null;
  /** What each record says of where it comes from. */
  stamp: JsonObject;
  /** The conversation since its last summary, without what was rewound. */
  entries: Entry[];
  /** The record that the next one follows. */
  leaf: string | null;
  /** Each message under the user's role in order, rewound ones too, since their edits may still stand. */
  prompts: string[];
  snapshots: Snapshot[];
  /** The chunks of the snapshots by digest, where the session is kept in memory. */
  chunks: Map<string, Buffer>;
  /** The files that the caller's tools may change during this turn. */
  watched: Set<string>;
  /** Records that wait for the first message, so that a session in which nothing is said leaves no file. */
  waiting: JsonObject[];
}

const emptyLog = (sessionId: string, path: string | null, stamp: JsonObject): Log => ({
  sessionId,
  path,
  stamp,
  entries: [],
  leaf: null,
  prompts: [],
  snapshots: [],
  chunks: new Map(),
  watched: new Set(),
  waiting: [],
});

export function newLog(workspace: Workspace, stored: boolean, sessionId: string = randomUUID()): Log {
  const { cwd } = workspace;
  const file = stored ? path.join(projectFolder(workspace, cwd), `${sessionId}.jsonl`) : null;
  return emptyLog(sessionId, file, {
    isSidechain: false,
    userType: "external",
    entrypoint: "carryover",
    cwd,
    sessionId,
  });
}

/** The log of a subagent, which lies under its parent's. It starts from `entries` without storing them again. */
export function childLog(parent: Log, entries: Entry[]): Log {
  const agentId = `a${randomUUID().replaceAll("-", "").slice(0, 16)}`;
  const folder =
    parent.path && (parent.stamp.agentId ? path.dirname(parent.path) : parent.path.replace(/\.jsonl$/, "/subagents"));
  const file = folder && path.join(folder, `agent-${agentId}.jsonl`);
  return {
    ...emptyLog(parent.sessionId, file, { ...parent.stamp, isSidechain: true, agentId }),
    entries: [...entries],
  };
}

/** Stores records that are no part of the conversation. */
export function store(log: Log, records: object[]): void {
  if (!log.path) return;
  requireHome(log.path);
  appendLines(log.path, [...log.waiting, ...records]);
  log.waiting = [];
}

/** Adds records to the conversation, each after the one before. If they cannot be stored, the log stays as it was. */
export function append(log: Log, ...drafts: JsonObject[]): void {
  let { leaf } = log;
  const records = drafts.map((draft) => {
    const parentUuid = leaf;
    leaf = randomUUID();
    return { parentUuid, ...draft, uuid: leaf, timestamp: new Date().toISOString(), ...log.stamp } as Entry;
  });
  store(log, records);
  log.leaf = leaf;
  log.entries.push(...records.filter((record) => record.message));
  log.prompts.push(...records.flatMap((record) => (record.type === "user" ? record.uuid : [])));
}

export function userRecord(given: string | RecordedBlock[], marks: Partial<Entry> = {}): JsonObject {
  const originals = typeof given === "string" ? [] : given.map(({ original }) => original);
  const content = typeof given === "string" ? given : given.map(({ original: _, ...block }) => block);
  const kept = originals.some(Boolean) && { carryover: { ...marks.carryover, originals } };
  return { type: "user", message: { role: "user", content }, ...marks, ...kept };
}

/** The messages as they were recorded, which an API may not accept. */
export const recordedMessages = ({ entries }: Log, withOriginals = false): Message[] =>
  entries.map(({ type, message, carryover }) => ({
    role: type,
    content: blocksOf(message.content).map((block, i) => {
      const original = withOriginals && carryover?.originals?.[i];
      return original ? { ...block, original } : block;
    }),
  }));

export const messagesOf = (log: Log, withOriginals = false): Message[] =>
  wellFormed(recordedMessages(log, withOriginals));
