// Reads from the summaries of sessions which notes they were given and which they opened.
import path from "node:path";
import { cachedByText, uniqueBy } from "../system/collections.ts";
import { realPath, resolveFrom } from "../system/paths.ts";
import { defaultMemoryDir } from "../workspace/auto-memory.ts";
import type { Pass } from "./indexing/pass.ts";
import { resolveSessionProject } from "./records.ts";
import type { Source } from "./source.ts";
import type { Use } from "./summary/types.ts";

export interface NoteUsage {
  /** How often the note was added to a prompt, and how often an agent read it. */
  recalled: number;
  opened: number;
  /** The number of sessions that did either. */
  sessions: number;
  lastRecalled: string | null;
  lastOpened: string | null;
  /** The later of those two. */
  lastUsed: string | null;
}

export interface Usage {
  /** Each note that was used, by its `path`. */
  notes: Record<string, NoteUsage>;
  /** How many sessions were counted, and when the first of them began. */
  sessions: number;
  since: string | null;
  /** False if some sessions were left out, because time ran out or they could not be read. */
  complete: boolean;
}

/** A `path` is absolute here, and the links among its folders are resolved. */
export type SessionUse = Use & { session: string; project: string };

export function readUses({ index, workspace, records }: Pass, sources: Source[]): SessionUse[] {
  const realDir = cachedByText(realPath);
  function locate(file: string, source: Source, project: string): string {
    const cwd = path.isAbsolute(file) ? "" : index.details(source).cwd || source.scope;
    let { dir, base } = path.parse(resolveFrom(cwd, file, workspace.home));
    // `relink` moved the notes along with the sessions.
    const old = project !== source.scope && defaultMemoryDir(workspace, source.scope);
    if (old && (dir + path.sep).startsWith(old + path.sep))
      dir = defaultMemoryDir(workspace, project) + dir.slice(old.length);
    return path.join(realDir(dir), base);
  }
  // Of two equal uses `countUses` keeps the later in this list, and a fork usually ends after its original.
  return sources
    .toSorted((a, b) => b.last - a.last)
    .flatMap((source) => {
      const stored = index.summaryFields(source, ["$.done.uses", "$.latest.uses"]) as (Use[] | null)[];
      const [{ session }, project] = [source, resolveSessionProject(records, source)];
      return stored
        .flatMap((uses) => uses ?? [])
        .map((use) => ({
          ...use,
          session,
          project,
          ...("path" in use && { path: locate(use.path, source, project) }),
        }));
    });
}

export function countUses(uses: SessionUse[]): NoteUsage {
  // A fork keeps the calls that it copied once the original is gone, and a host may write a record twice.
  const distinct = uniqueBy(uses, (use) => `${use.at} ${use.call} ${use.recalled}`);
  const [recalled, opened] = [distinct.filter((use) => use.recalled), distinct.filter((use) => !use.recalled)];
  const latest = (some: SessionUse[]) =>
    some
      .map(({ at }) => at)
      .sort()
      .at(-1) ?? null;
  return {
    recalled: recalled.length,
    opened: opened.length,
    sessions: new Set(distinct.map(({ session }) => session)).size,
    lastRecalled: latest(recalled),
    lastOpened: latest(opened),
    lastUsed: latest(distinct),
  };
}

export const NEVER_USED = countUses([]);
export const NOTHING_COUNTED: Usage = { notes: {}, sessions: 0, since: null, complete: false };
