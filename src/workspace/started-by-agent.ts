import { CarryoverError } from "../system/errors.ts";
import type { Env } from "./machine-paths.ts";

/** Variables that hosts set for the commands, hooks and servers that they start, and for background sessions. */
const MARKS = [
  "CLAUDECODE",
  "CLAUDE_CODE_SESSION_ID",
  "CLAUDE_CODE_SESSION_KIND",
  "CODEX_THREAD_ID",
  "CODEX_SANDBOX",
  "CODEX_SANDBOX_NETWORK_DISABLED",
  "GEMINI_CLI",
  "GEMINI_SESSION_ID",
  "OPENCODE",
  "CURSOR_AGENT",
  "AI_AGENT",
];

export const findAgentVariable = (env: Env): string | undefined => MARKS.find((name) => env[name]);

/** An agent may be misled, so some things are left to a person. `command` names the thing. */
export function refuseIfAgent(env: Env, command: string): void {
  const mark = findAgentVariable(env);
  if (!mark) return;
  throw new CarryoverError("forbidden", `A process that an agent started cannot run \`${command}\` (${mark} is set).`, {
    hint: "Run the same command, with all its arguments, in a terminal of your own.",
  });
}
