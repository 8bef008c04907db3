import { HOST_NAMES } from "../hosts/names.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { ArchiveChange, ArchiveStatus } from "../search/archive.ts";
import type { Caches } from "../search/caches.ts";
import type { CatchUpOptions, CaughtUp } from "../search/catch-up.ts";
import type { ProjectSummary } from "../search/projects.ts";
import type { RecalledNote } from "../search/prompt.ts";
import type { Hit, SearchOptions } from "../search/search.ts";
import type { Conversation, Session, SessionOptions } from "../search/sessions.ts";
import { causeOf, codeOf } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { diskOf, notebookOf, wholeFolder } from "./notebooks.ts";
import type { Runtime } from "./runtime.ts";

export type { HostName, Turn } from "../hosts/transcript.ts";
export type { Progress } from "../search/pass.ts";
export type { NoteHit, SessionHit } from "../search/search.ts";
export type {
  ArchiveChange,
  ArchiveStatus,
  CatchUpOptions,
  CaughtUp,
  Conversation,
  Hit,
  ProjectSummary,
  RecalledNote,
  SearchOptions,
  Session,
  SessionOptions,
};

/** What most of `recall/` takes first. */
export async function reach(runtime: Runtime): Promise<[Caches, Workspace]> {
  const workspace = runtime.workspace();
  const open = async () =>
    new (await import("../search/caches.ts")).Caches(workspace, runtime.options.store !== undefined);
  return [await runtime.keep("caches", open), workspace];
}

/** The memory folders that may be read. One that is off or not trusted is reported and left out. */
async function searchableFolders(
  runtime: Runtime,
  [caches, workspace]: [Caches, Workspace],
  options: SearchOptions = {},
) {
  const folders: NoteFolder[] = [];
  try {
    folders.push(await notebookOf(runtime, workspace));
  } catch (error) {
    if (codeOf(error) !== "memory-off" && codeOf(error) !== "untrusted") throw error;
    options.onProblem?.(`${causeOf(error)} Its notes were left out.`);
  }
  if (!options.allProjects || runtime.options.store || runtime.options.agent) return folders;
  const store = await diskOf(runtime, workspace);
  // A memory folder that two projects share is searched whole.
  for (const folder of folders) folder.store = store;
  for (const { memoryDir: dir, memoryOn } of await (await import("../search/projects.ts")).findProjects(
    caches,
    workspace,
  )) {
    if (memoryOn && !folders.some((folder) => folder.dir === dir)) folders.push(wholeFolder(runtime, store, dir));
  }
  return folders;
}

/** Leaves no trace in the cache of the notes at `paths`, or in those folders. Call it after they are deleted. */
export async function eraseFromCache(runtime: Runtime, paths: string[]): Promise<void> {
  const [caches] = await reach(runtime);
  await (await import("../search/erase-notes.ts")).eraseNotes(caches, paths);
}

/** The MCP server and the hooks answer to agents. A hook's actor is its host's name. */
function forCaller<Options extends SessionOptions>({ actor }: Runtime, options: Options): Options {
  const isAgent = actor.startsWith("mcp") || HOST_NAMES.some((host) => host === actor);
  return isAgent ? { ...options, forAgent: true } : options;
}

export const recallApi = (runtime: Runtime) => ({
  /** The notes and past sessions that match, best first: 10 unless `limit` says otherwise. */
  async search(query: string, options: SearchOptions = {}): Promise<Hit[]> {
    const place = await reach(runtime);
    const folders = (): Promise<NoteFolder[]> => searchableFolders(runtime, place, options);
    return (await import("../search/search.ts")).search(...place, folders, query, forCaller(runtime, options));
  },

  /** At most 3 notes that clearly bear on a prompt, and often none. It never waits for a lock. */
  async recall(prompt: string): Promise<RecalledNote[]> {
    const place = await reach(runtime);
    const folders = await searchableFolders(runtime, place);
    return folders.length > 0 ? (await import("../search/prompt.ts")).recall(place[0], folders, prompt) : [];
  },

  /** Past sessions of every host, latest first. */
  async sessions(options: SessionOptions = {}): Promise<Session[]> {
    return (await import("../search/sessions.ts")).listSessions(...(await reach(runtime)), forCaller(runtime, options));
  },

  /** One session with its turns, by its id or the start of it. Only with `allProjects` may it be another project's. */
  async session(id: string, options: SessionOptions = {}): Promise<Conversation> {
    return (await import("../search/sessions.ts")).readSession(
      ...(await reach(runtime)),
      id,
      forCaller(runtime, options),
    );
  },

  /** Past sessions, each with the user's turns alone. */
  async prompts(options: SessionOptions = {}): Promise<Conversation[]> {
    return (await import("../search/sessions.ts")).listPrompts(...(await reach(runtime)), forCaller(runtime, options));
  },

  /** Archived sessions whose transcript went before its host was due to clean it up. Agents are not given them. */
  async vanishedSessions(options: SessionOptions = {}): Promise<Session[]> {
    const { listVanishedSessions } = await import("../search/vanished-sessions.ts");
    return listVanishedSessions(...(await reach(runtime)), forCaller(runtime, options));
  },

  /** Gives a vanished session to agents again. */
  async keepSession(id: string): Promise<void> {
    return (await import("../search/vanished-sessions.ts")).keepVanishedSession(...(await reach(runtime)), id);
  },

  /** Deletes a vanished session from the archive and the cache, for good. */
  async eraseSession(id: string): Promise<void> {
    return (await import("../search/vanished-sessions.ts")).eraseVanishedSession(...(await reach(runtime)), id);
  },

  /** Every project on the machine that has sessions or a memory folder, latest first. */
  async projects({ onProblem }: Pick<SessionOptions, "onProblem"> = {}): Promise<ProjectSummary[]> {
    const { findProjects, summarise } = await import("../search/projects.ts");
    return summarise(await findProjects(...(await reach(runtime))), await diskOf(runtime), onProblem);
  },

  /** Brings the cache and the archive up to date with every project's transcripts. */
  async catchUp(options: CatchUpOptions = {}): Promise<CaughtUp> {
    return (await import("../search/catch-up.ts")).catchUp(...(await reach(runtime)), options);
  },

  /** The archive's settings and size. */
  async archive(): Promise<ArchiveStatus> {
    return (await import("../search/archive.ts")).archiveStatus(runtime.workspace());
  },

  /** Switches or limits the archive; `catchUp` then fills it. Returns the ids of the sessions that this ends for good. */
  async setArchive(change: ArchiveChange, { dryRun = false } = {}): Promise<string[]> {
    return (await import("../search/archive.ts")).changeArchive(...(await reach(runtime)), change, dryRun);
  },
});
