import path from "node:path";
import { DEFAULT_CLEANUP_DAYS } from "../hosts/retention.ts";
import type { Caches } from "../search/caches.ts";
import { DAY } from "../system/format.ts";
import { isExpired, readRetention } from "../transcripts/archive/settings.ts";
import { catchUp } from "../transcripts/catch-up.ts";
import { findSetting, isRepositoryScope, type SettingsFile } from "../workspace/settings.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { type Confirmation, checkMayDelete, type Deleted, Deletion, type Left } from "./deletion.ts";
import { listStoredSessions, type StoredSession } from "./stored-sessions.ts";

export interface Sweep {
  days: number;
  /** The settings file that sets `days`, or `default`. */
  setBy: string;
  /** Whether the sessions are archived before they are deleted. */
  archives: boolean;
  sessions: string[];
  deletes: Deleted[];
  left: Left[];
  /** False for a plan that was not carried out. */
  done: boolean;
}

export type SweepOptions = Confirmation<Sweep>;

const TRANSCRIPT_NAME = /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|agent-[\w-]+)\.jsonl$/;

/** Checks that Claude Code wrote the transcripts, since a user's own `.jsonl` file may be among them. */
const isFromClaudeCode = ({ host, cwd, transcripts }: StoredSession): boolean =>
  host === "claude-code" &&
  transcripts.length > 0 &&
  (cwd !== null || transcripts.every((file) => TRANSCRIPT_NAME.test(path.basename(file))));

/** Plans to delete the `old` sessions with their snapshots, and any old snapshots that have no transcript. */
function planDeletion(workspace: Workspace, all: StoredSession[], old: StoredSession[], cutoff: number): Deletion {
  const deletion = new Deletion(workspace);
  for (const session of old) deletion.addSession(session);
  const inUse = all.flatMap(({ sessionId, transcripts }) =>
    transcripts.flatMap((file) => [sessionId, path.parse(file).name]),
  );
  deletion.addUnusedSnapshots(new Set(inUse), cutoff);
  return deletion;
}

/** Returns a test for sessions that should be in the archive but are not. */
function needsArchiving(workspace: Workspace): (session: StoredSession) => boolean {
  const retention = readRetention(workspace);
  return ({ isArchived, modifiedMs, project, cwd }) =>
    retention.on &&
    !isArchived &&
    !isExpired(retention, modifiedMs) &&
    [project ?? workspace.home, cwd ?? workspace.home].every((dir) => workspaceAt(workspace, dir).autoMemory.enabled);
}

/** A repository's settings can delay a deletion but never cause one. The function returned says why a session stays. */
function keptByProject(workspace: Workspace): (session: StoredSession) => string | undefined {
  const settingsIn = new Map<string, SettingsFile[]>();
  return ({ project, cwd, modifiedMs }) => {
    const files = [project, cwd].flatMap((dir) => {
      if (!dir) return [];
      if (!settingsIn.has(dir)) settingsIn.set(dir, workspaceAt(workspace, dir).settings);
      return settingsIn.get(dir)?.filter(({ scope }) => isRepositoryScope(scope)) ?? [];
    });
    const longer = files.find(({ values }) => modifiedMs >= Date.now() - Number(values.cleanupPeriodDays) * DAY);
    const broken = files.find(({ error }) => error);
    if (longer) return `cleanupPeriodDays in ${longer.path} keeps it longer`;
    return broken && `${broken.path} has an error, and might set a longer period`;
  };
}

/** Deletes Claude Code's transcripts and snapshots that are older than `cleanupPeriodDays`, in every project. */
export async function sweep(caches: Caches, workspace: Workspace, { confirm }: SweepOptions): Promise<Sweep> {
  const setting = findSetting(checkMayDelete(workspace, "sweep"), "cleanupPeriodDays", "number");
  const days = setting?.value ?? DEFAULT_CLEANUP_DAYS;
  const cutoff = Date.now() - days * DAY;
  const isPastCutoff = (session: StoredSession): boolean => isFromClaudeCode(session) && session.modifiedMs < cutoff;
  const whyKept = setting?.scope === "managed" ? () => undefined : keptByProject(workspace);
  const isDue = (session: StoredSession): boolean => isPastCutoff(session) && !whyKept(session);
  const policy = { days, setBy: setting?.path ?? "default", archives: readRetention(workspace).on };
  const before = await listStoredSessions(caches, workspace);
  const kept = before.filter(isPastCutoff).flatMap((session): Left[] => {
    const reason = whyKept(session);
    return reason ? session.transcripts.map((file) => ({ path: file, reason })) : [];
  });
  const report = (sessions: StoredSession[], { items: deletes, left }: Deletion, done: boolean): Sweep => {
    const deletedPaths = new Set(deletes.map((item) => item.path));
    const deleted = sessions.filter(({ transcripts }) => transcripts.some((file) => deletedPaths.has(file)));
    return { ...policy, sessions: deleted.map(({ sessionId }) => sessionId), deletes, left: [...kept, ...left], done };
  };

  const old = before.filter(isDue);
  const plan = report(old, planDeletion(workspace, before, old, cutoff), false);
  if (plan.deletes.length === 0 || (confirm && !(await confirm(plan)))) return plan;

  if (policy.archives) await catchUp(caches, workspace, {});
  // Check again, since a session may have been resumed while the user was being asked.
  const shown = new Set(old.map(({ sessionId }) => sessionId));
  const now = await listStoredSessions(caches, workspace);
  const due = now.filter((session) => shown.has(session.sessionId) && isDue(session));
  const unarchived = new Set(due.filter(needsArchiving(workspace)));
  const deletable = due.filter((session) => !unarchived.has(session));
  const deletion = planDeletion(workspace, now, deletable, cutoff);
  for (const file of [...unarchived].flatMap(({ transcripts }) => transcripts))
    deletion.leave(file, "it could not be archived");
  deletion.run();
  await listStoredSessions(caches, workspace); // This removes the deleted transcripts from the cache.
  return report(deletable, deletion, true);
}
