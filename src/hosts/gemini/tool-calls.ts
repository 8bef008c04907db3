import { type JsonObject, valueAt } from "../../system/files.ts";
import * as facts from "../reading/facts.ts";
import { openFacts } from "../reading/note-facts.ts";
import type { RawTurn } from "../reading/turns.ts";
import { asObject, asObjects, asText, createTagRemover, parseRecord } from "../reading/values.ts";
import type { Fact } from "../transcript.ts";

const PLAN_FILE = /[\\/]tmp[\\/][^\\/]+[\\/](?:[\da-f-]{36}[\\/])?plans[\\/][^\\/]+\.md$/;
const OUTPUT_END = /^(?:Error: \(none\)|Exit Code: |Process Group PGID: |<\/untrusted_context>)/m;
const PLAN_FEEDBACK = /^Plan rejected\. User feedback: ([\s\S]*)\n\nThe plan is stored at: /;
const stripHookText = createTagRemover("hook_context");

const readResponse = (call: JsonObject): JsonObject =>
  asObject(valueAt(asObjects(call.result)[0], "functionResponse", "response"));

/** A command whose exit code is not 0 still has the status "success". */
function extractCommandResult(call: JsonObject, command: string, id: string): Fact[] {
  const response = readResponse(call);
  if (call.status === "cancelled") return facts.cancelFacts(id);
  if (call.status !== "success" && call.status !== "error") return [];
  const text = stripHookText(asText(response.output));
  if (call.status === "error" && !text) return facts.resultFacts(asText(response.error), true, id);
  const hasFailed = call.status === "error" || /^Exit Code: -?[1-9]/m.test(text);
  if (!hasFailed && !facts.mayCommit(command)) return [];
  const label = text.indexOf("Output: ");
  const [output = ""] = text.slice(label < 0 ? 0 : label + "Output: ".length).split(OUTPUT_END, 1);
  return facts.resultFacts(output, hasFailed, id);
}

function describeSuccess({ name, args, resultDisplay }: JsonObject, id: string): Fact[] {
  const { absolute_path, file_path: file = absolute_path, content, todos } = asObject(args);
  const shown = asObject(resultDisplay);
  if (name === "write_todos") return facts.taskListFacts(todos, "description", id);
  // Each of the task tracker's tools that changes a task shows the whole list.
  if (name === "tracker_create_task" || name === "tracker_update_task")
    return facts.taskListFacts(shown.todos, "description", id);
  if (name === "read_file") return facts.readFacts(file, id);
  if (name !== "replace" && name !== "write_file") return openFacts(name, args, id);
  const isPlan = PLAN_FILE.test(asText(shown.filePath ?? file));
  return isPlan ? facts.planFacts(shown.newContent ?? content, id) : facts.editFacts(file, id);
}

/** `isNew` returns true the first time that it sees a key, so each call and each result is returned once. */
export function extractFacts(call: JsonObject, id: string, isNew: (key: string) => boolean): Fact[] {
  const once = (key: string, found: Fact[]): Fact[] => (found.length > 0 && isNew(key) ? found : []);
  if (call.name !== "run_shell_command") return call.status === "success" ? once(id, describeSuccess(call, id)) : [];
  const command = asText(asObject(call.args).command);
  const started = facts.commandFacts(command, id);
  return started.length > 0 ? [...once(id, started), ...once(`${id}!`, extractCommandResult(call, command, id))] : [];
}

/** What the user typed into a tool's dialog: answers to questions, or a reason for rejecting a plan. */
export function extractReplies(call: JsonObject): Pick<RawTurn, "text" | "question" | "refusal">[] {
  if (call.name !== "ask_user" && call.name !== "exit_plan_mode") return [];
  const output = stripHookText(asText(readResponse(call).output)).trim();
  const feedback = PLAN_FEEDBACK.exec(output)?.[1];
  if (feedback) return [{ text: feedback, refusal: true }];
  const answers = asObject(parseRecord(output)?.answers);
  return asObjects(asObject(call.args).questions).flatMap(({ question }, i) =>
    asText(answers[i]) ? { text: asText(answers[i]), question: asText(question) } : [],
  );
}
