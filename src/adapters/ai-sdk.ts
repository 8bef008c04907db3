// carryover for the AI SDK: a session as tools and middleware, for any provider's model.
import { jsonSchema, type LanguageModelMiddleware, type Tool, type ToolSet } from "ai";
import type { AgentSession } from "../index.ts";
import { middlewareFor } from "./ai-sdk/middleware.ts";

/** Of a tool that reports its progress, the last value is the result. */
async function finalOf(output: unknown): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const value of output as AsyncIterable<unknown>) last = value;
  return last;
}

/** `tool`, with its calls put through the session. One with no `execute` is the session's own. */
const through = (session: AgentSession, touched: Map<string, string>, name: string, tool: Tool): Tool =>
  ({
    ...tool,
    async execute(input, options) {
      let output: unknown;
      const execute =
        tool.execute &&
        (async (given: unknown) => {
          output = await finalOf(tool.execute?.(given, options));
          return output;
        });
      const result = await session.run(
        { id: options.toolCallId, name, input },
        { execute, signal: options.abortSignal },
      );
      if (result.isError) throw new Error(result.content);
      if (result.context) touched.set(options.toolCallId, result.context);
      return execute ? output : result.content;
    },
  }) as Tool;

/**
 * `middleware` adds the system text and the recalled notes to each request, and records the conversation. `tools` are
 * the session's and your `own`, which then pass its hooks and enter its transcript too.
 */
export function withMemory<Own extends ToolSet = Record<never, never>>(
  session: AgentSession,
  own?: Own,
): { tools: Own & ToolSet; middleware: LanguageModelMiddleware } {
  const touched = new Map<string, string>();
  const tools: ToolSet = {};
  for (const { name, description, input_schema } of session.tools) {
    tools[name] = through(session, touched, name, { description, inputSchema: jsonSchema(input_schema as object) });
  }
  for (const [name, tool] of Object.entries(own ?? {}) as [string, Tool][]) {
    tools[name] = tool.execute ? through(session, touched, name, tool) : tool;
  }
  return { tools: tools as Own & ToolSet, middleware: middlewareFor(session, touched) };
}
