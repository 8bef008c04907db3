// The agent loop: send the conversation, run the tool calls in the reply, and repeat.
import { extractTexts } from "../hosts/reading/values.ts";
import { CarryoverError } from "../system/errors.ts";
import { CONTEXT_FULL_HINT, interruptedError } from "./api-errors.ts";
import { sendRequest, type TurnContext } from "./model.ts";

const MAX_STEPS = 100;
const EARLY_STOPS = new Map<string | null, string>([
  ["max_tokens", "The answer was cut off at the limit for its length."],
  ["model_context_window_exceeded", `The answer was cut off because the context is full. ${CONTEXT_FULL_HINT}`],
  ["refusal", "The model declined to answer."],
]);

async function nextReply(turn: TurnContext) {
  let shown = "";
  const onText = (text: string): void => {
    shown += text;
    turn.onText?.(text);
  };
  try {
    return await sendRequest({ ...turn, onText }, turn.session.messages());
  } catch (error) {
    // If the answer broke off, keep the part that the user has already seen.
    if (shown.trim()) turn.session.reply(shown);
    throw error;
  }
}

/** Answers one prompt, with as many tool calls as that takes. Returns the last text. */
export async function answerPrompt(turn: TurnContext, prompt: string): Promise<string> {
  const { session, signal } = turn;
  const startedAt = new Date();
  await session.prompt(prompt);
  for (let step = 0; step < MAX_STEPS; step++) {
    const reply = await nextReply({ ...turn, startedAt });
    const calls = session.reply(reply);
    // A truncated call could write half a file, so calls run only if the answer is complete.
    const isComplete = ["tool_use", "end_turn", "stop_sequence"].includes(reply.stop_reason ?? "");
    if (!isComplete)
      turn.onWarning(EARLY_STOPS.get(reply.stop_reason) ?? `The answer stopped early (${reply.stop_reason}).`);
    if (!isComplete || calls.length === 0) return extractTexts(reply.content).join("\n");
    for (const call of calls) {
      turn.onCall?.(call.name, call.input);
      const { isError, content } = await session.run(call, { signal });
      if (signal.aborted) throw interruptedError();
      if (isError) turn.onCall?.(call.name, call.input, content);
    }
  }
  throw new CarryoverError("too-large", `Stopped after ${MAX_STEPS} requests for one prompt.`, {
    hint: 'Type "continue" to let it go on.',
  });
}

export function compact(turn: TurnContext, focus: string | undefined): Promise<string> {
  return turn.session.compact(async ({ messages }) => {
    const { content, stop_reason } = await sendRequest({ ...turn, onText: undefined }, messages, { mayCall: false });
    if (stop_reason !== "end_turn") throw new Error(`The model did not finish it (${stop_reason}).`);
    return extractTexts(content).join("\n");
  }, focus);
}
