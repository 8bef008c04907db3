/** How far the building of one cache has come. */
export interface CacheProgress {
  task: "index-sessions" | "index-notes" | "check-notes";
  /** Both fields count bytes of transcripts for sessions, and otherwise notes. */
  done: number;
  total: number;
}

export type ReportProgress = (progress: CacheProgress) => void;
