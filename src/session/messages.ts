// A conversation in the shape that Claude Code's transcripts give it, which is that of Anthropic's Messages API.

export interface TextBlock {
  type: "text";
  text: string;
}

export interface ToolCall {
  type: "tool_use";
  id: string;
  name: string;
  input: unknown;
}

interface ToolResult {
  type: "tool_result";
  tool_use_id: string;
  content: string | TextBlock[];
  is_error?: boolean;
}

/** Blocks of other kinds, such as images and thinking, pass through unchanged. */
export type Block = TextBlock | ToolCall | ToolResult;

export interface Message {
  role: "user" | "assistant";
  content: Block[];
}

export const textBlock = (text: string): TextBlock => ({ type: "text", text });

export const blocksOf = (content: string | Block[]): Block[] =>
  typeof content === "string" ? [textBlock(content)] : content;

export const callsIn = (content: Block[]): ToolCall[] => content.filter((block) => block.type === "tool_use");

const unanswered = ({ id }: ToolCall): ToolResult => ({
  type: "tool_result",
  tool_use_id: id,
  content: "This call has no result. It may not have run.",
  is_error: true,
});

/** One result for each call, and none without a call, before anything else. */
function answering(calls: ToolCall[], content: Block[]): Block[] {
  const results = new Map(
    content.flatMap((block) => (block.type === "tool_result" ? [[block.tool_use_id, block]] : [])),
  );
  const rest = content.filter((block) => block.type !== "tool_result");
  return [...calls.map((call) => results.get(call.id) ?? unanswered(call)), ...rest];
}

function merged(messages: Message[]): Message[] {
  const turns: Message[] = [];
  for (const { role, content } of messages) {
    const blocks = content.filter((block) => block.type !== "text" || block.text.trim());
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else if (blocks.length > 0) turns.push({ role, content: blocks });
  }
  return turns;
}

/** Messages that an API accepts, wherever the conversation was cut or broke off. */
export function wellFormed(messages: Message[]): Message[] {
  const turns = merged(messages);
  if (turns.at(-1)?.role === "assistant") turns.push({ role: "user", content: [] });
  return merged(
    turns.map(({ role, content }, i) => ({
      role,
      content: role === "user" ? answering(callsIn(turns[i - 1]?.content ?? []), content) : content,
    })),
  );
}
