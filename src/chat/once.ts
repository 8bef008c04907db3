import { CarryoverError } from "../system/errors.ts";
import { lines } from "../terminal/layout.ts";
import { type Chat, type ChatOptions, openChat, resumeHint } from "./chat.ts";
import { interruptibly } from "./interrupt.ts";
import { takeTurn } from "./turn.ts";

/** `chat -p`. */
export async function answerOnce(call: Chat["call"], options: ChatOptions, prompt: string): Promise<void> {
  if (!prompt.trim())
    throw new CarryoverError("bad-input", "There is no prompt.", { hint: "Give one after -p, or on standard input." });
  const chat = await openChat(call, options, async ({ change }, screen) => {
    screen.onWarning(
      change
        ? "With -p, a change to the project needs --yes."
        : "With -p, there is nobody for a hook or a rule to ask.",
    );
    return false;
  });
  try {
    await interruptibly((signal) => takeTurn({ ...chat, signal }, prompt));
  } catch (error) {
    if (!(error instanceof CarryoverError) || error.code === "unwritable") throw error;
    throw new CarryoverError(error.code, error.message, { hint: lines(error.hint, resumeHint(chat)) });
  } finally {
    chat.endTurn();
  }
}
