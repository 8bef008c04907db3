// Finds notes left behind when a project was moved or renamed. These are only guesses, which the user must confirm.

import path from "node:path";
import { isNoteFile } from "../notes/names.ts";
import { listFolder, MIB, readText, statIfExists } from "../system/files.ts";
import { isSamePath } from "../system/spelling.ts";
import { claudeProjectDir, ownMemoryDir } from "../workspace/auto-memory.ts";
import { pathToSlug } from "../workspace/slug.ts";
import { findForeignMemoryDir } from "../workspace/slug-collisions.ts";
import { readOnce, type Workspace } from "../workspace/workspace.ts";
import { readUnfinishedRelinks } from "./relink/progress.ts";

export interface MovedProject {
  /** The path that no longer exists. If no session records it, it is guessed from the memory folder's name. */
  root: string;
  memoryDir: string;
  notes: number;
  sessions: number;
  /** Why it may be this project, phrased as the end of a sentence. */
  reason: string;
}

/** Returns the name of the project's folder and the names of its git remotes' repositories. */
function listProjectNames({ root, inGit }: Workspace): string[] {
  const config = path.join(root, ".git", "config");
  const remotes = (inGit && statIfExists(config)?.isFile() && readText(config, MIB)) || "";
  const urls = remotes.matchAll(/^[ \t]*url *=.*[/:]([^/:\s]+?)(?:\.git)?\/?[ \t]*$/gm);
  return [path.basename(root), ...Array.from(urls, ([, name = ""]) => name)];
}

/** Finds memory folders whose slug has this project's name or parent folder. Skips those of siblings that exist. */
function findCandidateFolders(workspace: Workspace, names: string[]): Set<string> {
  const parent = path.dirname(workspace.root);
  const own = claudeProjectDir(workspace, workspace.root);
  const top = path.dirname(own);
  const slugs = readOnce(workspace, "project folders", () => listFolder(top).map(({ name }) => name));
  const listSiblings = () =>
    new Set(listFolder(parent).map(({ name }) => claudeProjectDir(workspace, path.join(parent, name))));
  const siblingFolders = (): Set<string> => readOnce(workspace, `taken ${parent}`, listSiblings);
  const findLeftBehind = (key: string, isRelated: (slug: string) => boolean): string[] =>
    readOnce(workspace, `left behind ${parent}\0${key}`, () =>
      slugs
        .filter(isRelated)
        .map((slug) => path.join(top, slug, "memory"))
        .filter((dir) => listFolder(dir).length > 0 && !siblingFolders().has(path.dirname(dir))),
    );
  const start = `${pathToSlug(parent)}-`;
  const sameName = names
    .map((name) => `-${pathToSlug(name)}`)
    .flatMap((end) => findLeftBehind(end, (slug) => slug.endsWith(end)));
  const candidates = [...findLeftBehind("", (slug) => slug.startsWith(start)), ...sameName];
  return new Set(
    candidates.filter((dir) => !isSamePath(path.dirname(dir), own) && dir !== workspace.autoMemory.decomposed?.from),
  );
}

/** Lists the projects that no longer exist, and finds when each project's oldest session was last written. */
async function surveyProjects(workspace: Workspace) {
  const [{ Caches }, { findProjects }, { listStoredSessions }] = await Promise.all([
    import("../search/caches.ts"),
    import("../transcripts/projects.ts"),
    import("./stored-sessions.ts"),
  ]);
  const caches = new Caches(workspace, false);
  try {
    const gone = (await findProjects(caches, workspace)).filter(({ exists }) => !exists);
    const began = new Map<string | null, number>();
    for (const { project, modifiedMs } of await listStoredSessions(caches, workspace)) {
      began.set(project, Math.min(began.get(project) ?? Infinity, modifiedMs));
    }
    return { gone, beganAt: (root: string): number => began.get(root) ?? Infinity };
  } finally {
    await caches.close();
  }
}

const countNotes = (dir: string): number =>
  listFolder(dir).filter(({ name }) => isNoteFile(dir, path.join(dir, name))).length;

/** Guesses a path with this slug. It can only be a guess, since a slug turns all punctuation into dashes. */
function guessPath(slug: string, parent: string): string {
  const start = `${pathToSlug(parent)}-`;
  return slug.startsWith(start) ? path.join(parent, slug.slice(start.length)) : slug.replace(/-(?=[^-])/g, path.sep);
}

/** Finds the old path, in the history, if this project's settings still name that path's own memory folder. */
async function findBySettings(workspace: Workspace): Promise<MovedProject[]> {
  const foreign = findForeignMemoryDir(workspace);
  if (!foreign || foreign.owner) return [];
  const memoryDir = workspace.autoMemory.dir;
  const store = (await import("../changes/folder/store.ts")).openFolderStore(workspace);
  const changes = await store.history(memoryDir).finally(store.close);
  const projects = new Set(changes.flatMap(({ files }) => files.flatMap((diff) => diff.project ?? [])));
  const root = [...projects].find((one) => ownMemoryDir(workspace, one) === memoryDir);
  const notes = countNotes(memoryDir);
  if (!root || notes === 0) return [];
  return [{ root, memoryDir, notes, sessions: 0, reason: "this project's settings name its memory folder" }];
}

/** Such notes are in the wrong folder although the project has not moved, so `root` is its own. */
function findDecomposed({ root, autoMemory: { decomposed } }: Workspace): MovedProject[] {
  if (!decomposed) return [];
  const reason = "an earlier release named its memory folder after another Unicode form of the path";
  return [{ root, memoryDir: decomposed.from, notes: countNotes(decomposed.from), sessions: 0, reason }];
}

/** Lists the paths that this project may have had, and the notes and sessions left there. It moves nothing. */
export async function findMovedProjects(workspace: Workspace): Promise<MovedProject[]> {
  const interrupted = readUnfinishedRelinks(workspace).map(({ from, oldDir, notes, sessions }) => ({
    root: from,
    memoryDir: oldDir,
    notes: notes.length,
    sessions: sessions.length,
    reason: "a relink from it was interrupted",
  }));
  const all = [
    ...interrupted,
    ...findDecomposed(workspace),
    ...(await findBySettings(workspace)),
    ...(await findByNameOrPlace(workspace)),
  ];
  return all.filter(({ root }, i) => all.findIndex((one) => one.root === root) === i);
}

/** Finds missing projects that left notes, and had the same name or the same parent folder as this project. */
async function findByNameOrPlace(workspace: Workspace): Promise<MovedProject[]> {
  const [names, parent] = [listProjectNames(workspace), path.dirname(workspace.root)];
  const candidates = findCandidateFolders(workspace, names);
  if (candidates.size === 0) return [];
  const { gone, beganAt } = await readOnce(workspace, "gone projects", () => surveyProjects(workspace));
  return gone
    .filter(({ memoryDir }) => candidates.has(memoryDir))
    .flatMap(({ memoryDir, sessions, ...place }) => {
      const root = place.root ?? guessPath(path.basename(path.dirname(memoryDir)), parent);
      const hasSameName = names.includes(path.basename(root));
      // A sibling that started after this project cannot be its old path.
      const isSibling = path.dirname(root) === parent && (sessions === 0 || beganAt(root) <= beganAt(workspace.root));
      if (!(hasSameName || isSibling) || !listFolder(memoryDir).some(({ name }) => name.endsWith(".md"))) return [];
      const reason = hasSameName ? "it had this project's name" : "it was in the same parent folder";
      return { root, memoryDir, notes: countNotes(memoryDir), sessions, reason };
    });
}
