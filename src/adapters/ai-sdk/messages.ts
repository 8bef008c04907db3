// Between the AI SDK's prompts and a session's messages.
import type { LanguageModelMiddleware } from "ai";
import type { Block, Message } from "../../index.ts";

export type Prompt = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"]["prompt"];

export const textOf = (content: string | readonly { type: string; text?: string }[]): string =>
  typeof content === "string"
    ? content
    : content.flatMap((part) => (part.type === "text" ? (part.text ?? "") : [])).join("\n");

/** The text, calls and results of a conversation. Other blocks belong to one provider, and are left out. */
export function toPrompt(messages: Message[]): Prompt {
  const names = new Map<string, string>();
  return messages.flatMap(({ role, content }): Prompt => {
    const texts = content.flatMap((block) =>
      block.type === "text" ? { type: "text" as const, text: block.text } : [],
    );
    const calls = content.flatMap((block) => {
      if (block.type !== "tool_use") return [];
      names.set(block.id, block.name);
      return { type: "tool-call" as const, toolCallId: block.id, toolName: block.name, input: block.input };
    });
    const results = content.flatMap((block) => {
      if (block.type !== "tool_result") return [];
      const output = {
        type: block.is_error ? ("error-text" as const) : ("text" as const),
        value: textOf(block.content),
      };
      return {
        type: "tool-result" as const,
        toolCallId: block.tool_use_id,
        toolName: names.get(block.tool_use_id) ?? "",
        output,
      };
    });
    const parts: Prompt =
      role === "assistant"
        ? [{ role, content: [...texts, ...calls] }]
        : [
            { role: "tool", content: results },
            { role, content: texts },
          ];
    return parts.filter((message) => message.content.length > 0);
  });
}

function inputOf(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return {}; // The SDK tells the model that its input was broken.
  }
}

/** A part of a model's answer as a block, if it is text or a call for this side to run. */
export function toBlocks(part: {
  type: string;
  text?: string;
  toolCallId?: string;
  toolName?: string;
  input?: unknown;
  providerExecuted?: boolean;
}): Block[] {
  const { type, text, toolCallId: id = "", toolName: name = "", input, providerExecuted } = part;
  if (type === "text" && text) return [{ type, text }];
  return type === "tool-call" && !providerExecuted
    ? [{ type: "tool_use", id, name, input: inputOf(String(input)) }]
    : [];
}
