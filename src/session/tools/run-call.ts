// Runs one tool call: checks the hooks, runs the tool, logs the result, and loads the instructions for its file.
import { extractTexts } from "../../hosts/reading/values.ts";
import { CarryoverError, errorMessage } from "../../system/errors.ts";
import { valueAt } from "../../system/files.ts";
import { touchFile } from "../context/add-context.ts";
import { checkToolCall } from "../guards/run-hooks.ts";
import { appendRecords, type LogMessage, type SessionLog, userRecord } from "../log/log.ts";
import { type Call, type ToolResult, textBlock, toBlocks } from "../log/messages.ts";
import { recordToolChanges, unwatchChangedFiles } from "../rewind/snapshots.ts";
import type { SessionState } from "../state.ts";
import { FILE_TOOLS } from "./file-tools.ts";
import { memoryTools } from "./memory-tools.ts";
import { runTool, type Tool } from "./tool.ts";

/** The result of a tool call, as the model receives it. */
export interface Answer {
  content: string | readonly { type: string }[];
  isError?: boolean;
  /** The result in another SDK's format, if converting it to `content` lost information. */
  original?: unknown;
}

export interface RunOptions {
  /** Runs a tool of your own in place of the session's. If its input has a `file_path`, that file counts as touched. */
  execute?(input: unknown): unknown;
  signal?: AbortSignal | null;
  /** Converts the tool's output. By default a string stays as it is and anything else becomes JSON. */
  answer?(output: unknown): Answer | Promise<Answer>;
  /** Converts an error that the tool threw, or a hook's refusal. */
  failure?(error: unknown): Answer;
  /** Append the instructions that the call loads to its result, instead of sending them after it. */
  contextInResult?: boolean;
}

export interface CallResult {
  /** The tool's answer as text, or why it failed. */
  content: string;
  /** The content of the result as it was recorded. */
  recorded: ToolResult["content"];
  isError: boolean;
  /** The instructions that the call loaded. This is often empty. */
  context: string;
}

export function availableTools({ startup: { notes }, options, agent, isSubagent }: SessionState): Tool[] {
  // An agent with its own notes needs the file tools to edit them, even if it may not use those in the project.
  const hasOwnNotes = Boolean(notes && agent?.memory);
  const offered = options.files || (isSubagent && notes) ? FILE_TOOLS : [];
  const fileTools = offered.filter(({ name }) => hasOwnNotes || agent?.mayUse(name) !== false);
  return [...(notes ? memoryTools(notes) : []), ...fileTools].filter((tool) => tool.readOnly || !options.readOnly);
}

const defaultAnswer = (output: unknown): Answer => ({
  content: typeof output === "string" ? output : JSON.stringify(output ?? null),
});

async function checkAndRun(state: SessionState, call: Call, options: RunOptions): Promise<Answer & { file?: unknown }> {
  const { execute, signal, answer = defaultAnswer } = options;
  const tool = availableTools(state).find(({ name }) => name === call.name);
  const run = execute ?? (tool && ((input: unknown) => state.sources.call(() => runTool(tool, input, state))));
  if (!run) throw new CarryoverError("not-found", `There is no tool ${call.name}.`);
  signal?.throwIfAborted();
  const { input, denial } = await checkToolCall(state, call, signal ?? undefined);
  if (denial) throw new CarryoverError("forbidden", denial);
  signal?.throwIfAborted();
  if (execute) unwatchChangedFiles(state);
  try {
    return { ...(await answer(await run(input))), file: valueAt(input, "file_path") };
  } finally {
    if (execute) recordToolChanges(state, { justRun: true });
  }
}

export function addResult(log: SessionLog, id: string, answer: Answer, carryover?: LogMessage["carryover"]): void {
  const { content, isError, original } = answer;
  const block = { type: "tool_result", tool_use_id: id, content, ...(isError && { is_error: true }) } as ToolResult;
  appendRecords(log, userRecord([{ ...block, original }], { carryover }));
}

export async function runCall(state: SessionState, call: Call, options: RunOptions = {}): Promise<CallResult> {
  const run = (): ReturnType<typeof checkAndRun> => checkAndRun(state, call, options);
  // SDKs start all calls of a reply at once, but a later edit may depend on an earlier one, so our tools are queued.
  // The caller's tools skip the queue: one may run a subagent, whose own queued calls would then deadlock.
  const running = options.execute ? run() : state.toolQueue.run("tools", true, run);
  const { file, ...answer } = await running.catch((error: unknown): Awaited<typeof running> => {
    const isCarryoverError = error instanceof CarryoverError;
    const message = [errorMessage(error), isCarryoverError && error.hint].filter(Boolean).join(" ");
    const failure = options.failure?.(isCarryoverError ? new Error(message, { cause: error }) : error);
    return { ...(failure ?? { content: message }), isError: true };
  });
  let recorded = answer.content as ToolResult["content"];
  const content = typeof recorded === "string" ? recorded : extractTexts(recorded).join("\n");
  const appendToResult = (log: SessionLog, context: string, carryover: LogMessage["carryover"]): void => {
    recorded = [...(recorded === "" ? [] : toBlocks(recorded)), textBlock(context)] as ToolResult["content"];
    addResult(log, call.id, { ...answer, content: recorded }, carryover);
  };
  const logContext = options.contextInResult ? appendToResult : undefined;
  if (!logContext) addResult(state.log, call.id, answer);
  const context = typeof file === "string" ? (await touchFile(state, file, logContext)).context : "";
  if (logContext && !context) addResult(state.log, call.id, answer);
  return { content, recorded, isError: Boolean(answer.isError), context };
}
