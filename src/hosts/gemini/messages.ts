import type { JsonObject } from "../../system/files.ts";
import { recallFacts } from "../reading/note-facts.ts";
import { endOfCalls, type RawTurn } from "../reading/turns.ts";
import { asObjects, asText, asTime, createTagRemover, extractTexts } from "../reading/values.ts";
import { extractFacts, extractReplies } from "./tool-calls.ts";

const stripContextTags = createTagRemover("hook_context", "session_context", "state_snapshot");
const APPENDED_FILES = "--- Content from referenced files ---";
const COMMAND_OR_HOST_TEXT =
  /^(?:\/[\w:-]+(?: |$)|System: |This is the Gemini CLI\. |I ran the following shell command:|Here is (?:the user's editor context|a summary of changes in the user's editor context))/;

function extractUserText({ content, displayContent }: JsonObject): string {
  const fullText = extractTexts(displayContent ?? content).join("\n");
  const text = stripContextTags(fullText.split(APPENDED_FILES, 1)[0] ?? "").trim();
  return COMMAND_OR_HOST_TEXT.test(text) ? "" : text;
}

/** Gemini CLI writes a message again each time that it gains a tool call or a result. This returns the new part. */
export function extractTurns(message: JsonObject, isNew: (key: string) => boolean): RawTurn[] {
  if (message.type !== "user" && message.type !== "gemini") return [];
  const [id, at] = [asText(message.id), asTime(message.timestamp)];
  const role = message.type === "user" ? "user" : "assistant";
  const fullText = role === "user" ? extractUserText(message) : extractTexts(message.content).join("").trim();
  const text = fullText && (!id || isNew(id + fullText)) ? fullText : "";
  const calls = asObjects(message.toolCalls);
  const facts = calls.flatMap((call, i) => extractFacts(call, `${id}:${asText(call.id) || i}`, isNew));
  const recalled = role === "user" ? recallFacts(extractTexts(message.content)) : [];
  if (recalled.length > 0 && isNew(`${id}:recalled`)) facts.push(...recalled);
  const replies = calls.flatMap(extractReplies).flatMap((reply, i): RawTurn[] => {
    const uuid = `${id}:answer:${i}`;
    return isNew(uuid) ? [{ uuid, role: "user", at, ...reply }] : [];
  });
  if (!text && facts.length === 0) return replies;
  const ended = endOfCalls(facts, asTime(calls.at(-1)?.timestamp));
  return [{ uuid: isNew(id) ? id : "", role, text, at, facts }, ...ended, ...replies];
}
