// The signature of a thinking block covers everything before it, and the API rejects the block if that has changed. A
// new instruction or date changes the system prompt, so each block is sent only with its original system prompt.
import type { Message } from "../index.ts";

const systemPromptByBlock = new WeakMap<object, string>();

const isThinking = ({ type }: { type: string }): boolean => type === "thinking" || type === "redacted_thinking";

/** A block that was cut off has no signature, and is never sent back. */
export function recordThinking({ content }: { content: { type: string; signature?: string }[] }, system: string): void {
  for (const block of content)
    if (block.signature || block.type === "redacted_thinking") systemPromptByBlock.set(block, system);
}

export const withValidThinking = (messages: Message[], system: string): Message[] =>
  messages
    .map(({ role, content }) => ({
      role,
      content: content.filter((block) => !isThinking(block) || systemPromptByBlock.get(block) === system),
    }))
    .filter(({ content }) => content.length > 0);
