import { type JsonObject, readTextOrEmpty, valueAt } from "../../system/files.ts";
import { isInside } from "../../system/paths.ts";
import {
  cancelFacts,
  commandFacts,
  editFacts,
  patchFacts,
  planFacts,
  readFacts,
  resultFacts,
  taskListFacts,
} from "../reading/facts.ts";
import { openFacts } from "../reading/note-facts.ts";
import { asObject, asText } from "../reading/values.ts";
import type { Fact, Transcript } from "../transcript.ts";
import { planPath, readTasks, sessionFolder } from "./session-folder.ts";

/** The calls whose results matter, by id, with what each one changes. */
export type PendingCalls = [id: string, kind: "shell" | "tasks" | "plan"][];

const MAX_PENDING = 64;
const SHELL_TOOLS = ["bash", "powershell", "local_shell"];
const FILE_TOOLS = ["view", "create", "edit", "str_replace", "insert", "str_replace_editor"];
const EXIT_LINE = /^<(?:shellId: \S{1,100} completed|exited) with exit code (-?\d+)>$/m;

/** Earlier releases keep the task list as a Markdown checklist. */
const parseChecklist = (text: string): JsonObject[] =>
  Array.from(text.matchAll(/^[ \t]*[-*] \[([ xX])\] (.+)/gm), ([, mark, title]) => ({
    title,
    status: mark === " " ? "pending" : "done",
  }));

function describeCall(name: string, input: unknown, id: string): Fact[] {
  const args = asObject(input);
  if (SHELL_TOOLS.includes(name)) return commandFacts(args.command, id);
  if (name === "apply_patch") return patchFacts(args.input ?? args.patch ?? input, id);
  if (name === "update_todo") return taskListFacts(parseChecklist(asText(args.todos)), "title", id);
  if (!FILE_TOOLS.includes(name)) return openFacts(name, args, id);
  return name === "view" || args.command === "view" ? readFacts(args.path, id) : editFacts(args.path, id);
}

export function startCall(data: JsonObject, pending: PendingCalls, transcript: Transcript): Fact[] {
  const [id, name] = [asText(data.toolCallId), asText(data.toolName)];
  if (pending.some(([other]) => other === id)) return [];
  const facts = describeCall(name, data.arguments, id);
  if (facts.some(({ kind }) => kind === "command")) pending.push([id, "shell"]);
  else if (facts.some((fact) => fact.kind === "edit" && fact.path === planPath(transcript))) pending.push([id, "plan"]);
  else if (name === "sql" && /\btodos\b/i.test(asText(valueAt(data.arguments, "query")))) pending.push([id, "tasks"]);
  if (pending.length > MAX_PENDING) pending.shift();
  // The agent's scratch files are not part of the work.
  return facts.filter((fact) => !("path" in fact && isInside(sessionFolder(transcript), fact.path)));
}

function finishCommand({ result, error, success, shellExecution }: JsonObject, id: string): Fact[] {
  if (success === false) {
    const wasRefused = /^(?:denied|rejected)/.test(asText(valueAt(error, "code")));
    return wasRefused ? cancelFacts(id) : resultFacts(asText(valueAt(error, "message")), true, id);
  }
  // The text of hooks follows the line with the exit code.
  const [output = "", printedCode] = asText(valueAt(result, "content")).split(EXIT_LINE, 2);
  const code = valueAt(shellExecution, "exitCode");
  return resultFacts(output, (typeof code === "number" ? code : Number(printedCode ?? 0)) !== 0, id);
}

export function finishCall(data: JsonObject, pending: PendingCalls, transcript: Transcript): Fact[] {
  const id = asText(data.toolCallId);
  const index = pending.findIndex(([other]) => other === id);
  const kind = index < 0 ? undefined : pending.splice(index, 1)[0]?.[1];
  if (kind === "shell") return finishCommand(data, id);
  if (data.success === false) return cancelFacts(id);
  if (kind === "plan") return planFacts(readTextOrEmpty(planPath(transcript)));
  return kind === "tasks" ? taskListFacts(readTasks(transcript), "title") : [];
}
