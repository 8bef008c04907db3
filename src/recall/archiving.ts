// Keeps the archive in step with the cache, and within its limits.
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { deleteCopy, writeCopy } from "./archive-files.ts";
import { isLate, orReport, type Pass, projectOf } from "./pass.ts";
import type { Source } from "./source.ts";
import { cleanupDaysIn, dropSources } from "./vanished.ts";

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
    // A session of no known project is judged by the settings that hold everywhere.
    if (!isOnIn(projectOf(records, stale) || workspace.home)) continue;
    const held = index.read(() => {
      const source = index.find(stale.key);
      return source && { source, details: index.details(source), turns: index.passages(source) };
    });
    if (!held || (held.details.cwd && !isOnIn(held.details.cwd))) continue;
    const details = {
      ...held.details,
      cleanupDays: cleanupDays(held.source, { ...held.details, cleanupDays: undefined }),
    };
    const copy = await orReport(pass, () => writeCopy(workspace, held.source, details, held.turns));
    if (!copy) break;
    written.set(stale.key, { ...held.source, copy });
  }
  index.amend([...written.values()], ({ key, version }) => {
    const then = written.get(key);
    return { copy: then?.copy, copied: then?.version === version };
  });
}
