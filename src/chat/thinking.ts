// A thinking block is signed for all that came before it, and the API refuses it once that has changed. In a chat the
// system text changes with a new rule and with the date, so each block is sent only with the text that it was made with.
import type { Message } from "../index.ts";

const systemOfBlock = new WeakMap<object, string>();

const isThinking = ({ type }: { type: string }): boolean => type === "thinking" || type === "redacted_thinking";

/** A block that was cut off has no signature, and is never sent back. */
export function noteThinking({ content }: { content: { type: string; signature?: string }[] }, system: string): void {
  for (const block of content)
    if (block.signature || block.type === "redacted_thinking") systemOfBlock.set(block, system);
}

export const withValidThinking = (messages: Message[], system: string): Message[] =>
  messages
    .map(({ role, content }) => ({
      role,
      content: content.filter((block) => !isThinking(block) || systemOfBlock.get(block) === system),
    }))
    .filter(({ content }) => content.length > 0);
