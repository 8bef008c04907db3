// A vanished session is an archived one whose transcript was deleted before its host's clean-up was due. The user may
// have deleted it on purpose, so agents do not get it until the user chooses to keep it.
import { CarryoverError } from "../system/errors.ts";
import { refuseIfAgent } from "../workspace/started-by-agent.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { describeSession } from "./describe-session.ts";
import { eraseSessions, eraseSources } from "./erase.ts";
import { recordDeletions } from "./indexing/missing-transcripts.ts";
import type { Pass } from "./indexing/pass.ts";
import { withPass } from "./indexing/run.ts";
import type { SessionCache } from "./session-cache.ts";
import { groupNewestFirst, type SessionOptions, withSources } from "./sessions.ts";
import type { DeletionState, Source } from "./source.ts";

/** Describing a session is slow, so only the vanished ones are described. */
export const listVanishedSessions = (caches: SessionCache, workspace: Workspace, options: SessionOptions) =>
  withSources(caches, workspace, options, (sources, pass) =>
    groupNewestFirst(sources)
      .filter((group) => group.some(({ gone }) => gone === "early"))
      .slice(0, options.limit)
      .map((group) => describeSession(pass, group)),
  );

function withVanished<T>(
  caches: SessionCache,
  workspace: Workspace,
  id: string,
  state: DeletionState,
  use: (sources: Source[], pass: Pass) => Promise<T>,
): Promise<T> {
  refuseIfAgent(workspace.env, "review");
  return withPass(caches, workspace, { session: id, discoverOnly: true, onDisk: true }, (pass) => {
    const sources = pass.index.docs().filter(({ session, gone }) => session === id && gone === state);
    if (sources.length > 0) return use(sources, { ...pass, problems: [] });
    throw new CarryoverError("not-found", `There is no session "${id}" whose transcript was deleted early.`, {
      plain: { message: "This session is no longer in the archive, or its transcript is back." },
    });
  });
}

/** Makes the session available to agents again or, if `isKept` is false, takes that back. */
export function keepVanishedSession(
  caches: SessionCache,
  workspace: Workspace,
  id: string,
  isKept = true,
): Promise<void> {
  const [from, to] = isKept ? (["early", "kept"] as const) : (["kept", "early"] as const);
  return withVanished(caches, workspace, id, from, async (sources, pass) => {
    await recordDeletions(pass, sources, () => to);
    if (!pass.problems[0]) return;
    pass.index.update(sources, () => ({ gone: from }));
    throw new CarryoverError("forbidden", pass.problems[0]);
  });
}

/** Deletes the session from the archive and the cache. If only a subagent's transcript vanished, deletes only that. */
export async function eraseVanishedSession(caches: SessionCache, workspace: Workspace, id: string): Promise<void> {
  const isWhole = await withVanished(caches, workspace, id, "early", async (sources, pass) => {
    if (sources.some((source) => !pass.index.details(source).subagent)) return true;
    await eraseSources(pass, sources);
    return false;
  });
  if (isWhole) await eraseSessions(caches, workspace, [id]);
}
