// The library reads files synchronously, so slow calls run in another process, and the server stays free to answer.
import { type ChildProcess, fork } from "node:child_process";
import { CarryoverError } from "../system/errors.ts";
import type { Env } from "../workspace/machine-paths.ts";
import { type Call, errorReply, type Reply } from "./calls.ts";

export interface Job {
  id: number;
  cwd: string;
  call: Call;
}

export function createWorker(script: string, env: Env) {
  const waiting = new Map<number, (reply: Reply) => void>();
  let child: ChildProcess | undefined;
  let jobs = 0;

  function start(): ChildProcess {
    const started = fork(script, { env, execArgv: [], stdio: "ignore" });
    function ended(): void {
      if (child !== started) return;
      child = undefined;
      const error = new CarryoverError("external", "The work stopped before it was done.", { hint: "Try again." });
      for (const settle of waiting.values()) settle(errorReply(error));
      waiting.clear();
    }
    started.on("message", ({ id, reply }: { id: number; reply: Reply }) => {
      waiting.get(id)?.(reply);
      waiting.delete(id);
    });
    // It never keeps the server's own process alive.
    started.unref();
    started.channel?.unref();
    return started.on("exit", ended).on("error", ended);
  }

  return {
    answer: (cwd: string, call: Call): Promise<Reply> =>
      new Promise((settle) => {
        waiting.set(++jobs, settle);
        child ??= start();
        child.send({ id: jobs, cwd, call } satisfies Job);
      }),
    close: (): void => void child?.kill(),
  };
}
