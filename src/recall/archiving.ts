// Keeps the archive in step with the cache, and within its limits.
import { HOUR } from "../system/words.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { deleteCopy, writeCopy } from "./archive-files.ts";
import { isLate, orReport, type Pass, projectOf } from "./pass.ts";
import type { Source } from "./source.ts";
import { cleanupDaysIn, dropSources } from "./vanished.ts";

/** A copy is written whole. Of more terms than this, that would hold up each turn, so hooks wait for the session to rest. */
const HUGE = 1_000_000;
const REST_MS = HOUR;

/** Takes copies out of the archive. A source with no transcript left goes from the cache too. */
export async function expire(pass: Pass, sources: Source[]): Promise<void> {
  const { index, workspace } = pass;
  await dropSources(
    pass,
    sources.filter(({ outlived }) => outlived),
  );
  const others = sources.filter(({ outlived }) => !outlived);
  for (const { copy } of others) if (copy) await orReport(pass, () => deleteCopy(workspace, copy));
  index.amend(others, () => ({ copy: undefined, copied: undefined }));
}

function memorySwitch(workspace: Workspace): (dir: string) => boolean {
  const known = new Map<string, boolean>();
  return (dir) => {
    if (!known.has(dir)) known.set(dir, workspaceAt(workspace, dir).autoMemory.enabled);
    return known.get(dir) === true;
  };
}

export async function archive(pass: Pass, sources: Source[]): Promise<void> {
  const { index, workspace, records } = pass;
  const isOnIn = memorySwitch(workspace);
  const cleanupDays = cleanupDaysIn(workspace);
  const written = new Map<string, Source>();
  for (const stale of sources) {
    if (written.size > 0 && isLate(pass)) break;
    if (pass.deadline && stale.length > HUGE && stale.modifiedMs > Date.now() - REST_MS) continue;
    // A session of no known project is judged by the settings that hold everywhere.
    if (!isOnIn(projectOf(records, stale) || workspace.home)) continue;
    const done = await orReport(pass, () =>
      index.read(() => {
        const source = index.find(stale.key);
        const held = source && index.details(source);
        if (!source || !held || (held.cwd && !isOnIn(held.cwd))) return true;
        const details = { ...held, cleanupDays: cleanupDays(source, { ...held, cleanupDays: undefined }) };
        written.set(source.key, { ...source, copy: writeCopy(workspace, source, details, index.lines(source)) });
        return true;
      }),
    );
    if (!done) break;
  }
  index.amend([...written.values()], ({ key, version }) => {
    const then = written.get(key);
    return { copy: then?.copy, copied: then?.version === version };
  });
}
