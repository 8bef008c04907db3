// pi's entries form a tree. They are read in the order of writing, so that abandoned branches can be searched too.

import path from "node:path";
import type { JsonObject } from "../../system/files.ts";
import { cancelFacts, commandFacts, editFacts, mayCommit, readFacts, resultFacts } from "../reading/facts.ts";
import { recordOrigin, recordRun } from "../reading/head.ts";
import { createLogReader, type LogState } from "../reading/log.ts";
import { openFacts, recallFacts } from "../reading/note-facts.ts";
import type { RawTurn } from "../reading/turns.ts";
import { asObject, asObjects, asText, asTime, extractTexts, hashText, rememberIfNew } from "../reading/values.ts";
import type { Fact, Transcript } from "../transcript.ts";
import { ENTRY_TYPE } from "./extension.ts";
import { extractUserText } from "./user-text.ts";

interface State extends LogState {
  /** Hashes of the latest shell calls' ids. */
  commands: number[];
  /** A command of the agent's latest message may have made a commit. */
  awaitsCommit?: boolean;
}

const IGNORED = /^[^{]*\{(?:"type":"compaction"|[^{]*\{"role":"system")/;
const TOOL_RESULT = /^[^{]*\{[^{]*\{"role":"toolResult"/;
const [SUCCESS, NESTED] = [Buffer.from('"isError":false'), Buffer.from('"nestedCalls":')];
const EXIT_STATUS = /\n?Command exited with code \d{1,10}$/;

const skips = (lineStart: string, line: Buffer, { awaitsCommit }: State): boolean =>
  IGNORED.test(lineStart) ||
  (TOOL_RESULT.test(lineStart) && !awaitsCommit && line.includes(SUCCESS) && !line.includes(NESTED));

function callFacts({ id, name, arguments: input }: JsonObject, state: State): Fact[] {
  const { path: file, command } = asObject(input);
  if (name === "read") return readFacts(file, id);
  if (name === "edit" || name === "write") return editFacts(file, id);
  if (name !== "bash" && name !== "powershell") return openFacts(name, input, id);
  const facts = commandFacts(command, id);
  if (facts.length > 0) rememberIfNew(state.commands, asText(id));
  state.awaitsCommit ||= mayCommit(asText(command));
  return facts;
}

function outcomeFacts(id: unknown, output: string, hasFailed: boolean, state: State): Fact[] {
  if (!state.commands.includes(hashText(asText(id))) || output.endsWith("Command aborted"))
    return hasFailed ? cancelFacts(id) : [];
  return hasFailed || state.awaitsCommit ? resultFacts(output.replace(EXIT_STATUS, ""), hasFailed, id) : [];
}

function extractFacts(message: JsonObject, entryId: unknown, state: State): Fact[] {
  if (message.role === "assistant") {
    state.awaitsCommit = false;
    // pi runs no call of a message that was cut off.
    if (message.stopReason === "aborted" || message.stopReason === "error") return [];
    return asObjects(message.content).flatMap((part) => (part.type === "toolCall" ? callFacts(part, state) : []));
  }
  if (message.role === "toolResult") {
    const nested = asObjects(asObject(message.nestedCalls).calls).flatMap((call) => [
      ...callFacts(call, state),
      ...outcomeFacts(call.id, asText(call.error), call.status === "error", state),
    ]);
    const output = extractTexts(message.content).join("\n");
    return [...nested, ...outcomeFacts(message.toolCallId, output, message.isError === true, state)];
  }
  // The user runs a command with `!`, or with `!!` to keep it from the model.
  if (message.role !== "bashExecution" || message.excludeFromContext) return [];
  const facts = commandFacts(message.command, entryId);
  return facts.length > 0 ? [...facts, ...resultFacts(asText(message.output), Boolean(message.exitCode), entryId)] : [];
}

function applyHeader(header: JsonObject, { head }: State, transcript: Transcript): void {
  const { id, cwd, timestamp, branchedFrom, parentSession = branchedFrom } = header;
  Object.assign(head, { sessionId: asText(id), cwd: asText(cwd) || null, at: asTime(timestamp) });
  // A fork into another folder keeps its copies, because the original belongs to another project.
  const origin = path.parse(asText(parentSession));
  if (origin.ext === ".jsonl") recordOrigin(head, transcript, origin.name.replace(/^[^_]*_/, ""), origin.base);
}

function parse(record: JsonObject, state: State, transcript: Transcript): RawTurn[] {
  const { head } = state;
  if (record.type === "session" && !head.sessionId) applyHeader(record, state, transcript);
  if (record.type === "session_info" && asText(record.name)) head.title = asText(record.name);
  const at = asTime(record.timestamp);
  // A fork begins with copies of the original's entries, which keep their earlier times.
  if (head.origins && at && at < head.at) return [];
  const message = asObject(record.message);
  if (record.type === "custom" && record.customType === ENTRY_TYPE)
    recordRun(state, { isAttended: asObject(record.data).scripted !== true });
  if (record.type === "custom_message" && record.customType === ENTRY_TYPE)
    return [{ uuid: "", role: "assistant", text: "", facts: recallFacts(extractTexts(record.content)), at }];
  if (record.type !== "message") return [];
  const [uuid, text] = [asText(record.id), extractTexts(message.content).join("\n")];
  if (message.role === "user") {
    // A prompt from before carryover was installed counts as a person's.
    if (!head.scripted) recordRun(state, { isAttended: true });
    return [{ uuid, role: "user", text: extractUserText(text), at }];
  }
  const facts = extractFacts(message, record.id, state);
  return [{ uuid, role: "assistant", text: message.role === "assistant" ? text : "", facts, at }];
}

export const reader = createLogReader<State>({
  start: () => ({ head: { sessionId: "", cwd: null, at: "" }, commands: [] }),
  skips,
  parse,
});
