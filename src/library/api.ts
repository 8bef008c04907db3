import type { Change, Store } from "../changes/store.ts";
import type { Context, ContextOptions } from "../context/context.ts";
import type { Explanation } from "../context/explanation.ts";
import type { Layout } from "../context/layout.ts";
import type { PastContext } from "../context/past-context.ts";
import type { AuditedNote } from "../doctor/audit/audit.ts";
import type { Finding } from "../doctor/check.ts";
import type { HookLog } from "../hosts/hook-log.ts";
import type { HostChange, Installation, SetUpOptions } from "../install/install.ts";
import type { InitResult } from "../learn/init/init.ts";
import type { LearnOptions } from "../learn/rules/learn.ts";
import type { Proposal } from "../learn/rules/propose.ts";
import type { Copied } from "../notes/copy.ts";
import type { Edited, FileText } from "../notes/edit.ts";
import type { Mention } from "../notes/erase.ts";
import type { Forgotten } from "../notes/forget.ts";
import type { ListedNote, ScopedNote } from "../notes/format.ts";
import type { HistoryOptions } from "../notes/history.ts";
import type { MaintenanceResult } from "../notes/maintain.ts";
import type { Moved } from "../notes/move.ts";
import type { RememberOptions, Saved } from "../notes/remember.ts";
import type { MemoryToolCommand } from "../notes/tool/commands.ts";
import type { Undone } from "../notes/undo.ts";
import type { Reviewed } from "../review/decide.ts";
import type { Decision, EditedItem, ReviewItem, ReviewOptions } from "../review/item.ts";
import type { Preview } from "../review/preview.ts";
import type { RecalledSession } from "../search/describe-recalled.ts";
import type { RecalledNote } from "../search/recall.ts";
import type { RecallSessionsOptions } from "../search/recall-sessions.ts";
import type { AnyHit, Hit, InstructionHit, SearchOptions } from "../search/types.ts";
import type { AgentSession } from "../session/session.ts";
import type { SessionOptions as AgentSessionOptions } from "../session/state.ts";
import type { SyncCandidate } from "../sync/candidates.ts";
import type { SyncOptions } from "../sync/options.ts";
import type { SyncFailure } from "../sync/projects.ts";
import type { Synced } from "../sync/report.ts";
import type { SyncStatus } from "../sync/status.ts";
import type { RemoteCopies } from "../sync/stop-and-erase.ts";
import type { ArchiveChange, ArchiveStatus } from "../transcripts/archive/manage.ts";
import type { CatchUpOptions, CaughtUp } from "../transcripts/catch-up.ts";
import type { Session } from "../transcripts/describe-session.ts";
import type { Handoff, HandoffOptions } from "../transcripts/handoff/handoff.ts";
import type { Usage } from "../transcripts/note-uses.ts";
import type { ProjectSummary } from "../transcripts/projects.ts";
import type { Conversation, SessionOptions } from "../transcripts/sessions.ts";
import type { SessionSummary } from "../transcripts/summary/types.ts";
import type { WorkLogOptions } from "../transcripts/work-log/filter.ts";
import type { Destination } from "../upkeep/instruction-target.ts";
import type { MovedProject } from "../upkeep/moved-projects.ts";
import type { Purge, PurgeOptions } from "../upkeep/purge/purge.ts";
import type { Relink, RelinkOptions } from "../upkeep/relink/relink.ts";
import type { TrustState } from "../upkeep/set-trust.ts";
import type { Separated, Separation } from "../upkeep/sharing/separate.ts";
import type { Sweep, SweepOptions } from "../upkeep/sweep.ts";
import type { Switched } from "../upkeep/switch-auto-memory.ts";
import type { SavedInstruction } from "../upkeep/write-instructions.ts";
import type { AutoMemory } from "../workspace/auto-memory.ts";
import type { Workspace, WorkspaceOptions } from "../workspace/workspace.ts";

export interface MemoryOptions extends Partial<WorkspaceOptions> {
  /** Keeps the notes in this store instead of in the memory folder. */
  store?: Store;
  /** Uses this subagent's notes instead of the project's. */
  agent?: string;
  /** The name under which the history records this caller's changes. */
  actor?: string;
  /** Called when a write also gives the project a memory folder of its own. */
  onNotice?(message: string): void;
}

export interface ScopeOptions {
  /** "global" selects the notes that every project gets. The default is this project's. */
  scope?: "project" | "global";
}

