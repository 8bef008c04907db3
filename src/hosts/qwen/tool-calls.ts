import { type JsonObject, valueAt } from "../../system/files.ts";
import {
  cancelFacts,
  commandFacts,
  editFacts,
  planFacts,
  readFacts,
  resultFacts,
  taskListFacts,
} from "../reading/facts.ts";
import { openFacts } from "../reading/note-facts.ts";
import { asObject, asText, hashText, rememberIfNew } from "../reading/values.ts";
import type { Fact } from "../transcript.ts";

const EDIT_TOOLS = ["edit", "replace", "write_file", "notebook_edit"];
const MAX_PENDING = 64;

/** `commands` gains a hash of each shell call's id, so that the result can be recognised. */
export function describeCall(call: JsonObject, commands: number[]): Fact[] {
  // Tools that the model has to search for are called through `tool_call`.
  const inner = call.name === "tool_call" ? asObject(call.args) : { name: call.name, arguments: call.args };
  const [name, args, id] = [asText(inner.name), asObject(inner.arguments), asText(call.id)];
  const file = args.file_path ?? args.absolute_path ?? args.notebook_path;
  if (name === "read_file") return readFacts(file, id);
  if (EDIT_TOOLS.includes(name)) return editFacts(file, id);
  if (name === "todo_write") return taskListFacts(args.todos, "content", id);
  if (name === "exit_plan_mode") return planFacts(args.plan, id);
  const facts = name === "run_shell_command" ? commandFacts(args.command, id) : openFacts(name, args, id);
  if (facts.some(({ kind }) => kind === "command")) rememberIfNew(commands, id, MAX_PENDING);
  return facts;
}

/** A shell result is a report with labelled lines. This returns what the command printed, and its exit code. */
function parseReport(report: string): { output: string; code: string | undefined } {
  const start = /^Output: /m.exec(report);
  const end = report.lastIndexOf("\nError: ", report.lastIndexOf("\nExit Code: "));
  if (!start || end < start.index) return { output: report, code: undefined };
  return {
    output: report.slice(start.index + start[0].length, end).replace(/^\(empty\)$/, ""),
    code: /^Exit Code: (-?\d+)/m.exec(report.slice(end))?.[1],
  };
}

export function describeResult({ id, response }: JsonObject, outcome: JsonObject, commands: number[]): Fact[] {
  const error = asText(valueAt(response, "error"));
  const hasRun = outcome.executionStatus !== "not_started" && !error.includes("[Operation Cancelled]");
  if (!hasRun || !commands.includes(hashText(asText(id)))) return error ? cancelFacts(id) : [];
  const { output, code = "0" } = parseReport(error || asText(valueAt(response, "output")));
  return resultFacts(output, error !== "" || code !== "0", id);
}
