// Opens a chat, and answers a single prompt for `chat -p`. The interactive loop is in interactive.ts.
import type { AgentSessionOptions, Approval } from "../index.ts";
import type { InternalMemory } from "../library/api.ts";
import { CarryoverError } from "../system/errors.ts";
import { lines, type ShortenPaths } from "../terminal/layout.ts";
import { answerPrompt } from "./agent-loop.ts";
import { withInterruptSignal } from "./interrupt.ts";
import type { TurnContext } from "./model.ts";
import { createScreen, type Screen } from "./screen.ts";

export interface ChatOptions extends Pick<AgentSessionOptions, "continue" | "resume" | "agent" | "model"> {
  /** Approves all changes to the project. A call that a hook or a permission rule asks about still needs an answer. */
  yes?: boolean;
}

/** What the `chat` command passes in. */
export interface CommandLine {
  memory: InternalMemory;
  short: ShortenPaths;
  /** Runs another command of the command line, and returns the text that it would print. */
  runCommand(name: string, args: string[], options: object): Promise<string>;
}

export interface Chat extends Omit<TurnContext, keyof Screen>, Screen {
  cli: CommandLine;
  /** The options to pass again when `/resume` starts another session. */
  sessionOptions: AgentSessionOptions;
}

type Confirm = (request: Approval, screen: Screen) => Promise<boolean>;

export async function openChat(cli: CommandLine, { yes, ...options }: ChatOptions, confirm: Confirm): Promise<Chat> {
  const screen = createScreen(cli.short);
  const approve = (request: Approval) => (yes && request.change ? true : confirm(request, screen));
  const sessionOptions = { files: true, approve, onEvent: screen.onEvent };
  const session = await cli.memory.startSession({ ...options, ...sessionOptions });
  const workspace = cli.memory.workspace();
  const { signal } = new AbortController();
  return { ...screen, cli, sessionOptions, session, workspace, rules: [], signal };
}

export const resumeHint = ({ session }: Chat): string =>
  `To continue this session: carryover chat --resume ${session.id}`;

export async function answerOnce(cli: CommandLine, options: ChatOptions, prompt: string): Promise<void> {
  if (!prompt.trim())
    throw new CarryoverError("bad-input", "There is no prompt.", { hint: "Give one after -p, or on standard input." });
  const chat = await openChat(cli, options, async ({ change }, screen) => {
    const asked = "A hook or a rule asks for approval, which -p cannot give. Run chat without -p.";
    screen.onWarning(change ? "With -p, a change to the project needs --yes." : asked);
    return false;
  });
  try {
    await withInterruptSignal((signal) => answerPrompt({ ...chat, signal }, prompt));
  } catch (error) {
    if (!(error instanceof CarryoverError) || error.code === "unwritable") throw error;
    throw new CarryoverError(error.code, error.message, { hint: lines(error.hint, resumeHint(chat)) });
  } finally {
    chat.endTurn();
  }
}