export interface Overview extends Layout, Pick<Context, "memoryDir" | "index" | "skipped" | "untrusted"> {
  autoMemory: Pick<AutoMemory, "enabled" | "decidedBy">;
  /** The number of notes, or null when auto memory is off. */
  notes: number | null;
  /** The global notes, or null if this project gets none. */
  global: { memoryDir: string; notes: number } | null;
  /** An estimate of what Claude Code gets at the start: instruction files and the indexes of notes. */
  startTokens: number;
  /** The subagents that have a memory folder. */
  subagents: { name: string; memoryDir: string; notes: number | null; index: Context["index"] }[];
  /** If there are no notes, the paths that this project may have been moved from. */
  movedFrom: string[];
  archive: ArchiveStatus | null;
  sync: SyncStatus | null;
  /** The sync of the global notes and instruction files. */
  globalSync: SyncStatus | null;
  /** Each host that carryover is installed for, or whose hook has run. */
  hooks: (Pick<HookLog, "host" | "failures"> & { lastRun: string | null })[];
  /** The errors from reading carryover's own data, and the hooks that are out of date. */
  problems: string[];
}

export interface UsageOptions extends ScopeOptions, Pick<SessionOptions, "onProgress" | "onProblem"> {
  /** Index new sessions for about this long at most, and never wait for a lock. The next call resumes the work. */
  budgetMs?: number;
}

export interface DoctorOptions extends ScopeOptions {
  allProjects?: boolean;
  /** Also looks for secrets in past sessions and in `history.jsonl`. */
  transcripts?: boolean;
}

export interface Repaired {
  project: string;
  findings: Finding[];
  /** The id of the change in that project's history. */
  change: string;
  /** It is in this subagent's history instead. */
  agent?: string;
}

/** The memory of one project. A method that fails rejects with a `CarryoverError`. */
export interface Memory {
  /** Reports where the project's memory is kept and what state it is in. */
  overview(): Promise<Overview>;
  /** Lists the files that Claude Code, or `host`, would load at the start, would load later, and would skip. */
  context(options?: ContextOptions): Promise<Context>;
  /** Reads from a transcript which files and notes a past session got. The default is Claude Code's latest here. */
  pastContext(sessionId?: string): Promise<PastContext>;
  /** Explains why the agent does or does not see a file, or each line that contains the given words. */
  why(pathOrWords: string, options?: Pick<ContextOptions, "touch" | "host">): Promise<Explanation[]>;
  /** Switches auto memory on or off, by default for the user. A process that an agent started can only switch it off. */
  setAutoMemory(enabled: boolean, scope?: Switched["scope"]): Promise<Switched>;
  /** Trusts this project, or stops trusting it. A process that an agent started cannot grant trust. */
  setTrust(trusted: boolean): Promise<TrustState>;

  /** Saves a note and its index entry. The same text is saved only once. A note is replaced only if `name` is given. */
  remember(text: string, options?: RememberOptions & ScopeOptions): Promise<Saved>;
  /** Lists every note of one scope, newest first. `title` is the `name` in its front matter, if that is not the file's. */
  notes(options?: ScopeOptions): Promise<ListedNote[]>;
  /** Counts how often past sessions were given each note of one scope, or opened it. It indexes new sessions first. */
  usage(options?: UsageOptions): Promise<Usage>;
  /** Reads one note, with its `body` and the whole `text` of its file. Without a `scope`, it looks in both. */
  note(name: string, options?: ScopeOptions): Promise<ScopedNote & { body: string; text: string }>;
  /** Adds a line to an instruction file. */
  instruct(text: string, destination: Destination): Promise<SavedInstruction>;
  /** Reads a note, `MEMORY.md` or an instruction file, so that you can edit the text and pass it to `saveText`. */
  openText(file: string | Destination, options?: ScopeOptions): Promise<FileText>;
  /** Replaces a file's whole text. Throws `conflict` if the file no longer matches `shown`, the text that you read. */
  saveText(file: string | Destination, text: string, shown: string, options?: ScopeOptions): Promise<Edited>;
  /** Removes notes and their index entries. `undo` restores them. */
  forget(names: string | string[], options?: ScopeOptions): Promise<Forgotten>;
  /**
   * Removes notes and every copy of them in the history and the cache. With `past`, it also erases all notes that were
   * forgotten earlier. `mentions` are index lines that still name them, and `copies` remain on a sync remote.
   */
  erase(
    names: string | string[],
    options?: { past?: boolean } & ScopeOptions,
  ): Promise<{ notes: Forgotten["notes"]; mentions: Mention[]; copies: RemoteCopies[] }>;
  /** Moves a note's text into an instruction file, as one change. */
  promote(name: string, destination: Destination): Promise<SavedInstruction & { name: string }>;
  /** Moves notes to the project that contains the folder `to`, or to a scope. `options` names the scope they are in. */
  move(
    names: string | string[],
    to: string | Required<ScopeOptions>,
    options?: ScopeOptions,
  ): Promise<Omit<Moved, "notes"> & Pick<Saved, "needsHooks"> & { notes: ScopedNote[]; project: string }>;
  /** Copies the notes, index and history into an empty memory: a `store`, or else the project at `cwd`. */
  copyTo(target?: Pick<MemoryOptions, "store" | "agent" | "cwd" | "env">): Promise<Copied>;
  /** Lists changes, newest first, including those that were made outside carryover. */
  history(options?: HistoryOptions & ScopeOptions): Promise<Change[]>;
  /** Undoes a change, unless a later edit would be lost. The default is this actor's last, skipping syncs and folds. */
  undo(id?: string, options?: ScopeOptions): Promise<Undone>;
  /** Records edits made outside carryover and folds a full index. Returns undefined instead of waiting for the lock. */
  tend(options?: { fold?: boolean }): Promise<MaintenanceResult | undefined>;
  /** Runs one command of Anthropic's memory tool. The result and any error message are both meant for the model. */
  memoryTool(command: MemoryToolCommand): Promise<string>;

