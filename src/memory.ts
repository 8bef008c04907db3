import { contextApi } from "./library/context.ts";
import { healthApi } from "./library/health.ts";
import { hostsApi } from "./library/hosts.ts";
import { learnApi } from "./library/learn.ts";
import { notesApi } from "./library/notes.ts";
import { overviewApi } from "./library/overview.ts";
import { recallApi } from "./library/recall.ts";
import { createRuntime, type MemoryOptions, type Runtime } from "./library/runtime.ts";
import { sessionApi } from "./library/session.ts";
import { syncApi } from "./library/sync.ts";
import { upkeepApi } from "./library/upkeep.ts";
import { storeFolder } from "./notes/store-folder.ts";
import { CarryoverError } from "./system/errors.ts";
import { statOf } from "./system/files.ts";

export type Memory = Awaited<ReturnType<typeof openMemory>>;

function workingFolder(given: string | undefined): string {
  const missing = (message: string): CarryoverError =>
    new CarryoverError("not-found", message, { hint: "Go to a folder that exists, or name one." });
  let cwd: string;
  try {
    cwd = given ?? process.cwd();
  } catch {
    throw missing("The working folder has been deleted.");
  }
  if (statOf(cwd)?.isDirectory()) return cwd;
  throw missing(`There is no folder ${cwd}.`);
}

function rethrow(cause: unknown): never {
  if (cause instanceof CarryoverError) throw cause;
  throw new CarryoverError("unexpected", cause instanceof Error ? cause.message : String(cause), { cause });
}

/** Whatever goes wrong in a method, its caller meets one class of error. */
function withOneError<Methods extends Record<string, (...args: never[]) => Promise<unknown>>>(
  runtime: Runtime,
  methods: Methods,
): Methods {
  const guarded = Object.entries(methods).map(([name, method]) => [
    name,
    (...args: never[]) => runtime.call(async () => method(...args)).catch(rethrow),
  ]);
  return Object.fromEntries(guarded);
}

/** The memory of the project that `cwd` lies in. Each part loads its code when it is first used. */
export async function openMemory(options: MemoryOptions = {}) {
  // A tenant gets the instruction files of a folder only if the caller names one.
  const cwd = options.store?.offDisk && options.cwd === undefined ? storeFolder() : workingFolder(options.cwd);
  const store = options.store?.offDisk
    ? (await import("./library/store-outage.ts")).watchForOutages(options.store)
    : options.store;
  const runtime = createRuntime({ ...options, store, cwd, env: options.env ?? process.env });
  return {
    /** Where things are, and what the settings say. */
    workspace: runtime.workspace,
    ...withOneError(runtime, {
      ...overviewApi(runtime),
      ...contextApi(runtime),
      ...notesApi(runtime),
      ...recallApi(runtime),
      ...hostsApi(runtime),
      ...healthApi(runtime),
      ...learnApi(runtime),
      ...upkeepApi(runtime),
      ...sessionApi(runtime),
      ...syncApi(runtime),
      close: runtime.close,
    }),
  };
}
