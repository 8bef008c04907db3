// The agent's loop.
import { textsOf } from "../hosts/reading/values.ts";
import { CarryoverError } from "../system/errors.ts";
import { CONTEXT_FULL_HINT, interrupted } from "./failure.ts";
import { ask, type Talk } from "./model.ts";

const MAX_STEPS = 100;
const EARLY_STOPS = new Map<string | null, string>([
  ["max_tokens", "The answer was cut off at the limit for its length."],
  ["model_context_window_exceeded", `The answer was cut off because the context is full. ${CONTEXT_FULL_HINT}`],
  ["refusal", "The model declined to answer."],
]);

async function nextReply(talk: Talk) {
  let shown = "";
  const onText = (text: string): void => {
    shown += text;
    talk.onText?.(text);
  };
  try {
    return await ask({ ...talk, onText }, talk.session.messages());
  } catch (error) {
    // What the user has seen of a broken answer belongs to the conversation.
    if (shown.trim()) talk.session.reply(shown);
    throw error;
  }
}

/** Answers one prompt, with as many tool calls as that takes. Returns the last text. */
export async function takeTurn(talk: Talk, prompt: string): Promise<string> {
  const { session, signal } = talk;
  const began = new Date();
  await session.prompt(prompt);
  for (let step = 0; step < MAX_STEPS; step++) {
    const reply = await nextReply({ ...talk, began });
    const calls = session.reply(reply);
    // A call that was cut short would write half a file, so calls run only if the answer came to its own end.
    const isWhole = ["tool_use", "end_turn", "stop_sequence"].includes(reply.stop_reason ?? "");
    if (!isWhole)
      talk.onWarning(EARLY_STOPS.get(reply.stop_reason) ?? `The answer stopped early (${reply.stop_reason}).`);
    if (!isWhole || calls.length === 0) return textsOf(reply.content).join("\n");
    for (const call of calls) {
      talk.onCall?.(call.name, call.input);
      const { isError, content } = await session.run(call, { signal });
      if (signal.aborted) throw interrupted();
      if (isError) talk.onCall?.(call.name, call.input, content);
    }
  }
  throw new CarryoverError("too-large", `Stopped after ${MAX_STEPS} requests for one prompt.`, {
    hint: 'Say "go on" for more.',
  });
}

export function compact(talk: Talk, focus: string | undefined): Promise<string> {
  return talk.session.compact(async ({ messages }) => {
    const { content, stop_reason } = await ask({ ...talk, onText: undefined }, messages, { mayCall: false });
    if (stop_reason !== "end_turn") throw new Error(`The model did not finish it (${stop_reason}).`);
    return textsOf(content).join("\n");
  }, focus);
}
