import { type JsonObject, valueAt } from "../../system/files.ts";
import { commandActions, editActions, failureActions, type RawTurn } from "../reading/turns.ts";
import { asObject, asObjects, asText, asTime, createTagRemover, extractTexts } from "../reading/values.ts";

const stripContextTags = createTagRemover("hook_context", "session_context", "state_snapshot");
const APPENDED_FILES = "--- Content from referenced files ---";
const COMMAND_OR_HOST_TEXT =
  /^(?:\/[\w:-]+(?: |$)|System: |This is the Gemini CLI\. |I ran the following shell command:|Here is (?:the user's editor context|a summary of changes in the user's editor context))/;

function extractUserText({ content, displayContent }: JsonObject): string {
  const fullText = extractTexts(displayContent ?? content).join("\n");
  const text = stripContextTags(fullText.split(APPENDED_FILES, 1)[0] ?? "").trim();
  return COMMAND_OR_HOST_TEXT.test(text) ? "" : text;
}

function extractFailure(call: JsonObject): string {
  const response = asObject(valueAt(asObjects(call.result)[0], "functionResponse", "response"));
  const output = stripContextTags(asText(response.output));
  if (!/^Exit Code: -?[1-9]/m.test(output)) return call.status === "error" ? asText(response.error) : "";
  const label = output.indexOf("Output: ");
  return output.slice(label < 0 ? 0 : label + "Output: ".length).split(/^(?:Error: \(none\)|Exit Code: )/m, 1)[0] ?? "";
}

/** `isNew` returns true the first time that it sees a key, so each call and each failure is returned once. */
function extractActions(call: JsonObject, isNew: (key: string) => boolean): string[] {
  const { command, file_path } = asObject(call.args);
  const commands = call.name === "run_shell_command" ? commandActions(command) : [];
  const actions = call.name === "replace" || call.name === "write_file" ? editActions(file_path) : commands;
  const failure = commands.length > 0 ? failureActions(extractFailure(call)) : [];
  return [...actions, ...failure].filter((action) => isNew(asText(call.id) + action));
}

/** Gemini CLI writes a message again each time that it gains a tool call or a result. This returns the new part. */
export function extractTurns(message: JsonObject, isNew: (key: string) => boolean): RawTurn[] {
  if (message.type !== "user" && message.type !== "gemini") return [];
  const id = asText(message.id);
  const role = message.type === "user" ? "user" : "assistant";
  const fullText = role === "user" ? extractUserText(message) : extractTexts(message.content).join("").trim();
  const text = fullText && (!id || isNew(id + fullText)) ? fullText : "";
  const actions = asObjects(message.toolCalls).flatMap((call) => extractActions(call, isNew));
  if (!text && actions.length === 0) return [];
  return [{ uuid: isNew(id) ? id : "", role, text, at: asTime(message.timestamp), actions }];
}
