// Notes that a move or a rename has left behind. Whether they are this project's is for the user to say.
import path from "node:path";
import { isNoteFile } from "../notes/names.ts";
import { listFolder, MIB, readText, statOf } from "../system/files.ts";
import { ownFolder, projectFolder } from "../workspace/auto-memory.ts";
import { borrowedFolder } from "../workspace/namesakes.ts";
import { slugOf } from "../workspace/slug.ts";
import { readOnce, type Workspace } from "../workspace/workspace.ts";
import { unfinishedRelinks } from "./relink/progress.ts";

export interface MovedProject {
  /** The path that is gone. Where no session tells it, it is read back from the folder's name. */
  root: string;
  memoryDir: string;
  notes: number;
  sessions: number;
  /** Why it may be this project, as the end of a sentence. */
  reason: string;
}

/** What the project is called, here and on its remotes. */
function namesOf({ root, inGit }: Workspace): string[] {
  const config = path.join(root, ".git", "config");
  const remotes = (inGit && statOf(config)?.isFile() && readText(config, MIB)) || "";
  const urls = remotes.matchAll(/^[ \t]*url *=.*[/:]([^/:\s]+?)(?:\.git)?\/?[ \t]*$/gm);
  return [path.basename(root), ...Array.from(urls, ([, name = ""]) => name)];
}

/** The folders under `projects/` that could be a namesake's or a neighbour's, and are not those of a neighbour that exists. */
function suspectFolders(workspace: Workspace, names: string[]): Set<string> {
  const parent = path.dirname(workspace.root);
  const own = projectFolder(workspace, workspace.root);
  const top = path.dirname(own);
  const slugs = readOnce(workspace, "project folders", () => listFolder(top).map(({ name }) => name));
  const listSiblings = () =>
    new Set(listFolder(parent).map(({ name }) => projectFolder(workspace, path.join(parent, name))));
  const taken = (): Set<string> => readOnce(workspace, `taken ${parent}`, listSiblings);
  const leftBehind = (key: string, isRelated: (slug: string) => boolean): string[] =>
    readOnce(workspace, `left behind ${parent}\0${key}`, () =>
      slugs
        .filter(isRelated)
        .map((slug) => path.join(top, slug, "memory"))
        .filter((dir) => listFolder(dir).length > 0 && !taken().has(path.dirname(dir))),
    );
  const start = `${slugOf(parent)}-`;
  const namesakes = names
    .map((name) => `-${slugOf(name)}`)
    .flatMap((end) => leftBehind(end, (slug) => slug.endsWith(end)));
  const suspects = [...leftBehind("", (slug) => slug.startsWith(start)), ...namesakes];
  return new Set(suspects.filter((dir) => path.dirname(dir) !== own));
}

/** The projects that are gone, and when the first session of each project was last written. */
async function surveyProjects(workspace: Workspace) {
  const [{ Caches }, { findProjects }, { storedSessions }] = await Promise.all([
    import("../search/caches.ts"),
    import("../search/projects.ts"),
    import("./stored-sessions.ts"),
  ]);
  const caches = new Caches(workspace, false);
  try {
    const gone = (await findProjects(caches, workspace)).filter(({ exists }) => !exists);
    const began = new Map<string | null, number>();
    for (const { project, modifiedMs } of await storedSessions(caches, workspace)) {
      began.set(project, Math.min(began.get(project) ?? Infinity, modifiedMs));
    }
    return { gone, beganAt: (root: string): number => began.get(root) ?? Infinity };
  } finally {
    await caches.close();
  }
}

const countNotes = (dir: string): number =>
  listFolder(dir).filter(({ name }) => isNoteFile(dir, path.join(dir, name))).length;

/** A path that has this slug. */
function pathFor(slug: string, parent: string): string {
  const start = `${slugOf(parent)}-`;
  return slug.startsWith(start) ? path.join(parent, slug.slice(start.length)) : slug.replace(/-(?=[^-])/g, path.sep);
}

/** The path whose own folder this project's settings still name. The folder's history tells it. */
async function namedInSettings(workspace: Workspace): Promise<MovedProject[]> {
  const borrowed = borrowedFolder(workspace);
  if (!borrowed || borrowed.owner) return [];
  const memoryDir = workspace.autoMemory.dir;
  const store = (await import("../changes/folder/store.ts")).folderStore(workspace);
  const changes = await store.history(memoryDir).finally(store.close);
  const projects = new Set(changes.flatMap(({ files }) => files.flatMap((diff) => diff.project ?? [])));
  const root = [...projects].find((one) => ownFolder(workspace, one) === memoryDir);
  const notes = countNotes(memoryDir);
  if (!root || notes === 0) return [];
  return [{ root, memoryDir, notes, sessions: 0, reason: "this project's settings name its memory folder" }];
}

/** The paths that this project may have had, with what they left behind. It moves nothing. */
export async function findMovedProjects(workspace: Workspace): Promise<MovedProject[]> {
  const interrupted = unfinishedRelinks(workspace).map(({ from, oldDir, notes, sessions }) => ({
    root: from,
    memoryDir: oldDir,
    notes: notes.length,
    sessions: sessions.length,
    reason: "a relink from it was interrupted",
  }));
  const all = [...interrupted, ...(await namedInSettings(workspace)), ...(await findByNameOrPlace(workspace))];
  return all.filter(({ root }, i) => all.findIndex((one) => one.root === root) === i);
}

/** The memory folders whose project is gone, and which had this project's name or lay beside it. */
async function findByNameOrPlace(workspace: Workspace): Promise<MovedProject[]> {
  const [names, parent] = [namesOf(workspace), path.dirname(workspace.root)];
  const suspects = suspectFolders(workspace, names);
  if (suspects.size === 0) return [];
  const { gone, beganAt } = await readOnce(workspace, "gone projects", () => surveyProjects(workspace));
  return gone
    .filter(({ memoryDir }) => suspects.has(memoryDir))
    .flatMap(({ memoryDir, sessions, ...place }) => {
      const root = place.root ?? pathFor(path.basename(path.dirname(memoryDir)), parent);
      const isNamesake = names.includes(path.basename(root));
      // A neighbour that came after this project is not what it used to be.
      const isNeighbour = path.dirname(root) === parent && (sessions === 0 || beganAt(root) <= beganAt(workspace.root));
      if (!(isNamesake || isNeighbour) || !listFolder(memoryDir).some(({ name }) => name.endsWith(".md"))) return [];
      const reason = isNamesake ? "it had this project's name" : "it lay beside this project";
      return { root, memoryDir, notes: countNotes(memoryDir), sessions, reason };
    });
}
