// Describes when a host deletes its own transcripts.
import type { Workspace } from "../workspace/workspace.ts";

/** Hosts that delete transcripts do so after this many days, unless the user sets another period. */
export const DEFAULT_CLEANUP_DAYS = 30;

/** Where a transcript was when carryover first saw it. These folders may have been changed since. */
export interface TranscriptOrigin {
  /** The root of the host's transcript folders. */
  top: string;
  /** Claude Code's settings folder. */
  configDir: string;
  cwd: string | null;
}

export interface CleanupRule {
  /** The age at which the host may delete a transcript, or Infinity if it never does. */
  days: number;
  /** How many of a project's newest transcripts the host keeps, or Infinity if it keeps all. */
  maxCount: number;
}

export const NO_CLEANUP: CleanupRule = { days: Infinity, maxCount: Infinity };

export interface HostRetention {
  /** The rule that the current settings give for a transcript of `project`. */
  cleanupRule(workspace: Workspace, origin: TranscriptOrigin, project: string): CleanupRule;
  /** The period in the user's own settings file, and the path of that file. */
  userPeriod(configDir: string): { days: number; setBy: string };
}