  /** Searches the lines of instruction files. */
  search(query: string, options: SearchOptions & { in: "instructions" }): Promise<InstructionHit[]>;
  search(query: string, options: SearchOptions & { withInstructions: boolean }): Promise<AnyHit[]>;
  /** Searches the notes of both scopes and past sessions, and returns the best hits first. The default `limit` is 10. */
  search(query: string, options?: SearchOptions): Promise<Hit[]>;
  /** Returns at most 3 notes that are clearly relevant to a prompt, and often none. It never waits for a lock. */
  recall(prompt: string): Promise<RecalledNote[]>;
  /** Returns at most 2 past sessions of this project that clearly match a prompt, and usually none. */
  recallSessions(prompt: string, options?: RecallSessionsOptions): Promise<RecalledSession[]>;
  /** Lists the past sessions of every host, latest first. */
  sessions(options?: WorkLogOptions): Promise<Session[]>;
  /** Reads a session with its summary and turns, by its id or a prefix. Another project's session needs `allProjects`. */
  session(id: string, options?: SessionOptions): Promise<Conversation & SessionSummary>;
  /** Writes the brief from which another agent can continue a session. The default is this project's `"latest"`. */
  handoff(id?: string, options?: HandoffOptions): Promise<Handoff>;
  /** Lists past sessions, each with only the user's turns. */
  prompts(options?: SessionOptions): Promise<Conversation[]>;
  /** Lists every project on the machine that has sessions or a memory folder, latest first. */
  projects(options?: Pick<SessionOptions, "onProblem">): Promise<ProjectSummary[]>;
  /** Brings the search index and the archive up to date with the transcripts of every project. */
  catchUp(options?: CatchUpOptions): Promise<CaughtUp>;
  /** Reports the archive's settings and size. */
  archive(): Promise<ArchiveStatus>;
  /** Turns the archive on or off, limits it or clears it. Returns the ids of sessions whose last copy this deletes. */
  setArchive(change: ArchiveChange, options?: { dryRun?: boolean }): Promise<string[]>;

  /** Registers the hooks and the MCP server with hosts, and switches the archive on. `catchUp` then fills it. */
  install(options?: SetUpOptions): Promise<Installation>;
  /** Removes the entries that `install` added. Notes, history and archived sessions stay. */
  uninstall(options?: SetUpOptions): Promise<HostChange[]>;

  /** Finds memory that does not load, contains a secret or is out of date. Errors come first. */
  doctor(options?: DoctorOptions): Promise<Finding[]>;
  /** Repairs the findings that are marked `repairable`, as one change for each project. */
  repair(options?: Pick<DoctorOptions, "allProjects" | "scope">): Promise<Repaired[]>;
  /** Gives a verdict on each note, with the evidence for it. */
  audit(options?: ScopeOptions): Promise<AuditedNote[]>;
  /** Returns the text that `MEMORY.md` would have if every repair, merge and drop were approved. It writes nothing. */
  draftIndex(options?: ScopeOptions): Promise<string>;
  /** Lists the review items that need a decision. With `all`, it includes those that were decided earlier. */
  review(options?: ReviewOptions & ScopeOptions): Promise<ReviewItem[]>;
  /** Applies the approved items as one change and records the rejected ones. Throws `conflict` if an item has changed. */
  decide(decisions: Decision[]): Promise<Reviewed>;
  /** Says what approving each item alone, with these edits, would change. It writes nothing. */
  preview(approvals: EditedItem[]): Promise<Preview[]>;
  /** Returns an item that was rejected or confirmed to the queue. */
  reopen(id: string): Promise<void>;
  /** Counts the review items that would repair, drop, merge or move something. It is fast enough for a hook. */
  countWaiting(): Promise<number>;
  /** Finds instructions that the user has typed in two or more sessions and that no file or note contains yet. */
  learn(options?: LearnOptions): Promise<Proposal[]>;
  /** Drafts a short CLAUDE.md from the repository's files, and writes it unless the project already has instructions. */
  init(options?: { dryRun?: boolean }): Promise<InitResult>;

