// One tool call: the hooks, the tool, its record, and the instructions that its file brings in.
import { textsOf } from "../hosts/reading/values.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { valueAt } from "../system/files.ts";
import { touch } from "./bring.ts";
import { FILE_TOOLS } from "./file-tools.ts";
import { preToolUse } from "./hooks.ts";
import { append, type Entry, userRecord } from "./log.ts";
import { memoryTools } from "./memory-tools.ts";
import { blocksOf, type Call, type ToolResult, textBlock } from "./messages.ts";
import { beforeTool, noteToolChanges } from "./snapshots.ts";
import type { State } from "./state.ts";
import { runTool, type Tool } from "./tool.ts";

/** What the model is given for a call. */
export interface Answer {
  content: string | readonly { type: string }[];
  isError?: boolean;
  /** The same in another SDK's form, where `content` would lose something. */
  original?: unknown;
}

export interface RunOptions {
  /** Runs a tool of your own in place of the session's. If its input has a `file_path`, that file counts as touched. */
  execute?(input: unknown): unknown;
  signal?: AbortSignal | null;
  /** Makes the answer from the tool's output. Without it, a string stays as it is and anything else becomes JSON. */
  answer?(output: unknown): Answer | Promise<Answer>;
  /** Makes the answer from what the tool threw, or from a hook's refusal. */
  failure?(error: unknown): Answer;
  /** Put the instructions that the call brings in at the end of its result, instead of after it. */
  contextInResult?: boolean;
}

export interface CallResult {
  /** The tool's answer as text, or why it failed. */
  content: string;
  /** The content of the result as it was recorded. */
  recorded: ToolResult["content"];
  isError: boolean;
  /** The instructions that the call brought in; often empty. */
  context: string;
}

export function toolsOf({ briefing: { notes }, options, agent, isSubagent }: State): Tool[] {
  // An agent with notes of its own keeps the file tools for those, whatever its definition allows in the project.
  const hasOwnNotes = Boolean(notes && agent?.memory);
  const offered = options.files || (isSubagent && notes) ? FILE_TOOLS : [];
  const fileTools = offered.filter(({ name }) => hasOwnNotes || agent?.mayUse(name) !== false);
  return [...(notes ? memoryTools(notes) : []), ...fileTools].filter((tool) => tool.readOnly || !options.readOnly);
}

const asText = (output: unknown): Answer => ({
  content: typeof output === "string" ? output : JSON.stringify(output ?? null),
});

async function attempt(state: State, call: Call, options: RunOptions): Promise<Answer & { file?: unknown }> {
  const { execute, signal, answer = asText } = options;
  const tool = toolsOf(state).find(({ name }) => name === call.name);
  const run = execute ?? (tool && ((input: unknown) => state.sources.call(() => runTool(tool, input, state))));
  if (!run) throw new CarryoverError("not-found", `There is no tool ${call.name}.`);
  signal?.throwIfAborted();
  const { input, denial } = await preToolUse(state, call, signal ?? undefined);
  if (denial) throw new CarryoverError("forbidden", denial);
  signal?.throwIfAborted();
  if (execute) beforeTool(state);
  try {
    return { ...(await answer(await run(input))), file: valueAt(input, "file_path") };
  } finally {
    if (execute) noteToolChanges(state, { justRun: true });
  }
}

export function addResult(state: State, id: string, answer: Answer, carryover?: Entry["carryover"]): void {
  const { content, isError, original } = answer;
  const block = { type: "tool_result", tool_use_id: id, content, ...(isError && { is_error: true }) } as ToolResult;
  append(state.log, userRecord([{ ...block, original }], { carryover }));
}

export async function runCall(state: State, call: Call, options: RunOptions = {}): Promise<CallResult> {
  const run = (): ReturnType<typeof attempt> => attempt(state, call, options);
  // SDKs start all the calls of a reply at once, and a later edit may build on an earlier one. A tool of the caller's
  // does not wait its turn, since it may itself run a subagent's calls.
  const running = options.execute ? run() : state.turns.take("tools", true, run);
  const { file, ...answer } = await running.catch((error: unknown): Awaited<typeof running> => {
    const isOurs = error instanceof CarryoverError;
    const message = [causeOf(error), isOurs && error.hint].filter(Boolean).join(" ");
    const failure = options.failure?.(isOurs ? new Error(message, { cause: error }) : error);
    return { ...(failure ?? { content: message }), isError: true };
  });
  let recorded = answer.content as ToolResult["content"];
  const content = typeof recorded === "string" ? recorded : textsOf(recorded).join("\n");
  const inResult = (context: string, carryover: Entry["carryover"]): void => {
    recorded = [...(recorded === "" ? [] : blocksOf(recorded)), textBlock(context)] as ToolResult["content"];
    addResult(state, call.id, { ...answer, content: recorded }, carryover);
  };
  const record = options.contextInResult ? inResult : undefined;
  if (!record) addResult(state, call.id, answer);
  const context = typeof file === "string" ? (await touch(state, file, record)).context : "";
  if (record && !context) addResult(state, call.id, answer);
  return { content, recorded, isError: Boolean(answer.isError), context };
}
