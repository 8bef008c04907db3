import type { Turn } from "../hosts/transcript.ts";
import type { Note } from "../notes/format.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Cache } from "./cache.ts";
import type { Source, SourceDetails } from "./source.ts";
import type { Doc, TextIndex } from "./text-index.ts";
import { Watch } from "./watch.ts";

export type NoteIndex = TextIndex<Doc, Note>;
export type SessionTextIndex = TextIndex<Source, SourceDetails, Turn>;

/** What an open memory keeps between searches. Notes have a file of their own, so that a prompt never waits for sessions. */
export class Caches {
  readonly notes: Cache<NoteIndex>;
  readonly sessions: Cache<SessionTextIndex>;
  /** Whether the notes lie in a store other than this machine's folders. */
  readonly isElsewhere: boolean;
  private readonly watches = new Map<string, Watch>();

  constructor({ dataDir }: Pick<Workspace, "dataDir">, isElsewhere: boolean) {
    this.isElsewhere = isElsewhere;
    this.notes = new Cache(isElsewhere ? undefined : dataDir, "notes");
    this.sessions = new Cache(dataDir, "sessions");
  }

  /** The result of `scan`, which runs again only if the index, `question` or anything under `roots` may have changed. */
  async unlessQuiet<T>(index: Pick<TextIndex, "memo">, roots: string[], question: string, scan: () => Promise<T>) {
    const name = roots.join("\n");
    const watch = this.watches.get(name) ?? new Watch();
    this.watches.set(name, watch);
    const state = await watch.stateOf(roots);
    const last = index.memo.get(name) as { state: number; answers: Map<string, T> } | undefined;
    const answers = last?.state === state ? last.answers : new Map<string, T>();
    const result = answers.get(question) ?? (await scan());
    index.memo.set(name, { state, answers: answers.set(question, result) });
    return result;
  }

  async close(): Promise<void> {
    await Promise.all([this.notes.close(), this.sessions.close()]);
    for (const watch of this.watches.values()) watch.close();
  }
}
