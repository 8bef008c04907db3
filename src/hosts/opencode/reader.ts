import path from "node:path";
import { CarryoverError } from "../../system/errors.ts";
import type { JsonObject } from "../../system/files.ts";
import { fillHeadDefaults } from "../reading/log.ts";
import { readSnapshot } from "../reading/snapshot.ts";
import { cleanHead, commandActions, editActions, failureActions, patchActions } from "../reading/turns.ts";
import { asObject, asText, asTime, createTagRemover } from "../reading/values.ts";
import type { SessionHead, Transcript, TranscriptReader, Turn } from "../transcript.ts";
import { openDatabaseStorage, openFileStorage, type SessionStorage } from "./stores.ts";

const MAX_NESTING = 16;
const UNTITLED = /^(?:New|Child) session - \d{4}-/;
const REFUSAL = /^(?:Error: )?The user rejected permission [^\n]{0,80}? feedback: /;
const stripContextTags = createTagRemover("system-reminder");

function extractActions({ tool, state }: JsonObject): string[] {
  const { input, metadata, output, error } = asObject(state);
  const { command, filePath, patchText } = asObject(input);
  if (tool === "edit" || tool === "multiedit" || tool === "write") return editActions(filePath);
  if (tool === "patch" || tool === "apply_patch") return patchActions(patchText);
  const commands = tool === "bash" || tool === "shell" ? commandActions(command) : [];
  const failure = asText(asObject(metadata).exit ? output : error);
  if (commands.length === 0 || failure.includes("The user rejected")) return commands;
  return [...commands, ...failureActions(failure)];
}

/** `opencode run` puts quotes around a prompt that has spaces. */
function unquotePrompt(prompt: string): string {
  const inner = prompt.slice(1, -1);
  const isQuoted = prompt === `"${inner}"` && inner.includes(" ") && !/(?<!\\)"/.test(inner);
  return isQuoted ? inner.replaceAll('\\"', '"') : prompt;
}

function extractTurns(id: string, { info, parts }: ReturnType<SessionStorage["message"]>): Turn[] {
  const at = asTime(asObject(info.time).created);
  const prose = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
  const text = prose.map((part) => asText(part.text)).join("\n");
  if (info.role === "user") return [{ uuid: id, role: "user", text: unquotePrompt(stripContextTags(text).trim()), at }];
  if (info.role !== "assistant" || info.summary === true) return [];
  const errors = parts.map((part) => asText(asObject(part.state).error)).filter((error) => REFUSAL.test(error));
  const refusal = errors.map((error) => error.replace(REFUSAL, "")).join("\n");
  return [
    { uuid: id, role: "assistant", text, at, actions: parts.flatMap(extractActions) },
    { uuid: `${id}:refusal`, role: "user", text: refusal, at, refusal: true },
  ];
}

function openSession(transcript: Transcript): { id: string; store: SessionStorage; head: SessionHead } {
  const isFile = transcript.key === transcript.path;
  const id = isFile ? path.parse(transcript.path).name : transcript.key.slice(transcript.path.length + 1);
  const store = (isFile ? openFileStorage : openDatabaseStorage)(transcript.path);
  const session = store.session(id);
  if (!session) throw new CarryoverError("not-found", `${transcript.path} contains no session ${id}.`);
  let [sessionId, root] = [id, session];
  for (let depth = 0; asText(root.parentID) && depth < MAX_NESTING; depth++) {
    sessionId = asText(root.parentID);
    root = store.session(sessionId) ?? { directory: root.directory };
  }
  const head: SessionHead = { sessionId, cwd: asText(root.directory) || null, at: asTime(session.created) };
  if (sessionId !== id) head.subagent = true;
  else if (asText(session.title) && !UNTITLED.test(asText(session.title))) head.title = asText(session.title);
  return { id, store, head: fillHeadDefaults(head, transcript) };
}

export const reader: TranscriptReader = {
  head: (transcript) => cleanHead(openSession(transcript).head),
  read(transcript, cursor) {
    const { id: sessionId, store, head } = openSession(transcript);
    const messages = store
      .messages(sessionId)
      .map(({ id, stamp }) => ({ stamp, load: () => extractTurns(id, store.message(sessionId, id)) }));
    return readSnapshot(head, messages, cursor);
  },
};
