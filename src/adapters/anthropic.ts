// carryover for Anthropic's SDK: the memory tool's handlers, and a whole session for the tool runner.
import type { MemoryToolHandlers } from "@anthropic-ai/sdk/helpers/beta/memory";
import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import type { AgentSession, Memory, MemoryToolCommand, Message } from "../index.ts";

/** Models are trained on this form of the tool, so the API describes it to them itself. */
const MEMORY_TOOL = { type: "memory_20250818", name: "memory" };

/** For `betaMemoryTool()`. `/memories` is the memory folder, and each change enters its history. */
export function memoryHandlers(memory: Pick<Memory, "memoryTool">): MemoryToolHandlers {
  const run = (command: MemoryToolCommand): Promise<string> => memory.memoryTool(command);
  return { view: run, create: run, str_replace: run, insert: run, delete: run, rename: run } as MemoryToolHandlers;
}

/** `tool`, with its calls put through the session. One with no `run` is the session's own. */
function through(
  session: AgentSession,
  tool: { name: string } & Partial<Pick<BetaRunnableTool, "run" | "parse">>,
): BetaRunnableTool {
  const { name, run } = tool;
  return {
    ...tool,
    parse: (input: unknown) => input,
    async run(input, context) {
      let output: Awaited<ReturnType<BetaRunnableTool["run"]>> | undefined;
      const execute =
        run &&
        (async (given: unknown) => {
          output = await run.call(tool, tool.parse ? tool.parse(given) : given, context);
          return output;
        });
      const result = await session.run(
        { id: context?.toolUse.id ?? "", name, input },
        { execute, signal: context?.signal },
      );
      if (result.isError) throw new Error(result.content);
      if (!result.context) return output ?? result.content;
      return [
        ...(Array.isArray(output) ? output : [{ type: "text" as const, text: result.content }]),
        { type: "text", text: result.context },
      ];
    },
  } as BetaRunnableTool;
}

/**
 * What `client.beta.messages.toolRunner()` needs of a session. Your own `tools` pass its hooks and enter its
 * transcript too. Give each message that the runner yields to `session.reply()`.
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
    tools: [...ours, ...tools].map((tool) => through(session, tool)),
  };
}
