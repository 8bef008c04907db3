// The library reads files synchronously, so slow calls run in another process to keep the server responsive.
import { type ChildProcess, fork } from "node:child_process";
import { CarryoverError } from "../system/errors.ts";
import type { CacheProgress } from "../system/progress.ts";
import type { Env } from "../workspace/machine-paths.ts";
import { type Call, errorReply, type Reply } from "./calls.ts";

export interface Job {
  id: number;
  cwd: string;
  call: Call;
}

export type WorkerMessage = { id: number; reply: Reply } | { progress: CacheProgress };

export function createWorker(script: string, env: Env) {
  const waiting = new Map<number, (reply: Reply) => void>();
  let child: ChildProcess | undefined;
  let jobs = 0;
  let progress: CacheProgress | undefined;

  function start(): ChildProcess {
    const started = fork(script, { env, execArgv: [], stdio: "ignore" });
    function ended(): void {
      if (child !== started) return;
      child = undefined;
      progress = undefined;
      const error = new CarryoverError("external", "The worker process exited before it finished.", {
        hint: "Try again.",
      });
      for (const resolve of waiting.values()) resolve(errorReply(error));
      waiting.clear();
    }
    started.on("message", (message: WorkerMessage) => {
      progress = "progress" in message ? message.progress : undefined;
      if (!("reply" in message)) return;
      waiting.get(message.id)?.(message.reply);
      waiting.delete(message.id);
    });
    // A worker must not keep the server's process alive.
    started.unref();
    started.channel?.unref();
    return started.on("exit", ended).on("error", ended);
  }

  return {
    answer: (cwd: string, call: Call): Promise<Reply> =>
      new Promise((resolve) => {
        waiting.set(++jobs, resolve);
        child ??= start();
        child.send({ id: jobs, cwd, call } satisfies Job);
      }),
    progress: (): CacheProgress | undefined => progress,
    close: (): void => void child?.kill(),
  };
}
