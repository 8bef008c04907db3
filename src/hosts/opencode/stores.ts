// OpenCode keeps sessions, messages and parts as rows of a database or, in older releases, as JSON files.
// Each store returns them in the shape that OpenCode 1 uses.
import path from "node:path";
import { CarryoverError } from "../../system/errors.ts";
import { type JsonObject, listFolder, readText, statIfExists } from "../../system/files.ts";
import type { SqlValue } from "../../system/sqlite.ts";
import { sanitizeId } from "../host.ts";
import { queryRows } from "../reading/database.ts";
import { asObject, asObjects, extractTexts, parseRecord } from "../reading/values.ts";
import { findLayouts } from "./layouts.ts";

export interface Message {
  info: JsonObject;
  parts: JsonObject[];
}

export interface SessionStorage {
  /** Returns the session's `directory`, `title`, `parentID`, `created`, `permission` and, for a fork, `forkedFrom`. */
  session(id: string): JsonObject | undefined;
  /** Lists the messages in order. A `stamp` is a version, which changes whenever the message's parts do. */
  messages(sessionId: string): { id: string; stamp: string; created?: number; load(): Message }[];
}

const MESSAGES = `SELECT id, id || ':' || parts AS stamp FROM message
  JOIN (SELECT message_id, count(*) || ':' || total(time_updated) AS parts FROM part WHERE session_id = ?1 GROUP BY 1)
  ON id = message_id WHERE session_id = ?1 ORDER BY time_created, id`;
// The query leaves out images, reasoning, the text of files and other tools' output, so that they are never loaded.
const PARTS = `SELECT CASE data ->> 'tool' WHEN 'read' THEN json_remove(
    json_set(data, '$.state.output', substr(data ->> '$.state.output', 1, 1000)), '$.state.attachments', '$.state.metadata'
  ) ELSE data END AS data FROM part WHERE message_id = ? AND CASE WHEN json_valid(data) THEN
  data ->> 'type' = 'text' OR data ->> '$.state.status' = 'error' OR data ->> 'tool' IN
  ('bash', 'shell', 'edit', 'multiedit', 'write', 'patch', 'apply_patch', 'read', 'todowrite', 'question',
  'carryover_read') END ORDER BY id`;
const V2_MESSAGES = `SELECT id, id || ':' || time_updated AS stamp, time_created AS created, type FROM session_message
  WHERE session_id = ? AND type IN ('user', 'assistant') ORDER BY seq`;
const V2_IS_READABLE = "SELECT 1 FROM session_message WHERE session_id = ? AND json_valid(data) LIMIT 1";

/** OpenCode 2 stores a message together with its parts. */
function convertV2Message(role: string, data: JsonObject): Message {
  const parts = asObjects(data.content).map((part) => {
    const state = asObject(part.state);
    const [output, error] = [extractTexts(state.content).join("\n"), asObject(state.error).message];
    return part.type === "tool" ? { tool: part.name, callID: part.id, state: { ...state, output, error } } : part;
  });
  return { info: { ...data, role }, parts: role === "user" ? [{ type: "text", text: data.text }] : parts };
}

export function openDatabaseStorage(file: string): SessionStorage {
  const rows = <Row>(sql: string, ...params: SqlValue[]): Row[] => queryRows<Row>(file, sql, ...params);
  const records = (sql: string, id: string): JsonObject[] =>
    rows<{ data: unknown }>(sql, id).map(({ data }) => parseRecord(String(data)) ?? {});
  const { sessionTables, messageTables } = findLayouts(rows);

  /** A session that is in both layouts was last used by the release that updated it last. */
  function session(id: string): JsonObject | undefined {
    const found = sessionTables.flatMap((table) =>
      rows<JsonObject>(`SELECT *, ${Number(table === "session_v2")} AS isV2 FROM ${table} WHERE id = ?`, id),
    );
    const [row] = found.sort((a, b) => Number(b.time_updated) - Number(a.time_updated));
    return row && { ...row, parentID: row.parent_id, created: row.time_created, forkedFrom: row.fork_session_id };
  }

  function loadV1Message(id: string): Message {
    const parts = records(PARTS, id);
    const [info = {}] = parts.length > 0 ? records("SELECT data FROM message WHERE id = ?", id) : [];
    return { info, parts };
  }

  function listV2Messages(sessionId: string): ReturnType<SessionStorage["messages"]> {
    const found = rows<{ id: string; stamp: string; created: number; type: string }>(V2_MESSAGES, sessionId);
    if (found.length > 0 && rows(V2_IS_READABLE, sessionId).length === 0)
      throw new CarryoverError("unreadable", `Cannot read ${file}: its messages are not JSON.`);
    const loadData = (id: string) => records("SELECT data FROM session_message WHERE id = ?", id)[0] ?? {};
    return found.map((row) => ({ ...row, load: () => convertV2Message(row.type, loadData(row.id)) }));
  }

  function messages(sessionId: string): ReturnType<SessionStorage["messages"]> {
    if (session(sessionId)?.isV2) return listV2Messages(sessionId);
    const found = messageTables.includes("message") ? rows<{ id: string; stamp: string }>(MESSAGES, sessionId) : [];
    // The previews of OpenCode 2 kept their sessions in the old table.
    if (found.length === 0 && messageTables.includes("session_message")) return listV2Messages(sessionId);
    return found.map((row) => ({ ...row, load: () => loadV1Message(row.id) }));
  }

  return { session, messages };
}

/** `sessionFile` is `storage/session/<project>/<id>.json`. */
export function openFileStorage(sessionFile: string): SessionStorage {
  const folder = (kind: string, id: string): string => path.join(sessionFile, "../../..", kind, sanitizeId(id));
  const listJsonFiles = (dir: string): string[] =>
    listFolder(dir).flatMap(({ name }) => (name.endsWith(".json") ? path.join(dir, name) : []));
  const record = (file: string): JsonObject | undefined => parseRecord(readText(file) ?? "");
  return {
    session(id) {
      const session = record(path.join(sessionFile, "..", `${sanitizeId(id)}.json`));
      return session && { ...session, created: asObject(session.time).created };
    },
    messages: (sessionId) =>
      listJsonFiles(folder("message", sessionId)).map((file) => {
        const id = path.parse(file).name;
        const parts = listJsonFiles(folder("part", id));
        const load = () => ({ info: record(file) ?? {}, parts: parts.map((part) => record(part) ?? {}) });
        return { id, stamp: id + parts.map((part) => statIfExists(part)?.size), load };
      }),
  };
}
