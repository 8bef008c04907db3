// What the readers of transcripts and of the editor's database share. A tool has a different name in each.

import { commandFacts, editFacts, patchFacts, planFacts, readFacts, taskFacts } from "../reading/facts.ts";
import { openFacts } from "../reading/note-facts.ts";
import { asObject, asObjects, asText } from "../reading/values.ts";
import type { Fact } from "../transcript.ts";

const PATH_FIELDS = ["file_path", "path", "target_file", "targetFile", "target_notebook", "relativeWorkspacePath"];
const READ = /^(?:Read|ReadFile|read_file(?:_v2)?)$/;
const EDIT =
  /^(?:Write|Edit|MultiEdit|StrReplace|Delete|EditNotebook|write|search_replace|edit_file(?:_v2)?|edit_notebook|delete_file)$/;
const SHELL = /^(?:Shell|run_terminal_cmd|run_terminal_command_v2)$/;

export const filePathOf = (input: unknown): string =>
  PATH_FIELDS.map((field) => asText(asObject(input)[field])).find(Boolean) ?? "";

/** With `merge`, the call changes only the tasks that it lists. */
function todoFacts(input: unknown): Fact[] {
  const { todos, merge } = asObject(input);
  const changes = asObjects(todos).flatMap(({ id, content: text, status }) => taskFacts({ id, text, status }));
  return merge === true || !Array.isArray(todos) ? changes : [{ kind: "tasks", tasks: [] }, ...changes];
}

export function callFacts(tool: unknown, input: unknown, call?: unknown): Fact[] {
  const [name, fields] = [asText(tool), asObject(input)];
  if (name === "CallDynamicTool" && fields.namespace === "cursor")
    return callFacts(fields.toolName, fields.arguments, call);
  if (READ.test(name)) return readFacts(filePathOf(input), call);
  if (EDIT.test(name)) return editFacts(filePathOf(input), call);
  if (SHELL.test(name)) return commandFacts(fields.command, call);
  if (name === "TodoWrite" || name === "todo_write") return todoFacts(input);
  if (name === "CreatePlan" || name === "create_plan") return [...planFacts(fields.plan, call), ...todoFacts(input)];
  if (name !== "ApplyPatch" && name !== "apply_patch") return openFacts(name, input, call);
  return filePathOf(input) ? editFacts(filePathOf(input), call) : patchFacts(fields.patch ?? input, call);
}

/**
 * The archive ignores `~` and a number at the end of an id when it matches turns. It therefore finds the turns that it
 * has from one store in the other, where they have other positions and times.
 */
export const turnId = (chat: string, prompts: number, position: number): string =>
  `${chat.slice(0, 8)}:${prompts}~${position}`;
