import type { Context, ContextOptions } from "../context/context.ts";
import type { Explanation } from "../context/explanation.ts";
import type { PastFile } from "../context/past.ts";
import type { SessionContext } from "../hosts/claude-code/loaded.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { CarryoverError } from "../system/errors.ts";
import type { TrustState } from "../upkeep/grant-trust.ts";
import type { Switched } from "../upkeep/switch.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { diskBookOf, diskOf, notebookOf, wholeFolder } from "./notebooks.ts";
import { recallApi, type Session } from "./recall.ts";
import type { Runtime } from "./runtime.ts";

export type { Context, ContextOptions } from "../context/context.ts";
export type { Explanation } from "../context/explanation.ts";
export type { IndexReport } from "../context/index-file.ts";
export type { LoadedFile, Scope, SkippedFile } from "../instructions/types.ts";
export type { Switched, TrustState };

export type PastContext = Pick<Session, "sessionId" | "at" | "title"> &
  Omit<SessionContext, "files"> & { files: PastFile[] };

/** Unlike `notebookOf`, this is also given for a folder that is untrusted or switched off, so that it can be reported. */
export async function noteFolderOf(runtime: Runtime, workspace: Workspace): Promise<NoteFolder> {
  const { store, agent } = runtime.options;
  if (agent !== undefined && workspace.autoMemory.enabled) return notebookOf(runtime, workspace);
  const { enabled, dir } = workspace.autoMemory;
  const untrusted = isUntrustedMemory(workspace);
  // Where two projects share a folder, this gives only this project's part of it.
  if (!store && enabled && !untrusted) return diskBookOf(runtime, workspace);
  return { ...wholeFolder(runtime, store ?? (await diskOf(runtime, workspace)), dir), untrusted };
}

export async function contextIn(runtime: Runtime, workspace: Workspace, options?: ContextOptions): Promise<Context> {
  const { loadContext } = await import("../context/context.ts");
  return loadContext(workspace, await noteFolderOf(runtime, workspace), options);
}

export const contextApi = (runtime: Runtime) => ({
  /** What Claude Code would load here, what waits for a touch, and what it would skip. It writes nothing. */
  context: async (options?: ContextOptions): Promise<Context> => contextIn(runtime, runtime.workspace(), options),

  /** What a past Claude Code session really loaded and was handed, by its transcript. By default, this project's latest. */
  async pastContext(sessionId?: string): Promise<PastContext> {
    const { session, sessions } = recallApi(runtime);
    const past = sessionId
      ? await session(sessionId, { allProjects: true })
      : (await sessions({ host: "claude-code", limit: 1 }))[0];
    if (!past) throw new CarryoverError("not-found", "This project has no Claude Code session yet.");
    if (past.host !== "claude-code" || !past.resume) {
      throw new CarryoverError(
        "not-found",
        `Session ${past.sessionId} has no Claude Code transcript, and only those record what loaded.`,
        {
          hint: "See `carryover sessions --host claude-code`.",
        },
      );
    }
    const { readSessionContext } = await import("../hosts/claude-code/loaded.ts");
    const { withholdUntrusted } = await import("../context/past.ts");
    const loaded = await readSessionContext(past.path);
    const files = withholdUntrusted(runtime.workspace(), past.cwd, loaded.files);
    return { sessionId: past.sessionId, at: past.at, title: past.title, ...loaded, files };
  },

  /** Why a file, or each line that holds some words, does or does not reach the agent. */
  async why(pathOrWords: string, options: Pick<ContextOptions, "touch"> = {}): Promise<Explanation[]> {
    const workspace = runtime.workspace();
    const { why } = await import("../context/why.ts");
    return why(workspace, await noteFolderOf(runtime, workspace), pathOrWords, [options.touch ?? []].flat());
  },

  /** Switches auto memory on or off. A process that an agent started may only switch it off. */
  async setAutoMemory(enabled: boolean, scope: Switched["scope"] = "user"): Promise<Switched> {
    return (await import("../upkeep/switch.ts")).switchAutoMemory(runtime.workspace(), enabled, scope);
  },

  /** Trusts this project, or takes that back. A process that an agent started may only take it back. */
  async setTrust(trusted: boolean): Promise<TrustState> {
    return (await import("../upkeep/grant-trust.ts")).setTrust(runtime.workspace(), trusted);
  },
});
