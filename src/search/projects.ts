// Every project on the machine: those with sessions, and those with a memory folder.
import path from "node:path";
import type { Store } from "../changes/store.ts";
import { ownFolderHasNotes } from "../notes/folder.ts";
import { loadIndex } from "../notes/index-limits.ts";
import { indexPath, isNoteFile } from "../notes/names.ts";
import { groupBy } from "../system/collections.ts";
import { causeOf, orNothing } from "../system/errors.ts";
import { isObject, listFolder, readJsonObject, statOf } from "../system/files.ts";
import type { SessionCache } from "../transcripts/session-cache.ts";
import { ownFolder } from "../workspace/auto-memory.ts";
import { foldersWithSlug } from "../workspace/namesakes.ts";
import { findProject } from "../workspace/project.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { projectOf } from "./pass.ts";
import { sourcesOf, withPass } from "./session-index.ts";
import { groupBySession } from "./source.ts";

export interface ProjectPlace {
  /** Null for a memory folder whose project cannot be told. */
  root: string | null;
  exists: boolean;
  memoryDir: string;
  /** False where auto memory is off or the folder is not trusted. Its notes are then not read. */
  memoryOn: boolean;
  sessions: number;
  lastActive: string | null;
}

export interface ProjectSummary extends ProjectPlace {
  notes: number;
  /** The share of the index's limit that is used: over 1 when some of it does not load. Null with no index. */
  indexFill: number | null;
}

/** It reads no more of a transcript than its first lines, and no note. */
export async function findProjects(caches: SessionCache, workspace: Workspace): Promise<ProjectPlace[]> {
  const byRoot = await withPass(caches, workspace, { headsOnly: true, skipIfUnchanged: true }, (pass) =>
    groupBy(sourcesOf(pass), (source) => projectOf(pass.records, source)),
  );
  const opened = orNothing(() => readJsonObject(workspace.stateFile)?.projects);
  const openedDirs = Object.keys(isObject(opened) ? opened : {}).filter(path.isAbsolute);
  const roots = new Set([workspace.root, ...byRoot.keys(), ...openedDirs.map((dir) => findProject(dir).root)]);

  function placeOf(root: string): ProjectPlace {
    const own = root === workspace.root ? workspace : workspaceAt(workspace, root);
    const sources = byRoot.get(root) ?? [];
    const last = sources.reduce((latest, source) => Math.max(latest, source.modifiedMs), 0);
    return {
      root,
      exists: orNothing(() => statOf(root)) !== undefined,
      memoryDir: !own.autoMemory.chosenBy && ownFolderHasNotes(own) ? ownFolder(own, own.root) : own.autoMemory.dir,
      memoryOn: own.autoMemory.enabled && !isUntrustedMemory(own),
      sessions: groupBySession(sources).length,
      lastActive: last ? new Date(last).toISOString() : null,
    };
  }

  const places = [...roots].filter(path.isAbsolute).map(placeOf);
  const placed = new Set(places.map(({ memoryDir }) => memoryDir));
  const top = path.join(workspace.configDir, "projects");
  const memoryOn = workspaceAt(workspace, workspace.configDir).autoMemory.enabled;
  for (const { name } of listFolder(top)) {
    const memoryDir = path.join(top, name, "memory");
    if (placed.has(memoryDir) || !orNothing(() => statOf(memoryDir))) continue;
    // The name of a project's own folder is its slug, an underscore and a hash.
    const matching = foldersWithSlug(name.replace(/_.*/, ""), path.parse(workspace.root).root);
    const candidates = matching.filter((root) => !roots.has(root)).map(placeOf);
    const place = candidates.find((one) => one.memoryDir === memoryDir);
    places.push(place ?? { root: null, exists: false, memoryDir, memoryOn, sessions: 0, lastActive: null });
  }
  return places.filter(({ sessions, memoryDir }) => sessions > 0 || orNothing(() => statOf(memoryDir)));
}

/** Latest activity first. */
export async function summarise(places: ProjectPlace[], store: Store, onProblem?: (message: string) => void) {
  const summaries = places.map(async (place): Promise<ProjectSummary> => {
    const summary: ProjectSummary = { ...place, notes: 0, indexFill: null };
    if (!place.memoryOn) return summary;
    try {
      const { files } = await store.changes(place.memoryDir);
      summary.notes = files.filter((file) => isNoteFile(place.memoryDir, file.path)).length;
      for (const { modified } of files) if (modified > (summary.lastActive ?? "")) summary.lastActive = modified;
      const index = await store.read(indexPath(place.memoryDir));
      if (index !== null) summary.indexFill = (await loadIndex(index)).fill;
    } catch (error) {
      onProblem?.(causeOf(error));
    }
    return summary;
  });
  return (await Promise.all(summaries)).sort((a, b) => ((a.lastActive ?? "") < (b.lastActive ?? "") ? 1 : -1));
}
