// Codex records a tool call as the model made it and, in some releases, again as an event when it ends.
import type { JsonObject } from "../../system/files.ts";
import { edited, failed, patched, ran } from "../reading/turns.ts";
import { asObject, asText, hashOf, isNew, parseRecord, textsOf } from "../reading/values.ts";

const SHELL_TOOLS = ["shell", "shell_command", "exec_command", "container.exec"];

/** Joins a command's words. For `["bash", "-lc", script]` it returns only the script. */
function toCommandLine(command: unknown): string {
  const words = textsOf(command);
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

/** `calls` remembers the latest calls and failures, so that each is reported only once. */
export function actionsOf(item: JsonObject, calls: number[]): string[] {
  const id = asText(item.call_id ?? item.id);
  const once = (key: string, actions: string[]): string[] =>
    actions.length > 0 && (!id || isNew(calls, key)) ? actions : [];
  const failure = (output: string): string[] => (calls.includes(hashOf(id)) ? once(`${id}!`, failed(output)) : []);
  switch (item.type) {
    case "function_call": {
      const { cmd, command, input } = parseRecord(asText(item.arguments)) ?? {};
      if (item.name === "apply_patch") return once(id, patched(input));
      return SHELL_TOOLS.includes(asText(item.name)) ? once(id, ran(toCommandLine(cmd ?? command))) : [];
    }
    case "local_shell_call":
      return once(id, ran(toCommandLine(asObject(item.action).command)));
    case "custom_tool_call":
      return item.name === "apply_patch" ? once(id, patched(item.input)) : [];
    case "FileChange":
      return once(id, Object.keys(asObject(item.changes)).flatMap(edited));
    case "function_call_output":
      return failure(extractFailure(textsOf(asObject(item.output).content ?? item.output).join("\n")));
    case "CommandExecution":
    case "exec_command_end":
      return [
        ...once(id, ran(toCommandLine(item.command))),
        ...failure(item.exit_code ? asText(item.aggregated_output) : ""),
      ];
    default:
      return [];
  }
}
