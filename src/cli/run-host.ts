import { spawn } from "node:child_process";
import { once } from "node:events";
import os from "node:os";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { prepareCommand } from "../system/programs.ts";
import { isTerminal } from "../terminal/output.ts";
import type { Launch } from "../transcripts/handoff/launch.ts";

const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;

/** Runs a host on this terminal, and ends this process in the way that the host ended. */
export async function runHost({ program, args, cwd, env, cleanUp }: Launch, moreArgs: string[]): Promise<never> {
  // A terminal sends Ctrl-C to the host by itself, and a second one would mean "quit".
  const isFromKeys = (signal: string): boolean => (signal === "SIGINT" || signal === "SIGQUIT") && isTerminal("stdin");
  let ending: [code: number | null, signal: NodeJS.Signals | null];
  try {
    const command = prepareCommand(program, [...args, ...moreArgs], { ...process.env, ...env, PWD: cwd });
    const child = spawn(command.file, command.args, { ...command.options, cwd, stdio: "inherit" });
    for (const signal of SIGNALS) process.on(signal, () => isFromKeys(signal) || child.kill(signal));
    ending = (await once(child, "exit")) as typeof ending;
  } catch (cause) {
    const hint = "Add --print, and give the brief to the agent yourself.";
    throw new CarryoverError("external", `Cannot start ${program}: ${errorMessage(cause)}.`, { hint, cause });
  } finally {
    cleanUp();
  }
  const [code, signal] = ending;
  if (signal && SIGNALS.some((known) => known === signal)) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(signal ? 128 + os.constants.signals[signal] : code);
}
