import type { Memory, MemoryOptions } from "./library/api.ts";

export type { NoteUsage, Usage } from "./transcripts/note-uses.ts";

import { openMemory as openInternalMemory } from "./memory.ts";

/** Opens the memory of the project that contains `options.cwd`. Call `close()` on it when you are done. */
export const openMemory: (options?: MemoryOptions) => Promise<Memory> = openInternalMemory;

export type { Change, Store } from "./changes/store.ts";
export type { Context, ContextOptions } from "./context/context.ts";
export type { Explanation } from "./context/explanation.ts";
export type { IndexReport } from "./context/index-file.ts";
export type { PastContext } from "./context/past-context.ts";
export type { SectionSize } from "./context/sections.ts";
export type { AuditedNote } from "./doctor/audit/audit.ts";
export type { Finding, Severity } from "./doctor/check.ts";
export type { HostName, Turn } from "./hosts/transcript.ts";
export type { HostChange, Installation, SetUpOptions } from "./install/install.ts";
export type { LoadedFile, Scope, SkippedFile } from "./instructions/types.ts";
export type { InitResult as InitDraft } from "./learn/init/init.ts";
export type { LearnOptions } from "./learn/rules/learn.ts";
export type { Proposal } from "./learn/rules/propose.ts";
export type {
  DoctorOptions,
  Memory,
  MemoryOptions,
  Overview,
  Repaired,
  ScopeOptions,
  UsageOptions,
} from "./library/api.ts";
export type { Copied } from "./notes/copy.ts";
export type { ListedNote as Note, NoteScope, NoteType } from "./notes/format.ts";
export type { HistoryOptions } from "./notes/history.ts";
export type { RememberOptions, Saved } from "./notes/remember.ts";
export type { MemoryToolCommand } from "./notes/tool/commands.ts";
export type { Reviewed } from "./review/decide.ts";
export type { Decision, EditedItem, ItemDiff, ReviewItem, ReviewKind, ReviewOptions } from "./review/item.ts";
export type { Preview } from "./review/preview.ts";
export type { Correction } from "./search/corrections.ts";
export type { RecalledSession } from "./search/describe-recalled.ts";
export type { RecalledNote } from "./search/recall.ts";
export type { RecallSessionsOptions } from "./search/recall-sessions.ts";
export type { AnyHit, Hit, InstructionHit, NoteHit, SearchOptions, SessionHit } from "./search/types.ts";
export type { Breakdown } from "./session/context/breakdown.ts";
export type { Summariser } from "./session/context/compact.ts";
export type { Block, Message, RecordedBlock, ToolCall } from "./session/log/messages.ts";
export type { Checkpoint } from "./session/rewind/checkpoints.ts";
export type { Rewound } from "./session/rewind/rewind.ts";
export type { AgentSession, Reply } from "./session/session.ts";
export type { Approval, SessionEvent, SessionOptions as AgentSessionOptions } from "./session/state.ts";
export type { Answer, CallResult, RunOptions } from "./session/tools/run-call.ts";
export type { ToolDefinition } from "./session/tools/tool.ts";
export type { RelatedBranch } from "./sync/branch-name.ts";
export type { SyncCandidate } from "./sync/candidates.ts";
export type { SyncOptions } from "./sync/options.ts";
export type { SyncFailure } from "./sync/projects.ts";
export type { Synced } from "./sync/report.ts";
export type { SyncStatus } from "./sync/status.ts";
export type { RemoteCopies } from "./sync/stop-and-erase.ts";
export { CarryoverError, type ErrorCode } from "./system/errors.ts";
export type { ArchiveChange, ArchiveStatus } from "./transcripts/archive/manage.ts";
export type { CatchUpOptions, CaughtUp } from "./transcripts/catch-up.ts";
export type { Session } from "./transcripts/describe-session.ts";
export type { Handoff, HandoffOptions } from "./transcripts/handoff/handoff.ts";
export type { Progress } from "./transcripts/indexing/pass.ts";
export type { ProjectSummary } from "./transcripts/projects.ts";
export type { Conversation, SessionOptions } from "./transcripts/sessions.ts";
export type { SessionCommit, SessionSummary } from "./transcripts/summary/types.ts";
export type { WorkLogOptions } from "./transcripts/work-log/filter.ts";
export type { Deleted, Left } from "./upkeep/deletion.ts";
export type { Destination } from "./upkeep/instruction-target.ts";
export type { MovedProject } from "./upkeep/moved-projects.ts";
export type { Purge, PurgeOptions } from "./upkeep/purge/purge.ts";
export type { Relink, RelinkOptions } from "./upkeep/relink/relink.ts";
export type { TrustState } from "./upkeep/set-trust.ts";
export type { Sweep, SweepOptions } from "./upkeep/sweep.ts";
export type { Switched } from "./upkeep/switch-auto-memory.ts";
