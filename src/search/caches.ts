import type { Turn } from "../hosts/transcript.ts";
import type { Note } from "../notes/format.ts";
import type { ReportProgress } from "../system/progress.ts";
import type { Source, SourceDetails } from "../transcripts/source.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Cache } from "./cache.ts";
import type { Doc, TextIndex } from "./text-index.ts";
import { FolderWatcher } from "./watch.ts";

export type NoteIndex = TextIndex<Doc, Note>;
export type SessionTextIndex = TextIndex<Source, SourceDetails, Turn>;

/** The search indexes of an open memory. Notes have their own file, so that recall never waits for session indexing. */
export class Caches {
  readonly notes: Cache<NoteIndex>;
  readonly sessions: Cache<SessionTextIndex>;
  /** A second connection to the same file, so that a prompt does not queue behind indexing in this process. */
  readonly sessionsToRead: Cache<SessionTextIndex>;
  /** Whether the notes are in a store that the caller supplied. Such notes are never copied to this machine's disk. */
  readonly hasCustomStore: boolean;
  readonly dataDir: string;
  /** Has another process index many notes at once, so that a long-lived one stays small and responsive. */
  readonly indexNotesElsewhere: (() => Promise<unknown>) | undefined;
  readonly onCacheProgress: ReportProgress | undefined;
  private readonly watchers = new Map<string, FolderWatcher>();

  constructor(
    { dataDir }: Pick<Workspace, "dataDir">,
    hasCustomStore: boolean,
    { indexNotesElsewhere, onCacheProgress }: Partial<Pick<Caches, "indexNotesElsewhere" | "onCacheProgress">> = {},
  ) {
    this.indexNotesElsewhere = indexNotesElsewhere;
    this.onCacheProgress = onCacheProgress;
    this.dataDir = dataDir;
    this.hasCustomStore = hasCustomStore;
    this.notes = new Cache(hasCustomStore ? undefined : dataDir, "notes");
    this.sessions = new Cache(dataDir, "sessions");
    this.sessionsToRead = new Cache(dataDir, "sessions");
  }

  /** Runs `scan`, or reuses its last result for `scanKey` if neither the search index nor `roots` can have changed. */
  async rescanIfChanged<T>(index: Pick<TextIndex, "memo">, roots: string[], scanKey: string, scan: () => Promise<T>) {
    const name = roots.join("\n");
    const watcher = this.watchers.get(name) ?? new FolderWatcher();
    this.watchers.set(name, watcher);
    const version = await watcher.getVersion(roots);
    const last = index.memo.get(name) as { version: number; results: Map<string, T> } | undefined;
    const results = last?.version === version ? last.results : new Map<string, T>();
    const result = results.get(scanKey) ?? (await scan());
    index.memo.set(name, { version, results: results.set(scanKey, result) });
    return result;
  }

  async close(): Promise<void> {
    await Promise.all([this.notes.close(), this.sessions.close(), this.sessionsToRead.close()]);
    for (const watcher of this.watchers.values()) watcher.close();
  }
}
