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

export type Call = Omit<ToolCall, "type">;

export interface ToolResult {
  type: "tool_result";
  tool_use_id: string;
  content: string | TextBlock[];
  is_error?: boolean;
}

/** Blocks of other kinds, such as images and thinking, pass through unchanged. */
export type Block = TextBlock | ToolCall | ToolResult;

/** `original` is the block in another SDK's form, where this form would lose something. It is never sent as it is. */
export type RecordedBlock = Block & { original?: unknown };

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

/** Each call's result. Calls run in parallel, so one may be recorded several turns later, or before the call itself. */
function resultsOf(messages: Message[]): Map<ToolCall, ToolResult | undefined> {
  const results = new Map<ToolCall, ToolResult | undefined>();
  const [calls, early] = [new Map<string, ToolCall>(), new Map<string, ToolResult>()];
  for (const block of messages.flatMap(({ content }) => content)) {
    if (block.type === "tool_use") {
      calls.set(block.id, block);
      results.set(block, early.get(block.id));
      early.delete(block.id);
    } else if (block.type === "tool_result") {
      const call = calls.get(block.tool_use_id);
      if (call) results.set(call, block);
      else early.set(block.tool_use_id, block);
    }
  }
  return results;
}

export const callsWithoutResult = (messages: Message[]): ToolCall[] =>
  [...resultsOf(messages)].flatMap(([call, result]) => (result ? [] : call));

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
  const results = resultsOf(turns);
  return merged(
    turns.map(({ role, content }, i) => {
      if (role === "assistant") return { role, content };
      const answers = callsIn(turns[i - 1]?.content ?? []).map((call) => results.get(call) ?? unanswered(call));
      return { role, content: [...answers, ...content.filter((block) => block.type !== "tool_result")] };
    }),
  );
}
