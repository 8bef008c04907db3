// What the one-shot and the interactive chat share.
import type { AgentSessionOptions, Approval, Memory } from "../index.ts";
import type { Short } from "../terminal/layout.ts";
import type { Talk } from "./model.ts";
import { type Screen, screenOf } from "./screen.ts";

export interface ChatOptions extends Pick<AgentSessionOptions, "continue" | "resume" | "agent" | "model"> {
  /** Changes to the project need no answer. What a hook asks about still does. */
  yes?: boolean;
}

/** What the `chat` command passes in. */
export interface CommandLine {
  memory: Memory;
  short: Short;
  /** Runs another command of the command line, and returns the text that it would print. */
  runCommand(name: string, args: string[], options: object): Promise<string>;
}

export interface Chat extends Omit<Talk, keyof Screen>, Screen {
  call: CommandLine;
  /** The options that each of its sessions starts with. */
  shared: AgentSessionOptions;
}

export async function openChat(
  call: Chat["call"],
  { yes, ...options }: ChatOptions,
  confirm: (request: Approval, screen: Screen) => Promise<boolean>,
): Promise<Chat> {
  const screen = screenOf(call.short);
  const approve = (request: Approval) => (yes && request.change ? true : confirm(request, screen));
  const shared = { files: true, approve, onEvent: screen.onEvent };
  const session = await call.memory.startSession({ ...options, ...shared });
  return {
    ...screen,
    call,
    shared,
    session,
    workspace: call.memory.workspace(),
    rules: [],
    signal: new AbortController().signal,
  };
}

export const resumeHint = ({ session }: Chat): string =>
  `To go on with this session: carryover chat --resume ${session.id}`;