  /** Lists the memory folders whose project no longer exists and may have been moved here. */
  movedProjects(): Promise<MovedProject[]>;
  /** Brings over the notes, history, sessions and sync state from the path that this project used to have. */
  relink(oldPath: string, options?: RelinkOptions): Promise<Relink>;
  /** Deletes Claude Code's transcripts and snapshots that are older than `cleanupPeriodDays`, in every project. */
  sweep(options?: SweepOptions): Promise<Sweep>;
  /** Deletes a project's notes and sessions, or one session, with all of carryover's copies. It cannot be undone. */
  purge(options?: PurgeOptions): Promise<Purge>;

  /** Merges this project's notes with those on its git remote, in both directions. */
  sync(options?: SyncOptions): Promise<Synced>;
  /** Syncs the projects at `roots`, or else every synced project. One failure does not stop the others. */
  syncProjects(options?: Omit<SyncOptions, "name" | "scope">, roots?: string[]): Promise<(Synced | SyncFailure)[]>;
  /** Lists the remotes that this machine has synced with. An `address` may contain a password, so show the `label`. */
  syncRemotes(): Promise<{ address: string; label: string }[]>;
  /** Lists the projects that have notes, here or on `remote`, and do not sync with it. Enrol them with `syncProjects`. */
  syncCandidates(remote: string, options?: Pick<SyncOptions, "background" | "prompt">): Promise<SyncCandidate[]>;
  /** Lists the roots of the projects on this machine that are not synced yet and that have notes on `remote`. */
  syncOffers(remote: string, options?: Pick<SyncOptions, "background" | "prompt">): Promise<string[]>;
  /** Starts a sync in the background if this project or the global scope has `auto` on. Returns whether it started one. */
  autoSync(): Promise<boolean>;
  /** Reports the state of this project's sync without contacting the remote. Returns null if it is not synced. */
  syncStatus(options?: ScopeOptions): Promise<SyncStatus | null>;
  /** Stops syncing this project. Its notes stay, both here and on the remote. */
  stopSync(options?: { dryRun?: boolean } & ScopeOptions): Promise<RemoteCopies | null>;

  /** Starts a conversation for an agent of your own, on any provider, with instructions, recall and memory tools. */
  startSession(options?: AgentSessionOptions): Promise<AgentSession>;
  /** Closes the files and watchers that this memory has opened. */
  close(): Promise<void>;
}

/** The methods that only carryover's own front ends may call. They can change in any release. */
export interface InternalMemory extends Memory {
  /** Reads where things are and what the settings say at this moment. */
  workspace(): Workspace;
  /** Returns the line that tells the `running` session about the latest one, or "". It never waits for a lock. */
  startLine(running?: string): Promise<string>;
  /** Returns the user's words and the open tasks that a session gets back after compaction, or "". */
  reminder(sessionId: string): Promise<string>;
  /** Lists the subagents that have a memory folder. */
  subagents(): Promise<string[]>;
  /** Returns the `links` that lead to no note. A link is a path that ends in `.md`, or else a name as in `[[name]]`. */
  missingNotes(links: string[], options?: ScopeOptions): Promise<string[]>;
  /** Saves a whole file, with front matter, as a new note. Throws `conflict` if the name is taken in any letter case. */
  createText(name: string, text: string, options?: ScopeOptions): Promise<Edited>;
  /** Returns the change that `undo` would undo. */
  changeToUndo(id?: string, options?: ScopeOptions): Promise<Change>;
  /** Returns the notes that `forget` would remove or, with `forever`, that `erase` would. */
  notesToForget(names: string[], options?: ScopeOptions & { forever?: boolean }): Promise<{ name: string }[]>;
  /** Throws `conflict` if the memory folder may contain another project's notes. Call it before an action on all notes. */
  requireUnmixed(action: string, options?: ScopeOptions): Promise<void>;
  /** Lists the notes that `separate` would move out of a shared memory folder. Returns null if there are none. */
  separation(): Promise<Separation | null>;
  /** Gives this project its own folder, and moves the notes known to be its own. `claim` names more to move. */
  separate(options?: { claim?: string[] }): Promise<Separated>;
  /** Lists archived sessions whose transcript disappeared before the host's clean-up. They are hidden from agents. */
  vanishedSessions(options?: SessionOptions): Promise<Session[]>;
  /** Makes a vanished session visible to agents again. */
  keepSession(id: string): Promise<void>;
  /** Permanently deletes a vanished session from the archive and the search index. */
  eraseSession(id: string): Promise<void>;
}
