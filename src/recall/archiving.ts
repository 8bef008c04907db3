// Keeps the archive in step with the cache, and within its limits.
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { deleteCopy, writeCopy } from "./archive-files.ts";
import { isLate, orReport, type Pass, projectOf } from "./pass.ts";
import type { Source } from "./source.ts";
import { dropSources } from "./vanished.ts";

/** Takes copies out of the archive. A source with no transcript left goes from the cache too. */
export async function expire(pass: Pass, sources: Source[]): Promise<void> {
  const { index, workspace } = pass;
  await dropSources(
    pass,
    sources.filter(({ outlived }) => outlived),
  );
  const others = sources.filter(({ outlived }) => !outlived);
  for (const { copy } of others) if (copy) await orReport(pass, () => deleteCopy(workspace, copy));
  index.write(() => {
    for (const source of others.flatMap(({ key }) => index.find(key) ?? []))
      index.save({ ...source, copy: undefined, copied: undefined }, index.details(source));
  });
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
  const written: [Source, string][] = [];
  for (const stale of sources) {
    if (written.length > 0 && isLate(pass)) break;
    // A session of no known project is judged by the settings that hold everywhere.
    if (!isOnIn(projectOf(records, stale) || workspace.home)) continue;
    const held = index.read(() => {
      const source = index.find(stale.key);
      return source && { source, details: index.details(source), turns: index.passages(source) };
    });
    if (!held || (held.details.cwd && !isOnIn(held.details.cwd))) continue;
    const copy = await orReport(pass, () => writeCopy(workspace, held.source, held.details, held.turns));
    if (!copy) break;
    written.push([held.source, copy]);
  }
  if (written.length === 0) return;
  index.write(() => {
    for (const [{ key, version }, copy] of written) {
      const source = index.find(key);
      if (source) index.save({ ...source, copy, copied: source.version === version }, index.details(source));
    }
  });
}
