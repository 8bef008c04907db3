import { valueAt } from "../../system/files.ts";
import { readFileLines } from "../../system/json-lines.ts";
import type { ForkPoint } from "../hooks.ts";
import { asObject, parseRecord } from "../reading/values.ts";

/** A fork's first record names the session that it continues, and how much of that session's transcript it keeps. */
export function readForkPoint(transcript: string): ForkPoint | undefined {
  const [first] = readFileLines(transcript);
  const header = asObject(valueAt(parseRecord(String(first?.bytes)), "payload"));
  const { thread_id: id = header.forked_from_id, end_byte_offset: end } = asObject(header.history_base);
  if (!id) return undefined;
  // A subagent's `session_id` is that of its main session, and it may be a fork of another subagent.
  const isMain = header.session_id === header.id || header.session_id === id || !header.session_id;
  return {
    conversation: isMain ? [id, undefined] : [header.session_id, id],
    bytes: typeof end === "number" ? end : Number.POSITIVE_INFINITY,
  };
}
