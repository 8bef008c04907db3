// Counts how often past sessions were given each note, and how often they opened it.
import path from "node:path";
import type { Store } from "../changes/store.ts";
import type { PastContext } from "../context/past-context.ts";
import { isNoteFile, noteName } from "../notes/names.ts";
import { createNameResolver } from "../notes/resolve-names.ts";
import { cachedByText, groupBy } from "../system/collections.ts";
import { statIfExists } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { countUses, NOTHING_COUNTED, readUses, type SessionUse, type Usage } from "../transcripts/note-uses.ts";
import { findSession, withSources } from "../transcripts/sessions.ts";
import { globalMemoryDir } from "../workspace/auto-memory.ts";
import { listAgentsWithNotes } from "../workspace/subagents.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import type { UsageOptions } from "./api.ts";
import { diskStore } from "./note-folders.ts";
import { openWithRealScope } from "./note-names.ts";
import type { Runtime } from "./runtime.ts";
import { forCaller, openCaches } from "./search.ts";

/** Groups the uses of the notes in the folders `dirs` by each note's path. */
async function groupByNote(store: Store, workspace: Workspace, dirs: string[], uses: SessionUse[]) {
  const resolveName = createNameResolver(store, globalMemoryDir(workspace));
  const folders = dirs.map((dir) => ({ dir, real: realPath(dir) }));
  const found: (SessionUse & { dir: string; note: string })[] = [];
  for (const [project, group] of groupBy(uses, (use) => use.project)) {
    const findFolder = cachedByText((agent) => {
      const own = project ? workspaceAt(workspace, project) : workspace;
      const withNotes = agent ? listAgentsWithNotes(own) : [];
      return withNotes.find(({ name }) => name === agent)?.memory.dir ?? own.autoMemory.dir;
    });
    for (const use of group) {
      const file = "path" in use ? use.path : await resolveName(findFolder(use.agent ?? ""), use);
      const folder = file && folders.find(({ real }) => isNoteFile(real, file));
      if (file && folder)
        found.push({ ...use, dir: folder.dir, note: path.join(folder.dir, file.slice(folder.real.length)) });
    }
  }
  return groupBy(found, ({ note }) => note);
}

export async function readUsage(runtime: Runtime, options: UsageOptions = {}): Promise<Usage> {
  const { store, dir, scope } = await openWithRealScope(runtime);
  // The transcripts on this machine say nothing about the notes in a caller's store.
  if (runtime.options.store) return structuredClone(NOTHING_COUNTED);
  const [caches, workspace] = await openCaches(runtime);
  const { budgetMs, onProgress, onProblem } = options;
  const deadline = budgetMs === undefined ? undefined : performance.now() + budgetMs;
  // Only a folder that is this project's alone needs no other project's sessions.
  const allProjects = scope === "agent" ? !dir.startsWith(workspace.cwd + path.sep) : scope === "global";
  const selection = { ...forCaller(runtime, { allProjects, onProgress, onProblem }), deadline };
  const { uses, ...counted } = await withSources(caches, workspace, selection, (sources, pass) => {
    const first = sources.reduce((time, source) => Math.min(time, source.first), Infinity);
    return {
      uses: readUses(pass, sources),
      sessions: new Set(sources.map(({ session }) => session)).size,
      since: sources.length > 0 ? new Date(first).toISOString() : null,
      complete: !pass.unfinished && pass.problems.length === 0,
    };
  });
  const notes: Usage["notes"] = {};
  for (const [file, group] of await groupByNote(await diskStore(runtime), workspace, [dir], uses))
    if (await store.stat(file)) notes[file] = countUses(group);
  return { notes, ...counted };
}

/** Lists the notes that one session and its subagents used, in the order of first use. Some may be gone by now. */
export async function listUsedNotes(
  runtime: Runtime,
  sessionId: string,
  cwd: string | null,
): Promise<PastContext["notes"]> {
  const [caches, here] = await openCaches(runtime);
  const selection = { ...forCaller(runtime, { allProjects: true }), session: sessionId };
  const uses = await withSources(caches, here, selection, (sources, pass) =>
    readUses(pass, findSession(pass, sources, sessionId)),
  );
  if (!uses[0]) return [];
  const workspace = workspaceAt(here, cwd && statIfExists(cwd)?.isDirectory() ? cwd : uses[0].project || here.cwd);
  const scopes = new Map<string, PastContext["notes"][number]["scope"]>([
    [workspace.autoMemory.dir, "project"],
    [globalMemoryDir(workspace), "global"],
    ...listAgentsWithNotes(workspace).map(({ memory }): [string, "agent"] => [memory.dir, "agent"]),
  ]);
  uses.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return [...(await groupByNote(await diskStore(runtime), workspace, [...scopes.keys()], uses))].map(
    ([file, group]) => {
      const [{ dir }, { sessions: _, ...usage }] = [group[0], countUses(group)];
      return { name: noteName(dir, file), path: file, scope: scopes.get(dir) ?? "project", ...usage };
    },
  );
}
