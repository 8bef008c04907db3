import type { Readable } from "node:stream";
import { logHookRun } from "../hosts/hook-log.ts";
import type { HookEvent } from "../hosts/hooks.ts";
import { loadHost } from "../hosts/host.ts";
import type { HostName } from "../hosts/names.ts";
import { createRuntime } from "../library/runtime.ts";
import { errorMessage } from "../system/errors.ts";
import { clip } from "../system/format.ts";
import { type Env, resolveMachinePaths } from "../workspace/machine-paths.ts";
import { answerEvent } from "./answer.ts";
import { readEvent } from "./read-event.ts";

/** Reads one event and answers it. It never throws: failures go to a log, which the overview reports. */
export async function runHook(name: HostName, input: Readable, cwd: string, env: Env): Promise<object | undefined> {
  const failures: unknown[] = [];
  const onFailure = (error: unknown): undefined => void failures.push(error);
  let event: HookEvent | undefined;
  let answer: object | undefined;
  try {
    const host = await loadHost(name);
    event = host.hooks.decode(await readEvent(input), env);
    if (event) {
      const runtime = createRuntime({ cwd: event.cwd ?? cwd, env, actor: name });
      answer = await answerEvent(host, event, runtime, onFailure);
      await runtime.close();
    }
  } catch (error) {
    onFailure(error);
  }
  try {
    const causes = failures.map(errorMessage).join(" ");
    const message = causes && clip(await (await import("../secrets/index.ts")).maskSecrets(causes), 500);
    logHookRun(resolveMachinePaths(cwd, env), name, message ? { event: event?.name ?? "unknown", message } : undefined);
  } catch {
    // In a read-only home there is nowhere to log.
  }
  return answer;
}
