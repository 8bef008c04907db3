// What the one-shot and the interactive chat share.

import type { AgentSessionOptions, Approval } from "../index.ts";
import type { InternalMemory } from "../library/api.ts";
import { CarryoverError } from "../system/errors.ts";
import { lines, type Short } from "../terminal/layout.ts";
import { interruptibly } from "./interrupt.ts";
import type { Talk } from "./model.ts";
import { type Screen, screenOf } from "./screen.ts";
import { takeTurn } from "./turn.ts";

export interface ChatOptions extends Pick<AgentSessionOptions, "continue" | "resume" | "agent" | "model"> {
  /** Changes to the project need no answer. What a hook asks about still does. */
  yes?: boolean;
}

/** What the `chat` command passes in. */
export interface CommandLine {
  memory: InternalMemory;
  short: Short;
  /** Runs another command of the command line, and returns the text that it would print. */
  runCommand(name: string, args: string[], options: object): Promise<string>;
}

export interface Chat extends Omit<Talk, keyof Screen>, Screen {
  call: CommandLine;
  /** The options that each of its sessions starts with. */
  shared: AgentSessionOptions;
}

type Confirm = (request: Approval, screen: Screen) => Promise<boolean>;

export async function openChat(call: CommandLine, { yes, ...options }: ChatOptions, confirm: Confirm): Promise<Chat> {
  const screen = screenOf(call.short);
  const approve = (request: Approval) => (yes && request.change ? true : confirm(request, screen));
  const shared = { files: true, approve, onEvent: screen.onEvent };
  const session = await call.memory.startSession({ ...options, ...shared });
  const workspace = call.memory.workspace();
  return { ...screen, call, shared, session, workspace, rules: [], signal: new AbortController().signal };
}

export const resumeHint = ({ session }: Chat): string =>
  `To go on with this session: carryover chat --resume ${session.id}`;

/** `chat -p`. */
export async function answerOnce(call: CommandLine, options: ChatOptions, prompt: string): Promise<void> {
  if (!prompt.trim())
    throw new CarryoverError("bad-input", "There is no prompt.", { hint: "Give one after -p, or on standard input." });
  const chat = await openChat(call, options, async ({ change }, screen) => {
    const asked = "With -p, there is nobody for a hook or a rule to ask.";
    screen.onWarning(change ? "With -p, a change to the project needs --yes." : asked);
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
