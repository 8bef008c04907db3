// A session is a log that only grows, written as one of Claude Code's transcripts.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { appendLines } from "../system/append.ts";
import type { JsonObject } from "../system/files.ts";
import { projectFolder } from "../workspace/auto-memory.ts";
import { requireHome } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Block, blocksOf, type Message, wellFormed } from "./messages.ts";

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
  /** What a message of ours brought into context, so that a resumed session does not bring it again. */
  carryover?: { recalled?: string[]; touched?: string };
}

/** A file as it was during the turn of `prompt`, before it changed. */
export interface Snapshot {
  prompt: string;
  path: string;
  /** Where the copy lies, or the text itself if nothing is stored. With neither, the file did not exist. */
  copy?: string;
  text?: string;
  /** Digests of the file on either side of the change, if the session made that itself. */
  digests?: { before: string; after: string };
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
  /** Records that wait for the first message, so that a session in which nothing is said leaves no file. */
  waiting: JsonObject[];
}

export function newLog(workspace: Workspace, stored: boolean, sessionId: string = randomUUID()): Log {
  const { cwd } = workspace;
  return {
    sessionId,
    path: stored ? path.join(projectFolder(workspace, cwd), `${sessionId}.jsonl`) : null,
    stamp: { isSidechain: false, userType: "external", entrypoint: "carryover", cwd, sessionId },
    entries: [],
    leaf: null,
    prompts: [],
    snapshots: [],
    waiting: [],
  };
}

/** The log of a subagent, which lies under its parent's. It starts from `entries` without storing them again. */
export function childLog(parent: Log, entries: Entry[]): Log {
  const agentId = `a${randomUUID().replaceAll("-", "").slice(0, 16)}`;
  const folder =
    parent.path && (parent.stamp.agentId ? path.dirname(parent.path) : parent.path.replace(/\.jsonl$/, "/subagents"));
  return {
    sessionId: parent.sessionId,
    path: folder && path.join(folder, `agent-${agentId}.jsonl`),
    stamp: { ...parent.stamp, isSidechain: true, agentId },
    entries: [...entries],
    leaf: null,
    prompts: [],
    snapshots: [],
    waiting: [],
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

export const userRecord = (content: string | Block[], marks: Partial<Entry> = {}): JsonObject => ({
  type: "user",
  message: { role: "user", content },
  ...marks,
});

export const messagesOf = ({ entries }: Log): Message[] =>
  wellFormed(entries.map(({ type, message }) => ({ role: type, content: blocksOf(message.content) })));
