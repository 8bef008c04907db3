// Connects a session to the AI SDK as tools and middleware, which work with any provider's model.
import { jsonSchema, type LanguageModelMiddleware, type Tool, type ToolSet } from "ai";
import type { AgentSession } from "../index.ts";
import { type Output, toAnswer } from "./ai-sdk/content.ts";
import { createMiddleware } from "./ai-sdk/middleware.ts";

/** If a tool streams its progress, its last value is the result. */
async function finalValue(output: unknown): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const value of output as AsyncIterable<unknown>) last = value;
  return last;
}

/** Formats a thrown value the way the SDK does for the model. */
function errorMessage(error: unknown): string {
  if (error instanceof Error) return error.message;
  return typeof error === "string" ? error : error == null ? "unknown error" : JSON.stringify(error);
}

/** Routes a tool's calls through the session. A tool with no `execute` is one of the session's built-in tools. */
const wrapTool = (session: AgentSession, contexts: Map<string, string>, name: string, tool: Tool): Tool =>
  ({
    ...tool,
    async execute(input, options) {
      const { toolCallId } = options;
      let [outcome, hasThrown]: [unknown, boolean] = [undefined, false];
      // The caller gets the tool's own output or error. The session records only what the SDK gives the model.
      const { context } = await session.run(
        { id: toolCallId, name, input },
        {
          signal: options.abortSignal,
          execute: tool.execute && (async (checkedInput) => finalValue(await tool.execute?.(checkedInput, options))),
          async answer(output) {
            outcome = output;
            const plain = { type: typeof output === "string" ? "text" : "json", value: output ?? null };
            return toAnswer(((await tool.toModelOutput?.({ toolCallId, input, output })) ?? plain) as Output);
          },
          failure(error) {
            [outcome, hasThrown] = [error, true];
            return { content: errorMessage(error) };
          },
        },
      );
      if (hasThrown) throw outcome;
      if (context) contexts.set(toolCallId, context);
      else contexts.delete(toolCallId);
      return outcome;
    },
  }) as Tool;

/**
 * `middleware` adds the system prompt and the recalled notes to each request, and records the conversation. `tools` has
 * the session's tools and your `own`. Calls to your tools then also go through the hooks and are recorded.
 */
export function withMemory<Own extends ToolSet = Record<never, never>>(
  session: AgentSession,
  own?: Own,
): { tools: Own & ToolSet; middleware: LanguageModelMiddleware } {
  const contexts = new Map<string, string>();
  const tools: ToolSet = {};
  for (const { name, description, input_schema } of session.tools) {
    tools[name] = wrapTool(session, contexts, name, { description, inputSchema: jsonSchema(input_schema as object) });
  }
  for (const [name, tool] of Object.entries(own ?? {}) as [string, Tool][]) {
    tools[name] = tool.execute ? wrapTool(session, contexts, name, tool) : tool;
  }
  return { tools: tools as Own & ToolSet, middleware: createMiddleware(session, contexts) };
}
