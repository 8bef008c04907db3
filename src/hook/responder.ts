// Answers events in a process that lasts for a whole session, and so keeps the code loaded and the search index open.
import type { HookAnswer } from "../hosts/hooks.ts";
import type { HostName } from "../hosts/names.ts";
import { parseRecord } from "../hosts/reading/values.ts";
import { createMethods } from "../library/methods.ts";
import { createRuntime, type Runtime } from "../library/runtime.ts";
import { CLI_FILE } from "../system/cli-file.ts";
import { type JsonObject, statIfExists } from "../system/files.ts";
import { runCli } from "../system/run-cli.ts";
import type { Env } from "../workspace/machine-paths.ts";
import { answerEvent } from "./answer.ts";
import { createJobQueue, createNoteIndexer } from "./background.ts";
import { announceGlobalChanges } from "./global-steps.ts";
import { handleInput } from "./run.ts";

export interface Responder {
  /** Never throws. `cwd` is for an event that names no folder. */
  answer(id: unknown, name: HostName, input: JsonObject, cwd: string): Promise<object | undefined>;
  /** The host has stopped waiting for the answer with this id, so its text counts as not sent. */
  cancel(id: unknown): void;
  /** Loads the code of recall and indexes the notes, while the user is still typing. Never throws. */
  prepare(name: HostName, cwd: string): Promise<void>;
}

/** A cancellation may cross its answer, so requests are remembered for a while after they are answered. */
const MAX_CANCELLABLE = 32;
/** A command that takes this long is stuck, and would hold up those of later turns. */
const COMMAND_TIMEOUT_MS = 60_000;

/** Changes when the package is replaced, and is undefined once it is removed. */
const readPackageStamp = (): number | undefined => statIfExists(CLI_FILE)?.ctimeMs;

export function createResponder(env: Env): Responder {
  const { openOnce } = createRuntime({ cwd: ".", env });
  const stampAtStart = readPackageStamp();
  const waitingNotices: HookAnswer[] = [];
  const recent = new Map<unknown, AbortController>();
  const [indexNotes, enqueue] = [createNoteIndexer(env), createJobQueue()];
  let folder = "";

  function runtimeAt(cwd: string, actor: HostName): Runtime {
    folder = cwd;
    return { ...createRuntime({ cwd, env, actor, indexNotesElsewhere: () => indexNotes(folder) }), openOnce };
  }

  async function prepare(name: HostName, cwd: string): Promise<void> {
    if (readPackageStamp() !== stampAtStart) return;
    // A folder is watched from its second search on.
    for (const _ of [1, 2])
      await createMethods(runtimeAt(cwd, name))
        .recall("notes")
        .catch(() => undefined);
  }

  return {
    prepare,
    cancel: (id) => recent.get(id)?.abort(),
    answer(id, name, input, cwd) {
      const request = new AbortController();
      recent.set(id, request);
      if (recent.size > MAX_CANCELLABLE) recent.delete(recent.keys().next().value);
      return handleInput(name, input, cwd, env, async (host, event, onFailure) => {
        const [stamp, eventFolder] = [readPackageStamp(), event.cwd ?? cwd];
        const runCommand = async () =>
          parseRecord(await runCli(["hook", name, "-C", cwd], env, JSON.stringify(input), COMMAND_TIMEOUT_MS));
        // Indexing would delay the next answer and leave this process large, so the command does it in the background.
        if (stamp && event.kind.endsWith("-end")) {
          // The command's notices wait for the next answer, and there may be none. This one must not be lost.
          const runtime = runtimeAt(eventFolder, name);
          const urgent =
            event.kind === "turn-end" && stamp === stampAtStart
              ? await answerEvent(host, event, runtime, onFailure, { steps: [announceGlobalChanges] })
              : undefined;
          enqueue(JSON.stringify([event.kind, event.conversation, eventFolder]), async () => {
            const answer = await runCommand();
            if (typeof answer?.systemMessage === "string") waitingNotices.push({ notice: answer.systemMessage });
            // The agent may have saved notes in this turn.
            if (event.kind === "turn-end") void prepare(name, eventFolder);
          });
          return urgent;
        }
        // Two releases may have different cache formats, and would each keep rebuilding the other's cache.
        if (stamp && stamp !== stampAtStart) return runCommand();
        const options = { earlier: waitingNotices.splice(0), signal: request.signal };
        const answer = await answerEvent(host, event, runtimeAt(eventFolder, name), onFailure, options);
        if (event.kind === "start") setImmediate(prepare, name, eventFolder);
        return answer;
      });
    },
  };
}
