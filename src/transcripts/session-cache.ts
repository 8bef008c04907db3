// The interface through which `transcripts/` uses the cache. `search/` implements it, and ranks what is stored there.
import type { Turn } from "../hosts/transcript.ts";
import type { ReportProgress } from "../system/progress.ts";
import type { Source, SourceDetails } from "./source.ts";
import type { StoredSummary } from "./summary/types.ts";

type Title = { role: "heading"; text: string };

export interface SessionIndex {
  /** Results that stay valid until another process writes to the cache. */
  memo: Map<string, unknown>;
  docs(): Source[];
  find(key: string): Source | undefined;
  findAll(keys: string[]): Source[];
  details(source: Source): SourceDetails;
  summary(source: Source): StoredSummary | undefined;
  summaryFields(source: Source, paths: string[]): unknown[];
  distinctDetails(field: "cwd"): string[];
  /** The source's turns, or with `prominent` only the user's. `maxChars` cuts those in the middle short. */
  passages(source: Source, options?: { prominent?: boolean; limit?: number; maxChars?: number }): Turn[];
  /** The turn with this id and the turns near it, or none if the source lacks it. */
  passagesAround(source: Source, uuid: string): Turn[];
  /** The agent's last turn that has text. A subagent's turns do not count. */
  lastReply(source: Source): Turn | undefined;
  /** `read` and `write` run a transaction. `save`, `saveSummary` and `remove` can be called only inside `write`. */
  read<T>(work: () => T): T;
  write<T>(work: () => T): T;
  save(source: Omit<Source, "id">, details: SourceDetails, added?: (Turn | Title)[]): Source;
  saveSummary(source: Source, summary: StoredSummary): void;
  remove(sources: Source[]): void;
  /** Changes some fields of each source, in a transaction of its own. */
  update(sources: Source[], change: (current: Source) => Partial<Source>): void;
  /** Rewrites the file so that no trace of removed text is left. */
  compact(): void;
}

export interface SessionCache<Index extends SessionIndex = SessionIndex> {
  sessions: {
    use<T>(work: (index: Index) => T | Promise<T>, options?: { wait?: boolean; onDisk?: boolean }): Promise<T>;
  };
  onCacheProgress?: ReportProgress | undefined;
  /** Reuses the last result of `scan` for the same `scanKey` if nothing under `roots` has changed. */
  rescanIfChanged<T>(index: SessionIndex, roots: string[], scanKey: string, scan: () => Promise<T>): Promise<T>;
}
