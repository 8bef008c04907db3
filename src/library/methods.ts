// Connects each method to the code that does its work. That code is imported on first use, to keep start-up fast.

import type { SearchOptions } from "../search/types.ts";
import { CarryoverError, errorCode } from "../system/errors.ts";
import type { InternalMemory, ScopeOptions } from "./api.ts";
import {
  diskStore,
  openFolder,
  openFolderToReport,
  openHistory,
  openInstructionHistory,
  openRelinkTarget,
  openUnsharedFolder,
  readForChecks,
  requireProjectFolder,
  usesProjectFolder,
} from "./note-folders.ts";
import { inScope, type Runtime } from "./runtime.ts";
import { findSearchableFolders, forCaller, openCaches } from "./search.ts";
import { findSyncToPurge, prepareSyncRelink, readSyncStatus, startAutoSync, stopSync, syncProject } from "./sync.ts";

/** No parameter here has a default value, because `checkArguments` relies on each function's `length`. */
export function createMethods(runtime: Runtime): InternalMemory {
  const { workspace } = runtime;
  const folder = (options?: ScopeOptions) => openFolder(inScope(runtime, options));
  const named = async (names: string[], options?: ScopeOptions) =>
    (await import("./notes.ts")).openNamed(inScope(runtime, options), names);
  const caches = () => openCaches(runtime);
  const memory: InternalMemory = {
    workspace,
    close: runtime.close,

    overview: async () => (await import("./overview.ts")).readOverview(runtime, memory),
    async context(options) {
      const here = workspace();
      const notes = await openFolderToReport(runtime, here);
      return (await (await import("./context.ts")).createContextLoader(runtime, here, notes, options?.host))(options);
    },
    async pastContext(id) {
      const session = id
        ? await memory.session(id, { allProjects: true })
        : (await memory.sessions({ host: "claude-code", limit: 1 }))[0];
      if (!session) throw new CarryoverError("not-found", "This project has no Claude Code session yet.");
      const notes = await (await import("./usage.ts")).listUsedNotes(runtime, session.sessionId, session.cwd);
      return (await import("../context/past-context.ts")).readPastContext(workspace(), session, notes);
    },
    why: async (query, options) => (await import("./why.ts")).why(runtime, query, options),
    setAutoMemory: async (enabled, scope) =>
      (await import("../upkeep/switch-auto-memory.ts")).switchAutoMemory(workspace(), enabled, scope ?? "user"),
    setTrust: async (trusted) => (await import("../upkeep/set-trust.ts")).setTrust(workspace(), trusted),

    remember: async (text, options) => (await import("./notes.ts")).remember(inScope(runtime, options), text, options),
    async notes(options) {
      const { store, dir, scope } = await (await import("./note-names.ts")).openWithRealScope(
        inScope(runtime, options),
      );
      const notes = await (await import("../notes/read.ts")).readNotes(store, dir);
      return notes.map(({ note, title }) => ({ ...note, scope, ...(title && title !== note.name && { title }) }));
    },
    subagents: async () =>
      (await (await import("./subagents.ts")).openSubagentFolders(runtime, workspace())).map(({ name }) => name),
    missingNotes: async (links, options) =>
      (await import("./notes.ts")).findMissingNotes(inScope(runtime, options), links),
    usage: async (options) => (await import("./usage.ts")).readUsage(inScope(runtime, options), options),
    note: async (name, options) => (await import("./note-names.ts")).readNote(inScope(runtime, options), name),
    async instruct(text, destination) {
      const { addInstruction } = await import("../upkeep/write-instructions.ts");
      return addInstruction(await openInstructionHistory(runtime), workspace(), text, destination);
    },
    async openText(file, options) {
      if (typeof file !== "string")
        return (await import("../upkeep/write-instructions.ts")).openInstructions(workspace(), file);
      const [{ store, dir }, [name = ""]] = await named([file], options);
      return (await import("../notes/edit.ts")).openText(store, dir, name);
    },
    async saveText(file, text, shown, options) {
      if (typeof file === "string") {
        const [notes, [name = ""]] = await named([file], options);
        return (await import("../notes/edit.ts")).saveText(notes, name, text, shown);
      }
      const { saveInstructions } = await import("../upkeep/write-instructions.ts");
      return saveInstructions(await openInstructionHistory(runtime), workspace(), file, text, shown);
    },
    createText: async (name, text, options) =>
      (await import("../notes/edit.ts")).createText(await folder(options), name, text),
    forget: async (names, options) =>
      (await import("../notes/forget.ts")).forget(...(await named([names].flat(), options))),
    erase: async (names, options) =>
      (await import("./notes.ts")).erase(inScope(runtime, options), [names].flat(), options?.past),
    promote: async (name, destination) => (await import("./notes.ts")).promote(runtime, name, destination),
    move: async (names, to, options) =>
      (await import("./notes.ts")).move(inScope(runtime, options), [names].flat(), to),
    copyTo: async (target) => (await import("./notes.ts")).copyTo(runtime, target),
    async history(options) {
      const scoped = inScope(runtime, options);
      const [{ store, dir }, notesError] = await openHistory(scoped);
      const name = options?.name && (await import("./note-names.ts")).nameInScope(scoped, options.name);
      const { readHistory } = await import("../notes/history.ts");
      return readHistory(store, dir, { ...options, name }, notesError).catch(async (error) => {
        // If the name is a global note's, this throws an error that says so.
        if (name && errorCode(error) === "not-found") await named([name], options);
        throw error;
      });
    },
    notesToForget: async (names, options) =>
      (await import("./notes.ts")).notesToForget(inScope(runtime, options), names, options?.forever),
    changeToUndo: async (id, options) => (await import("./undo.ts")).changeToUndo(inScope(runtime, options), id),
    undo: async (id, options) => (await import("./undo.ts")).undo(inScope(runtime, options), id),
    tend: async (options) =>
      (await import("../notes/maintain.ts")).maintainFolder(await folder(), options?.fold ?? true),
    memoryTool: async (command) => (await import("../notes/tool/run.ts")).runMemoryTool(await folder(), command),

    async search(query: string, options?: SearchOptions) {
      const opened = await caches();
      const folders = () => findSearchableFolders(runtime, opened, options);
      const { search } = await import("../search/search.ts");
      // The overloads of `Memory` say which kinds of hit the options give.
      return (await search(...opened, folders, query, forCaller(runtime, options))) as never[];
    },
    async recall(prompt) {
      const opened = await caches();
      const folders = await findSearchableFolders(runtime, opened);
      return folders.length > 0 ? (await import("../search/recall.ts")).recall(opened[0], folders, prompt) : [];
    },
    recallSessions: async (prompt, options) =>
      (await import("../search/recall-sessions.ts")).recallSessions(...(await caches()), prompt, options),
    sessions: async (options) =>
      (await import("../transcripts/work-log/filter.ts")).listMatchingSessions(
        ...(await caches()),
        forCaller(runtime, options),
      ),
    session: async (id, options) =>
      (await import("../transcripts/sessions.ts")).readSession(...(await caches()), id, forCaller(runtime, options)),
    handoff: async (id, options) => (await import("./handoff.ts")).handoff(runtime, id, options),
    async startLine(running) {
      const { mayHaveRecentSession } = await import("../transcripts/handoff/recent-activity.ts");
      if (!mayHaveRecentSession(workspace(), running)) return "";
      return (await import("../transcripts/handoff/start-line.ts")).offerLatest(...(await caches()), running);
    },
    reminder: async (id) => (await import("../transcripts/handoff/handoff.ts")).remind(...(await caches()), id),
    prompts: async (options) =>
      (await import("../transcripts/sessions.ts")).listPrompts(...(await caches()), forCaller(runtime, options)),
    async vanishedSessions(options) {
      const { listVanishedSessions } = await import("../transcripts/vanished-sessions.ts");
      return listVanishedSessions(...(await caches()), forCaller(runtime, options));
    },
    keepSession: async (id) =>
      (await import("../transcripts/vanished-sessions.ts")).keepVanishedSession(...(await caches()), id),
    eraseSession: async (id) =>
      (await import("../transcripts/vanished-sessions.ts")).eraseVanishedSession(...(await caches()), id),
    async projects(options) {
      const { findProjects, summariseProjects } = await import("../transcripts/projects.ts");
      const projects = await findProjects(...(await caches()), { withActivity: true, onProblem: options?.onProblem });
      return summariseProjects(projects, await diskStore(runtime), options?.onProblem);
    },
    catchUp: async (options) =>
      (await import("../transcripts/catch-up.ts")).catchUp(...(await caches()), { ...options }),
    archive: async () => (await import("../transcripts/archive/manage.ts")).readArchiveStatus(workspace()),
    async setArchive(change, options) {
      const { changeArchive } = await import("../transcripts/archive/manage.ts");
      return changeArchive(...(await caches()), change, options?.dryRun ?? false);
    },

    install: async (options) => (await import("../install/install.ts")).install(workspace(), options),
    uninstall: async (options) => (await import("../install/install.ts")).uninstall(workspace(), options),

    doctor: async (options) => (await import("./doctor.ts")).doctor(inScope(runtime, options), memory, options),
    repair: async (options) => (await import("./doctor.ts")).repair(inScope(runtime, options), memory, options),
    async audit(options) {
      await folder(options); // This throws if the notes may not be used.
      return (await import("./audit.ts")).auditNotes(inScope(runtime, options));
    },
    async draftIndex(options) {
      const { previewIndex } = await import("../review/preview-index.ts");
      return previewIndex(await folder(options), await readForChecks(inScope(runtime, options)));
    },
    review: async (options) => (await import("./review.ts")).listItems(inScope(runtime, options), memory, options),
    decide: async (decisions) => (await import("./review.ts")).applyDecisions(runtime, memory, decisions),
    preview: async (approvals) => (await import("./review.ts")).preview(runtime, memory, approvals),
    reopen: async (id) => (await import("./review.ts")).reopen(runtime, memory, id),
    countWaiting: async () => (await import("./review.ts")).countWaiting(runtime, memory),
    async learn(options) {
      // No agent sees notes that are switched off or untrusted, so they do not count as covering an instruction.
      const notes = await folder().catch(() => undefined);
      const { learn } = await import("../learn/rules/learn.ts");
      return learn(...(await caches()), notes, { ...options, forAgent: true });
    },
    async init(options) {
      const { previewInit, init } = await import("../learn/init/init.ts");
      return options?.dryRun ? previewInit(workspace()) : init(workspace(), await diskStore(runtime), runtime.actor);
    },

    movedProjects: async () => (await import("../upkeep/moved-projects.ts")).findMovedProjects(workspace()),
    async relink(oldPath, options) {
      requireProjectFolder(runtime, "relink");
      const { relink } = await import("../upkeep/relink/relink.ts");
      const sync = await prepareSyncRelink(workspace());
      return relink(...(await caches()), await openRelinkTarget(runtime, oldPath), oldPath, { ...options }, sync);
    },
    requireUnmixed: async (action, options) => void (await openUnsharedFolder(inScope(runtime, options), action)),
    async separation() {
      if (!usesProjectFolder(runtime)) return null;
      return (await import("../upkeep/sharing/separate.ts")).findSeparation(workspace(), await diskStore(runtime));
    },
    async separate(options) {
      requireProjectFolder(runtime, "separate");
      const whole = { ...(await folder()), store: await diskStore(runtime) };
      return (await import("../upkeep/sharing/separate.ts")).separate(workspace(), whole, options?.claim ?? []);
    },
    sweep: async (options) => (await import("../upkeep/sweep.ts")).sweep(...(await caches()), { ...options }),
    async purge(options) {
      requireProjectFolder(runtime, "purge");
      const [opened, here] = await caches();
      const parts = { caches: opened, store: await diskStore(runtime), syncOf: findSyncToPurge };
      return (await import("../upkeep/purge/purge.ts")).purge(parts, here, { ...options });
    },

    sync: (options) => syncProject(runtime, workspace(), { ...options }),
    async syncProjects(options, roots) {
      const { syncProjects } = await import("../sync/projects.ts");
      return syncProjects(workspace(), syncProject.bind(null, runtime), options, roots);
    },
    syncRemotes: async () => (await import("../sync/projects.ts")).listRemotes(workspace()),
    async syncCandidates(remote, options) {
      const projects = { list: memory.projects, open: openUnsharedFolder.bind(null, runtime, "sync") };
      return (await import("../sync/candidates.ts")).findCandidates(workspace(), remote, projects, options);
    },
    syncOffers: async (remote, options) =>
      (await memory.syncCandidates(remote, options)).flatMap((one) =>
        one.onRemote && !one.skipped ? one.project : [],
      ),
    autoSync: () => startAutoSync(workspace()),
    syncStatus: (options) => readSyncStatus(runtime, options),
    stopSync: (options) => stopSync(workspace(), options),

    startSession: async (options) => (await import("./session.ts")).startSession(runtime, createMethods, options),
  };
  return memory;
}
