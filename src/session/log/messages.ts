// Messages in the format of Anthropic's Messages API, which Claude Code's transcripts use too.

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

/** `original` is the block in another SDK's format, if converting it lost information. Only adapters read it. */
export type RecordedBlock = Block & { original?: unknown };

export interface Message {
  role: "user" | "assistant";
  content: Block[];
}

export const textBlock = (text: string): TextBlock => ({ type: "text", text });

export const toBlocks = (content: string | Block[]): Block[] =>
  typeof content === "string" ? [textBlock(content)] : content;

export const toolCalls = (content: Block[]): ToolCall[] => content.filter((block) => block.type === "tool_use");

const missingResult = ({ id }: ToolCall): ToolResult => ({
  type: "tool_result",
  tool_use_id: id,
  content: "This call has no result. It may not have run.",
  is_error: true,
});

/** Pairs calls with results. Calls run in parallel, so a result may be recorded turns later, or before its call. */
export function matchResults(messages: Message[]): Map<ToolCall, ToolResult | undefined> {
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

function mergeTurns(messages: Message[]): Message[] {
  const turns: Message[] = [];
  for (const { role, content } of messages) {
    const blocks = content.filter((block) => block.type !== "text" || block.text.trim());
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else if (blocks.length > 0) turns.push({ role, content: blocks });
  }
  return turns;
}

/** Makes roles alternate and gives every call a result, so that an API accepts even an interrupted conversation. */
export function normalizeMessages(messages: Message[]): Message[] {
  const turns = mergeTurns(messages);
  if (turns.at(-1)?.role === "assistant") turns.push({ role: "user", content: [] });
  const results = matchResults(turns);
  return mergeTurns(
    turns.map(({ role, content }, i) => {
      if (role === "assistant") return { role, content };
      const answers = toolCalls(turns[i - 1]?.content ?? []).map((call) => results.get(call) ?? missingResult(call));
      return { role, content: [...answers, ...content.filter((block) => block.type !== "tool_result")] };
    }),
  );
}
