// Finds every project on the machine that has sessions or a memory folder.

import path from "node:path";
import type { Store } from "../changes/store.ts";
import { ownFolderHasNotes } from "../notes/folder.ts";
import { loadIndex } from "../notes/index/limits.ts";
import { indexPath, isNoteFile } from "../notes/names.ts";
import { groupBy } from "../system/collections.ts";
import { errorMessage, tryOrUndefined } from "../system/errors.ts";
import { isObject, listFolder, readJsonObject, statIfExists } from "../system/files.ts";
import { createSpeller } from "../system/spelling.ts";
import { ownMemoryDir } from "../workspace/auto-memory.ts";
import { findFoldersWithSlug } from "../workspace/folders-by-slug.ts";
import { findProject } from "../workspace/project.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import type { Pass } from "./indexing/pass.ts";
import { ingestOutdatedSources, listSelectedSources, withPass } from "./indexing/run.ts";
import { resolveSessionProject } from "./records.ts";
import type { SessionCache } from "./session-cache.ts";
import { groupBySession, type Source } from "./source.ts";

export interface KnownProject {
  /** Null for a memory folder whose project is unknown. */
  root: string | null;
  exists: boolean;
  memoryDir: string;
  /** False if auto memory is off or the folder is not trusted. Its notes are then not read. */
  memoryOn: boolean;
  sessions: number;
  /** The time of the last message in any of its sessions or, if it has none, of the last change to a note. */
  lastActive: string | null;
}

export interface ProjectSummary extends KnownProject {
  notes: number;
  /** How full the index is, as a share of its limit, or null if there is no index. Above 1, it is cut off. */
  indexFill: number | null;
}

const groupByProject = (pass: Pass) =>
  groupBy(listSelectedSources(pass), (source) => resolveSessionProject(pass.records, source));
const findLastMessage = (sources: Source[]): number => sources.reduce((latest, { last }) => Math.max(latest, last), 0);

/**
 * A file is changed no earlier than its last message is written. So it is enough to index each project's newest file,
 * and then those that were changed after the last message so far.
 */
async function indexLastMessages(pass: Pass): Promise<void> {
  const changedAt = (source: Source): number => (pass.live.get(source.key) ?? source).modifiedMs;
  for (const limit of [1, Infinity]) {
    const candidates = [...groupByProject(pass).values()].flatMap((sources) => {
      const last = findLastMessage(sources);
      const changed = sources.filter((source) => changedAt(source) > last);
      return changed.sort((a, b) => changedAt(b) - changedAt(a)).slice(0, limit);
    });
    const ids = new Set(candidates.map(({ session }) => session));
    await ingestOutdatedSources({ ...pass, isSelected: ({ session }) => ids.has(session) });
  }
}

/** Reads no notes. Without `withActivity`, it reads only the start of new transcripts and `lastActive` may be too early. */
export async function findProjects(
  caches: SessionCache,
  workspace: Workspace,
  { withActivity, onProblem }: { withActivity?: boolean; onProblem?: (message: string) => void } = {},
): Promise<KnownProject[]> {
  const byRoot = await withPass(caches, workspace, { discoverOnly: true, skipIfUnchanged: true }, async (pass) => {
    if (withActivity) await indexLastMessages(pass);
    for (const problem of pass.problems) onProblem?.(problem);
    return groupByProject(pass);
  });
  const opened = tryOrUndefined(() => readJsonObject(workspace.stateFile)?.projects);
  const openedDirs = Object.keys(isObject(opened) ? opened : {}).filter(path.isAbsolute);
  // A folder whose sessions joined another project may still have notes of its own.
  const joined = [...byRoot.values()].flat().flatMap(({ joinedFrom }) => joinedFrom ?? []);
  const spell = createSpeller(workspace.root, ...byRoot.keys());
  const others = [...joined, ...openedDirs.map((dir) => findProject(dir).root)];
  const roots = new Set([workspace.root, ...byRoot.keys(), ...others.map(spell)]);

  function describeProject(root: string): KnownProject {
    const own = root === workspace.root ? workspace : workspaceAt(workspace, root);
    const sources = byRoot.get(root) ?? [];
    const last = findLastMessage(sources);
    return {
      root,
      exists: tryOrUndefined(() => statIfExists(root)) !== undefined,
      memoryDir: !own.autoMemory.chosenBy && ownFolderHasNotes(own) ? ownMemoryDir(own, own.root) : own.autoMemory.dir,
      memoryOn: own.autoMemory.enabled && !isUntrustedMemory(own),
      sessions: groupBySession(sources).length,
      lastActive: last ? new Date(last).toISOString() : null,
    };
  }

  const projects = [...roots].filter(path.isAbsolute).map(describeProject);
  // A remaining memory folder belongs to a project that has no session. Its name may still lead to the project.
  const knownDirs = new Set(projects.map(({ memoryDir }) => spell(memoryDir)));
  const projectsDir = path.join(workspace.configDir, "projects");
  const memoryOn = workspaceAt(workspace, workspace.configDir).autoMemory.enabled;
  for (const { name } of listFolder(projectsDir)) {
    const memoryDir = path.join(projectsDir, name, "memory");
    if (knownDirs.has(spell(memoryDir)) || !tryOrUndefined(() => statIfExists(memoryDir))) continue;
    // The name of a project's own folder is its slug, an underscore and a hash.
    const matching = findFoldersWithSlug(name.replace(/_.*/, ""), path.parse(workspace.root).root);
    const candidates = matching.filter((root) => !roots.has(spell(root))).map(describeProject);
    const project = candidates.find((one) => one.memoryDir === memoryDir);
    projects.push(project ?? { root: null, exists: false, memoryDir, memoryOn, sessions: 0, lastActive: null });
  }
  return projects.filter(({ sessions, memoryDir }) => sessions > 0 || tryOrUndefined(() => statIfExists(memoryDir)));
}

/** Adds the number of notes and the size of the index, and sorts by latest activity. */
export async function summariseProjects(projects: KnownProject[], store: Store, onProblem?: (message: string) => void) {
  const summaries = projects.map(async (project): Promise<ProjectSummary> => {
    const summary: ProjectSummary = { ...project, notes: 0, indexFill: null };
    if (!project.memoryOn) return summary;
    try {
      const { files } = await store.changes(project.memoryDir);
      summary.notes = files.filter((file) => isNoteFile(project.memoryDir, file.path)).length;
      for (const { modified } of project.lastActive ? [] : files)
        if (modified > (summary.lastActive ?? "")) summary.lastActive = modified;
      const index = await store.read(indexPath(project.memoryDir));
      if (index !== null) summary.indexFill = (await loadIndex(index)).fill;
    } catch (error) {
      onProblem?.(errorMessage(error));
    }
    return summary;
  });
  return (await Promise.all(summaries)).sort((a, b) => ((a.lastActive ?? "") < (b.lastActive ?? "") ? 1 : -1));
}
