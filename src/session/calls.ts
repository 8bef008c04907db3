// One tool call: the hooks, the tool, its record, and the instructions that its file brings in.
import { CarryoverError, causeOf } from "../system/errors.ts";
import { valueAt } from "../system/files.ts";
import { touch } from "./bring.ts";
import { FILE_TOOLS } from "./file-tools.ts";
import { preToolUse } from "./hooks.ts";
import { append, userRecord } from "./log.ts";
import { memoryTools } from "./memory-tools.ts";
import type { ToolCall } from "./messages.ts";
import type { State } from "./state.ts";
import { runTool, type Tool } from "./tool.ts";

export type Call = Omit<ToolCall, "type">;

export interface RunOptions {
  /** Runs a tool of your own in place of the session's. If its input has a `file_path`, that file counts as touched. */
  execute?(input: unknown): unknown;
  signal?: AbortSignal | null;
}

export interface CallResult {
  /** The tool's answer as text, or why it failed. */
  content: string;
  isError: boolean;
  /** The instructions that the call brought in; often empty. */
  context: string;
}

export function toolsOf({ briefing: { notes }, options, isSubagent }: State): Tool[] {
  const tools = [...(notes ? memoryTools(notes) : []), ...(options.files || (isSubagent && notes) ? FILE_TOOLS : [])];
  return tools.filter((tool) => tool.readOnly || !options.readOnly);
}

async function attempt(
  state: State,
  call: Call,
  { execute, signal }: RunOptions,
): Promise<{ content: string; file: unknown }> {
  const tool = toolsOf(state).find(({ name }) => name === call.name);
  const run = execute ?? (tool && ((input: unknown) => runTool(tool, input, state)));
  if (!run) throw new CarryoverError("not-found", `There is no tool ${call.name}.`);
  signal?.throwIfAborted();
  const { input, denial } = await preToolUse(state, call, signal ?? undefined);
  if (denial) throw new CarryoverError("forbidden", denial);
  signal?.throwIfAborted();
  const output = await run(input);
  return {
    content: typeof output === "string" ? output : JSON.stringify(output ?? null),
    file: valueAt(input, "file_path"),
  };
}

export async function runCall(state: State, call: Call, options: RunOptions = {}): Promise<CallResult> {
  const outcome = await attempt(state, call, options).catch((error: unknown) => ({
    content: [causeOf(error), error instanceof CarryoverError && error.hint].filter(Boolean).join(" "),
  }));
  const { content } = outcome;
  const isError = !("file" in outcome);
  append(
    state.log,
    userRecord([{ type: "tool_result", tool_use_id: call.id, content, ...(isError && { is_error: true }) }]),
  );
  const context = !isError && typeof outcome.file === "string" ? (await touch(state, outcome.file)).context : "";
  return { content, isError, context };
}
