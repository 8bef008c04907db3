import type { Readable } from "node:stream";
import { logHookRun } from "../hosts/hook-log.ts";
import { type HookEvent, type HostHooks, loadHooks, type Moment } from "../hosts/hooks.ts";
import type { HostName } from "../hosts/transcript.ts";
import { createRuntime } from "../library/runtime.ts";
import { causeOf, codeOf } from "../system/errors.ts";
import { clip } from "../system/words.ts";
import { type Env, findPlaces } from "../workspace/places.ts";
import type { Answer } from "./call.ts";
import { givenIn } from "./given.ts";
import { readEvent } from "./read-event.ts";
import { STEPS } from "./steps.ts";

export interface HookProcess {
  input: Readable;
  cwd: string;
  env: Env;
}

const text = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

function momentOf({ events }: HostHooks, { hook_event_name: name, source }: HookEvent): Moment | undefined {
  const moment = Object.hasOwn(events, name) ? events[name] : undefined;
  return moment === "start" && (source === "compact" || source === "clear") ? "reset" : moment;
}

/** The one JSON value that all the hosts take, or nothing. */
function worded({ showsNotices }: HostHooks, event: HookEvent, answers: Answer[]): object | undefined {
  const additionalContext = answers.flatMap(({ context }) => context || []).join("\n\n");
  const systemMessage = showsNotices ? answers.flatMap(({ notice }) => notice || []).join(". ") : "";
  if (!additionalContext && !systemMessage) return undefined;
  return {
    ...(additionalContext && { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext } }),
    ...(systemMessage && { systemMessage }),
  };
}

async function answer(
  host: HostName,
  event: HookEvent,
  { cwd, env }: HookProcess,
  failures: unknown[],
): Promise<object | undefined> {
  const hooks = await loadHooks(host);
  const moment = momentOf(hooks, event);
  if (!moment) return undefined;
  const launchFolder = text(hooks.launchFolderVariable && env[hooks.launchFolderVariable]) ?? text(event.cwd) ?? cwd;
  const runtime = createRuntime({ cwd: launchFolder, env, actor: host });
  const workspace = runtime.workspace();
  const given = givenIn(workspace, JSON.stringify([host, event.session_id, event.agent_id, workspace.root]));
  // One moment's settings hold for the whole run.
  const call = { host, hooks, event, runtime: { ...runtime, workspace: () => workspace }, workspace, given };
  const answers: Answer[] = [];
  for (const step of STEPS[moment]) {
    try {
      answers.push((await step(call)) ?? {});
    } catch (error) {
      if (codeOf(error) !== "busy") failures.push(error);
    }
  }
  await runtime.close().catch((error) => failures.push(error));
  return worded(hooks, event, answers);
}

/** Answers one event. It never throws: what goes wrong is logged, for the overview to report. */
export async function runHook(host: HostName, hookProcess: HookProcess): Promise<object | undefined> {
  const failures: unknown[] = [];
  const failed = (error: unknown): undefined => void failures.push(error);
  const event = await readEvent(hookProcess.input).catch(failed);
  const result = event && (await answer(host, event, hookProcess, failures).catch(failed));
  try {
    const message =
      failures.length > 0 && (await (await import("../secrets/index.ts")).maskSecrets(failures.map(causeOf).join(" ")));
    const failure = message
      ? { event: clip(event?.hook_event_name ?? "unknown", 40), message: clip(message, 500) }
      : undefined;
    logHookRun(findPlaces(hookProcess.cwd, hookProcess.env), host, failure);
  } catch {
    // In a read-only home there is nowhere to tell of it.
  }
  return result;
}
