// Reads a chat from the editor's database.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { CarryoverError, tryOrUndefined } from "../../system/errors.ts";
import { type JsonObject, readTextOrEmpty, valueAt } from "../../system/files.ts";
import { extractTypedText } from "../generated-text.ts";
import { sanitizeId } from "../host.ts";
import { markContinued } from "../injected-text.ts";
import { resultFacts, taskListFacts, withPlans } from "../reading/facts.ts";
import { readSnapshot } from "../reading/snapshot.ts";
import { cleanHead, type RawTurn } from "../reading/turns.ts";
import { asObject, asText, asTime, parseRecord } from "../reading/values.ts";
import type { Fact, SessionHead, TurnBatch } from "../transcript.ts";
import { listMessages, readChat, readMessage } from "./database.ts";
import type { Chat } from "./listing.ts";
import { logReader } from "./log-reader.ts";
import { callFacts, turnId } from "./messages.ts";

const MAX_NESTING = 16;

/** A call's arguments and its result are JSON inside strings. A result may also be plain text. */
function toolFacts({ name, params, rawArgs, result, status, additionalData }: JsonObject, call: string): Fact[] {
  const outcome = (asText(result).startsWith("{") && parseRecord(asText(result))) || { output: result };
  if (outcome.rejected === true || asObject(additionalData).status === "rejected" || status === "cancelled") return [];
  // For this tool, the database has the whole new list and not the change.
  if (name === "todo_write" && outcome.finalTodos) return taskListFacts(outcome.finalTodos, "content", call);
  const facts = callFacts(name, { ...parseRecord(asText(rawArgs)), ...parseRecord(asText(params)) }, call);
  const hasFailed = status === "error" || Boolean(outcome.exitCodeV2 ?? outcome.exitCode);
  if (facts[0]?.kind !== "command") return hasFailed ? [] : facts;
  return [...facts, ...resultFacts(asText(outcome.output), hasFailed, call)];
}

function toTurn(message: JsonObject, uuid: string): RawTurn {
  const at = asTime(message.createdAt ?? message.timestamp);
  const text = message.isThought ? "" : asText(message.text) || asText(message.rawText);
  if (message.type === 1)
    return { uuid, role: "user", text: message.isSimulatedMsg ? "" : extractTypedText(markContinued(text)), at };
  const facts = toolFacts(asObject(message.toolFormerData), uuid);
  return { uuid, role: "assistant", text: withPlans([text], facts), facts, at };
}

/** A folder on another machine has another scheme, and is no project of this one. */
const toLocalPath = (uri: unknown): string | undefined => tryOrUndefined(() => fileURLToPath(asText(uri)));

/** Each release has recorded the folder in another place. */
function findFolder(file: string, chat: JsonObject, prompt: JsonObject): string | undefined {
  const { scheme = "file", fsPath } = asObject(valueAt(chat, "workspaceIdentifier", "uri"));
  if (scheme !== "file") return undefined;
  const id = sanitizeId(asText(chat.workspaceId ?? valueAt(chat, "workspaceIdentifier", "id")));
  const workspace = id ? readTextOrEmpty(path.join(file, "../../workspaceStorage", id, "workspace.json")) : "";
  // In some releases this field names Cursor's own folder for the project.
  const projectDir = /[\\/]\.cursor[\\/]projects[\\/]/.test(asText(prompt.workspaceProjectDir))
    ? ""
    : prompt.workspaceProjectDir;
  return [
    fsPath,
    toLocalPath(parseRecord(workspace)?.folder),
    toLocalPath([prompt.workspaceUris].flat()[0]),
    projectDir,
  ]
    .map(asText)
    .find((dir) => path.isAbsolute(dir));
}

async function openChat(transcript: Chat) {
  const { path: file, key, logPath } = transcript;
  const id = key.slice(key.lastIndexOf("#") + 1);
  const chat = readChat(file, id);
  if (!chat)
    throw new CarryoverError("not-found", `${file} contains no chat ${id}.`, {
      plain: { message: `${file} no longer contains this chat.` },
    });
  const messages = listMessages(file, id, chat);
  let [sessionId, root] = [id, chat];
  for (let depth = 0; asText(valueAt(root, "subagentInfo", "parentComposerId")) && depth < MAX_NESTING; depth++) {
    sessionId = asText(valueAt(root, "subagentInfo", "parentComposerId"));
    root = readChat(file, sessionId) ?? {};
  }
  const [first] = sessionId === id ? messages : listMessages(file, sessionId, root);
  const folder = findFolder(file, root, first ? readMessage(file, sessionId, first.id) : {});
  const logHead =
    logPath && (!folder || logPath.includes(`${path.sep}subagents${path.sep}`))
      ? await logReader.head({ ...transcript, path: logPath })
      : undefined;
  const head: SessionHead = {
    sessionId,
    cwd: folder ?? logHead?.cwd ?? null,
    at: asTime(chat.createdAt) || asTime(transcript.modifiedMs),
  };
  if (sessionId === id && logHead?.subagent) head.sessionId = logHead.sessionId;
  if (head.sessionId !== id) head.subagent = true;
  else if (asText(chat.name)) head.title = asText(chat.name);
  if (asText(chat.createdOnBranch)) head.firstBranch = asText(chat.createdOnBranch);
  return { chatId: id, head, messages };
}

export const editorReader = {
  head: async (transcript: Chat): Promise<SessionHead> => cleanHead((await openChat(transcript)).head),
  async *read(transcript: Chat, cursor?: string): AsyncGenerator<TurnBatch> {
    const { chatId, head, messages } = await openChat(transcript);
    let prompts = 0;
    const stored = messages.map(({ id, stamp, isPrompt }, index) => {
      prompts += Number(isPrompt);
      const uuid = turnId(chatId, prompts, index);
      return { stamp, load: () => [toTurn(readMessage(transcript.path, chatId, id), uuid)] };
    });
    yield* readSnapshot(head, stored, cursor);
  },
};
