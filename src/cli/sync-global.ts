// The part of `sync` that covers the global notes and the user's instruction files.
import { isDeepStrictEqual } from "node:util";
import type { Synced, SyncFailure, SyncOptions, SyncStatus } from "../index.ts";
import { errorMessage } from "../system/errors.ts";
import { lines } from "../terminal/layout.ts";
import { style } from "../terminal/output.ts";
import { type Invocation, type Option, usageError } from "./command.ts";
import { type CONFIRM_OPTIONS, confirmPlan } from "./confirm.ts";
import { formatSyncReport, formatSyncStatus } from "./format/sync.ts";

type Call = Invocation<typeof CONFIRM_OPTIONS & { stop: Option }>;
export type GlobalResult = Synced | SyncFailure | SyncStatus;

const GLOBAL = { scope: "global" } as const;
const TITLE = "Global notes and instruction files";
export const GLOBAL_NOT_SYNCED = "Global notes are not synced. To start, run `carryover sync REMOTE --global`.";

/** Returns the remote that all synced projects use. */
async function findSharedRemote({ memory }: Call): Promise<string> {
  const [only, other] = await memory.syncRemotes();
  if (only && !other) return only.address;
  throw usageError(GLOBAL_NOT_SYNCED);
}

/** Runs `sync --global`. Before the first sync with a remote, it shows what would be exchanged and asks. */
export async function syncGlobal(call: Call, syncOptions: SyncOptions): Promise<Synced> {
  const { args, options, memory, short } = call;
  const status = await memory.syncStatus(GLOBAL);
  const remote = args[0] ?? (status ? undefined : await findSharedRemote(call));
  const chosen = { ...syncOptions, ...GLOBAL, remote };
  if (remote !== undefined && !options.yes && !options["dry-run"]) {
    // The remote may change while the question is on the screen, so it is asked until the agreed plan still holds.
    for (let agreed: Synced | undefined; ; ) {
      const preview = await memory.sync({ ...chosen, dryRun: true });
      if (isDeepStrictEqual(preview, agreed) || (status?.lastSuccess && preview.remote === status.remote)) break;
      const title = agreed ? "The files changed while you were deciding." : TITLE;
      const plan = lines(title, formatSyncReport(preview, { "dry-run": true }, short));
      await confirmPlan(options, plan, "Sync them from now on?");
      agreed = preview;
    }
  }
  return memory.sync(chosen);
}

/** Adds the global files to a sync that names no remote, if they are synced. A failure does not stop the projects. */
export async function syncGlobalIfOn({ args, memory }: Call, syncOptions: SyncOptions) {
  if (args.length > 0) return undefined;
  try {
    const status = await memory.syncStatus(GLOBAL);
    const isWanted = status && (status.auto || !syncOptions.background || syncOptions.auto !== undefined);
    return isWanted ? await memory.sync({ ...syncOptions, ...GLOBAL }) : undefined;
  } catch (error) {
    return { project: memory.workspace().configDir, error: errorMessage(error) } satisfies SyncFailure;
  }
}

/** Formats the global part of a command that was also about projects. */
export function formatGlobal(result: GlobalResult, { options, short }: Call): string {
  const title = style.bold(TITLE);
  if (options.stop) return lines(title, "These are still synced. To stop that, run `carryover sync --stop --global`.");
  if ("error" in result) return lines(title, style.red(short(result.error)));
  return lines(title, "unsent" in result ? formatSyncStatus(result, short) : formatSyncReport(result, options, short));
}
