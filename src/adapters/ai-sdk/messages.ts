// Converts between the AI SDK's prompts and a session's messages.
import type { LanguageModelMiddleware } from "ai";
import type { Block, Message } from "../../index.ts";
import { type Prompt, toOutput, toUserParts } from "./content.ts";

type ReplyPart = Awaited<ReturnType<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>>["content"][number];

/** Converts prompts, text, calls and results. Other blocks are specific to one provider, and are left out. */
export function toPrompt(messages: Message[]): Prompt {
  const names = new Map<string, string>();
  return messages.flatMap(({ role, content }): Prompt => {
    if (role === "assistant") {
      const texts = content.flatMap((block) => (block.type === "text" ? { type: block.type, text: block.text } : []));
      const calls = content.flatMap((block) => {
        if (block.type !== "tool_use") return [];
        names.set(block.id, block.name);
        return { type: "tool-call" as const, toolCallId: block.id, toolName: block.name, input: block.input };
      });
      return texts.length + calls.length > 0 ? [{ role, content: [...texts, ...calls] }] : [];
    }
    const results = content.flatMap((block) => {
      if (block.type !== "tool_result") return [];
      const toolName = names.get(block.tool_use_id) ?? "";
      return { type: "tool-result" as const, toolCallId: block.tool_use_id, toolName, output: toOutput(block) };
    });
    const parts: Prompt = [
      { role: "tool", content: results },
      { role, content: content.flatMap(toUserParts) },
    ];
    return parts.filter((message) => message.content.length > 0);
  });
}

function parseInput(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return {}; // The SDK tells the model that its input was broken.
  }
}

/** Converts a part of a model's answer, if it is text or a tool call that the provider did not run itself. */
export function toBlocks(part: ReplyPart): Block[] {
  if (part.type === "text") return part.text ? [{ type: "text", text: part.text }] : [];
  if (part.type !== "tool-call" || part.providerExecuted) return [];
  return [{ type: "tool_use", id: part.toolCallId, name: part.toolName, input: parseInput(part.input) }];
}
