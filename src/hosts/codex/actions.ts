// Codex records a tool call as the model made it and, in some releases, again as an event when it ends.
import type { JsonObject } from "../../system/files.ts";
import { commandActions, editActions, failureActions, patchActions } from "../reading/turns.ts";
import { asObject, asText, extractTexts, hashText, parseRecord, rememberIfNew } from "../reading/values.ts";

const SHELL_TOOLS = ["shell", "shell_command", "exec_command", "container.exec"];

/** Joins a command's words. For `["bash", "-lc", script]` it returns only the script. */
function toCommandLine(command: unknown): string {
  const words = extractTexts(command);
  return words.length === 3 && /^-(?:l?c|Command)$/.test(words[1] ?? "") ? asText(words[2]) : words.join(" ");
}

/** Returns a command's output if it failed. Codex stores it as JSON with metadata, or below a few header lines. */
function extractFailure(output: string): string {
  if (output.startsWith("{")) {
    const result = parseRecord(output);
    return asObject(result?.metadata).exit_code ? asText(result?.output) : "";
  }
  const start = output.indexOf("\nOutput:\n");
  const heading = output.slice(0, Math.max(start, 0));
  return /^(?:Exit code:|Process exited with code) -?[1-9]/m.test(heading) ? output.slice(start + 9) : "";
}

/** Lists an item's commands, edits and failures. `calls` has hashes of the latest ones, to report each only once. */
export function extractActions(item: JsonObject, calls: number[]): string[] {
  const id = asText(item.call_id ?? item.id);
  const ifNew = (key: string, actions: string[]): string[] =>
    actions.length > 0 && (!id || rememberIfNew(calls, key)) ? actions : [];
  const failure = (output: string): string[] =>
    calls.includes(hashText(id)) ? ifNew(`${id}!`, failureActions(output)) : [];
  switch (item.type) {
    case "function_call": {
      const { cmd, command, input } = parseRecord(asText(item.arguments)) ?? {};
      if (item.name === "apply_patch") return ifNew(id, patchActions(input));
      return SHELL_TOOLS.includes(asText(item.name)) ? ifNew(id, commandActions(toCommandLine(cmd ?? command))) : [];
    }
    case "local_shell_call":
      return ifNew(id, commandActions(toCommandLine(asObject(item.action).command)));
    case "custom_tool_call":
      return item.name === "apply_patch" ? ifNew(id, patchActions(item.input)) : [];
    case "FileChange":
      return ifNew(id, Object.keys(asObject(item.changes)).flatMap(editActions));
    case "function_call_output":
      return failure(extractFailure(extractTexts(asObject(item.output).content ?? item.output).join("\n")));
    case "CommandExecution":
    case "exec_command_end":
      return [
        ...ifNew(id, commandActions(toCommandLine(item.command))),
        ...failure(item.exit_code ? asText(item.aggregated_output) : ""),
      ];
    default:
      return [];
  }
}
