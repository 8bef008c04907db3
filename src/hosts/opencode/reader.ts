import path from "node:path";
import { CarryoverError } from "../../system/errors.ts";
import type { JsonObject } from "../../system/files.ts";
import { fillHeadDefaults } from "../reading/log.ts";
import { readSnapshot } from "../reading/snapshot.ts";
import { cleanHead } from "../reading/turns.ts";
import { asObjects, asText, asTime, parseRecord } from "../reading/values.ts";
import type { SessionHead, Transcript, TranscriptReader } from "../transcript.ts";
import { extractTurns, isQuotedPrompt } from "./messages.ts";
import { openDatabaseStorage, openFileStorage } from "./stores.ts";

const MAX_NESTING = 16;
const UNTITLED = /^(?:New|Child) session - \d{4}-/;

/** OpenCode 1's `run` forbids its session to ask questions, since nobody could answer. */
function forbidsQuestions({ permission }: JsonObject): boolean {
  const rules = typeof permission === "string" ? parseRecord(`{"rules":${permission}}`)?.rules : permission;
  return asObjects(rules).some((rule) => rule.permission === "question" && rule.action === "deny");
}

function openSession(transcript: Transcript) {
  const isFile = transcript.key === transcript.path;
  const id = isFile ? path.parse(transcript.path).name : transcript.key.slice(transcript.path.length + 1);
  const store = (isFile ? openFileStorage : openDatabaseStorage)(transcript.path);
  const session = store.session(id);
  if (!session)
    throw new CarryoverError("not-found", `${transcript.path} contains no session ${id}.`, {
      plain: { message: `${transcript.path} no longer contains this session.` },
    });
  let [sessionId, root] = [id, session];
  for (let depth = 0; asText(root.parentID) && depth < MAX_NESTING; depth++) {
    sessionId = asText(root.parentID);
    root = store.session(sessionId) ?? { directory: root.directory };
  }
  const head: SessionHead = { sessionId, cwd: asText(root.directory) || null, at: asTime(session.created) };
  if (sessionId !== id) head.subagent = true;
  else if (asText(session.title) && !UNTITLED.test(asText(session.title))) head.title = asText(session.title);
  if (forbidsQuestions(root)) head.scripted = true;
  const origin = asText(session.forkedFrom);
  if (origin && store.session(origin)) head.origins = [origin];
  return { id, session, store, head: fillHeadDefaults(head, transcript) };
}

export const reader: TranscriptReader = {
  head: (transcript) => cleanHead(openSession(transcript).head),
  read(transcript, cursor) {
    const { id: sessionId, session, store, head } = openSession(transcript);
    // The messages that a fork copied keep their times, which are earlier than its own.
    const own = store
      .messages(sessionId)
      .filter(({ created = Infinity }) => !head.origins || created >= Number(session.created));
    // OpenCode 2 leaves no other trace of `run` than the quotes that it adds.
    if (session.isV2 && isQuotedPrompt(asText(own[0]?.load().info.text))) head.scripted = true;
    const messages = own.map(({ id, stamp, load }) => ({ stamp, load: () => extractTurns(id, load()) }));
    return readSnapshot(head, messages, cursor);
  },
};
