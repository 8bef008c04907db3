// carryover for Anthropic's SDK: the memory tool's handlers, and a whole session for the tool runner.
import type { MemoryToolHandlers } from "@anthropic-ai/sdk/helpers/beta/memory";
import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import { ToolError } from "@anthropic-ai/sdk/lib/tools/ToolError";
import type { AgentSession, Answer, Memory, MemoryToolCommand, Message } from "../index.ts";

/** Models are trained on this form of the tool, so the API describes it to them itself. */
const MEMORY_TOOL = { type: "memory_20250818", name: "memory" };

/** Returns the handlers for `betaMemoryTool()`. `/memories` is the memory folder, and changes go in its history. */
export function memoryHandlers(memory: Pick<Memory, "memoryTool">): MemoryToolHandlers {
  const run = (command: MemoryToolCommand): Promise<string> => memory.memoryTool(command);
  return { view: run, create: run, str_replace: run, insert: run, delete: run, rename: run } as MemoryToolHandlers;
}

/** Formats an error as the tool runner does. Checking the name also finds a ToolError from the CommonJS build. */
function failure(error: unknown): Answer {
  if (!(error instanceof Error)) return { content: `Error: ${String(error)}` };
  return { content: error.name === "ToolError" ? (error as ToolError).content : `Error: ${error.message}` };
}

/** Routes a tool's calls through the session. A tool with no `run` is one of the session's built-in tools. */
function wrapTool(session: AgentSession, tool: { name: string } & Partial<Pick<BetaRunnableTool, "run" | "parse">>) {
  const { name, run } = tool;
  return {
    ...tool,
    parse: (input: unknown) => input,
    async run(input, context) {
      const execute = run && ((value: unknown) => run.call(tool, tool.parse ? tool.parse(value) : value, context));
      const answer = (output: unknown): Answer => ({
        content: typeof output === "string" || Array.isArray(output) ? output : (JSON.stringify(output) ?? ""),
      });
      // The runner sends only tool results, so the instructions that a call loads must be part of its result.
      const { recorded, isError } = await session.run(
        { id: context?.toolUse.id ?? "", name, input },
        { execute, answer, failure, contextInResult: true, signal: context?.signal },
      );
      if (isError) throw new ToolError(recorded);
      return recorded;
    },
  } as BetaRunnableTool;
}

/**
 * Returns a session's parameters for `client.beta.messages.toolRunner()`. Calls of your own `tools` also pass the hooks
 * and are recorded. Give each message that the runner yields to `session.reply()`.
 */
export function runnerParams(
  session: AgentSession,
  tools: BetaRunnableTool[] = [],
): { system: string; messages: Message[]; tools: BetaRunnableTool[] } {
  const ours = session.tools
    .filter(({ name }) => !tools.some((own) => own.name === name))
    .map((tool) => (tool.name === "memory" ? MEMORY_TOOL : tool));
  return {
    system: session.system,
    messages: session.messages(),
    tools: [...ours, ...tools].map((tool) => wrapTool(session, tool)),
  };
}
