// Adds the session's context to each request of the AI SDK, and records the replies.
import type { LanguageModelMiddleware } from "ai";
import type { AgentSession } from "../../index.ts";
import { joinText, type Prompt, toAnswer, toPromptBlocks } from "./content.ts";
import { toBlocks, toPrompt } from "./messages.ts";

/** Records results that did not come from `execute`: the caller's answers, refused approvals and the SDK's errors. */
function recordOtherResults(session: AgentSession, turns: Prompt): void {
  const unanswered = new Set(session.unanswered().map(({ id }) => id));
  for (const { role, content } of turns.toReversed()) {
    for (const part of role === "tool" ? content : []) {
      if (part.type !== "tool-result" || !unanswered.delete(part.toolCallId)) continue;
      session.answer({ id: part.toolCallId }, toAnswer(part.output));
    }
  }
}

const textParts = (text?: string) => (text ? [{ type: "text" as const, text }] : []);

/** `contexts` maps the id of a tool call to the instructions that the call loaded. */
export function createMiddleware(session: AgentSession, contexts: Map<string, string>): LanguageModelMiddleware {
  const recalled = new Map<string, string>();
  let [lastPrompt, earlier]: [unknown, Prompt] = [undefined, []];

  function withContext(message: Prompt[number]): Prompt {
    if (message.role === "user") {
      return [{ ...message, content: [...message.content, ...textParts(recalled.get(joinText(message.content)))] }];
    }
    if (message.role !== "tool") return [message];
    const content = message.content.flatMap((part) =>
      "toolCallId" in part ? textParts(contexts.get(part.toolCallId)) : [],
    );
    return content.length > 0 ? [message, { role: "user", content }] : [message];
  }

  return {
    specificationVersion: "v3",

    async transformParams({ params }) {
      const turns = params.prompt.filter(({ role }) => role !== "system");
      const last = turns.at(-1);
      recordOtherResults(session, turns);
      // On a retry the SDK passes the same message object, which must not be recorded twice.
      if (last?.role === "user" && last !== lastPrompt) {
        const text = joinText(last.content);
        // If the caller sends only the new prompt, the session supplies the earlier turns.
        [lastPrompt, earlier] = [last, turns.length === 1 ? toPrompt(session.messages({ originals: true })) : []];
        if (turns.length === 1) recalled.clear();
        const hasFiles = last.content.some(({ type }) => type !== "text");
        const prompt = hasFiles ? toPromptBlocks(last.content) : text.trim() && text;
        const { context } = prompt ? await session.prompt(prompt) : { context: "" };
        if (context) recalled.set(text, context);
      }
      // A caller who answers a tool call may send the whole conversation, which already has the earlier turns.
      if (turns.filter(({ role }) => role === "user").length > 1) earlier = [];
      const firstTurn = params.prompt.findIndex(({ role }) => role !== "system");
      const system: Prompt = session.system ? [{ role: "system", content: session.system }] : [];
      const [callerSystem, rest] = [params.prompt.slice(0, firstTurn), params.prompt.slice(firstTurn)];
      return { ...params, prompt: [...callerSystem, ...system, ...earlier, ...rest.flatMap(withContext)] };
    },

    async wrapGenerate({ doGenerate, model }) {
      const result = await doGenerate();
      session.reply({ content: result.content.flatMap(toBlocks), model: model.modelId });
      return result;
    },

    async wrapStream({ doStream, model }) {
      const result = await doStream();
      let text = "";
      const stream = result.stream.pipeThrough<typeof result.stream extends ReadableStream<infer Part> ? Part : never>(
        new TransformStream({
          transform(part, controller) {
            if (part.type === "text-delta") text += part.delta;
            // A call may run as soon as it is passed on, and its result must follow it in the transcript.
            if (part.type === "tool-call" || part.type === "finish") {
              const call = part.type === "tool-call" ? toBlocks(part) : [];
              session.reply({ content: [...toBlocks({ type: "text", text }), ...call], model: model.modelId });
              text = "";
            }
            controller.enqueue(part);
          },
        }),
      );
      return { ...result, stream };
    },
  };
}
