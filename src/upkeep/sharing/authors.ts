// Works out which project saved each note, when several projects have the same slug and so one default memory folder.
import fs from "node:fs";
import { OUTSIDE_ACTOR } from "../../changes/commit.ts";
import type { Change, StoredFile, StoreReader } from "../../changes/store.ts";
import { indexPath, isNoteFile } from "../../notes/names.ts";
import { splitNote } from "../../notes/split.ts";
import { CarryoverError } from "../../system/errors.ts";
import { allProjectsShareFolder, defaultMemoryDir } from "../../workspace/auto-memory.ts";
import { localSettingsPath } from "../../workspace/settings.ts";
import { findProjectsWithSameSlug } from "../../workspace/slug-collisions.ts";
import { readOnce, type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import { findLaunches, type Launches } from "./launches.ts";
import { hasLeftDefaultFolder } from "./own-folder.ts";

export interface Author {
  /** Missing if there is no evidence. */
  project?: string;
  /** True if the history or the note's session proves it. Otherwise it is inferred from where Claude Code has run. */
  proven: boolean;
}

export interface FolderOwnership {
  dir: string;
  /** `own`: every note is this project's. `foreign`: every note is another's. `mixed`: some of each, or unknown. */
  state: "own" | "foreign" | "mixed";
  /** The other projects that have notes here, or may have. */
  others: string[];
  /** The author of each note, by path. It is empty if no other project uses the folder. */
  authors: Map<string, Author>;
  /** The projects that were separated from this folder, and may have left notes in it. */
  separated: string[];
}

/** Lists the notes or, if there are none, the index if it has content. Some agents keep everything in the index. */
async function listMemoryFiles(store: StoreReader, dir: string): Promise<StoredFile[]> {
  const { files } = await store.changes(dir);
  const notes = files.filter((file) => isNoteFile(dir, file.path));
  if (notes.length > 0 || !/^[ \t]*[^#\s]/m.test((await store.read(indexPath(dir))) ?? "")) return notes;
  return files.filter((file) => file.path === indexPath(dir));
}

/** Maps each file that carryover created to its project. The first release did not record the project. */
function findCreators(changes: Change[]): Map<string, string | undefined> {
  const creators = new Map<string, string | undefined>();
  // Skip undos, since restoring a note does not change who saved it.
  for (const { actor, files } of changes.filter(({ undoes }) => !undoes).toReversed()) {
    for (const diff of files.filter(({ kind }) => kind === "created")) {
      if (actor === OUTSIDE_ACTOR) creators.delete(diff.path);
      else creators.set(diff.path, diff.project);
    }
  }
  return creators;
}

/** Claude Code records the session that wrote a note in its front matter. */
async function readOriginSession(store: StoreReader, file: string): Promise<string> {
  const { yaml = "" } = splitNote((await store.read(file).catch(() => null)) ?? "");
  return /^[ \t]*originSessionId:[ \t]*["']?([\w-]+)/m.exec(yaml)?.[1] ?? "";
}

/** Finds missing projects that were in use at the same time as `root`, and so cannot be its old path. */
function findMissingProjects({ periods }: Launches, root: string): string[] {
  const began = periods.get(root)?.first ?? Infinity;
  return [...periods].flatMap(([other, { last }]) =>
    other !== root && last > began && !fs.existsSync(other) ? other : [],
  );
}

/** A note that carryover did not write probably comes from Claude Code, and so from a project that it has run in. */
function inferAuthor({ periods }: Launches, root: string, others: string[], { modified }: StoredFile): Author {
  const other = others.find((one) => periods.has(one));
  const mayBeOwn = (periods.get(root)?.first ?? Infinity) <= Date.parse(modified);
  return { project: mayBeOwn ? (other ? undefined : root) : other, proven: false };
}

/** Finds out whose notes are in the project's default memory folder. It writes nothing. */
export async function findNoteOwners(workspace: Workspace, store: StoreReader): Promise<FolderOwnership> {
  const { root } = workspace;
  const dir = defaultMemoryDir(workspace, root);
  const unshared: FolderOwnership = { dir, state: "own", others: [], authors: new Map(), separated: [] };
  if (allProjectsShareFolder(workspace) || !fs.existsSync(dir)) return unshared;
  const sameSlug = findProjectsWithSameSlug(root);
  const launches = await findLaunches(workspace, root, sameSlug);
  const [gone, hasLeft] = [findMissingProjects(launches, root), hasLeftDefaultFolder(workspace)];
  if (sameSlug.length + gone.length === 0 && !hasLeft) return unshared;

  const changes = await store.history(dir);
  const creators = findCreators(changes);
  const changed = new Set(changes.flatMap(({ files }) => files.map(({ path }) => path)));
  const separated = [root, ...sameSlug].filter((project) => changed.has(localSettingsPath(project)));
  const usesSharedFolder = (other: string): boolean =>
    separated.includes(other) ||
    readOnce(workspace, `stays ${other}`, () => !hasLeftDefaultFolder(workspaceAt(workspace, other)));
  const sharers = [...sameSlug.filter(usesSharedFolder), ...gone];

  const authors = new Map<string, Author>();
  for (const file of await listMemoryFiles(store, dir)) {
    const named = [creators.get(file.path), launches.sessions.get(await readOriginSession(store, file.path))];
    const [project, ...conflicting] = new Set(named.filter((one) => one && defaultMemoryDir(workspace, one) === dir));
    let author: Author = { proven: false };
    if (project && conflicting.length === 0) {
      const isFormerPath = !hasLeft && ![root, ...sameSlug, ...gone].includes(project);
      author = isFormerPath ? { project: root, proven: false } : { project, proven: true };
    } else if (sharers.length === 0 && !hasLeft) author = { project: root, proven: false };
    else if (!project && !creators.has(file.path)) author = inferAuthor(launches, root, sharers, file);
    authors.set(file.path, author);
  }

  const projects = new Set([...authors.values()].map(({ project }) => project));
  const known = [...projects].flatMap((project) => (project && project !== root ? project : []));
  const isUnsure = projects.has(undefined);
  const state = known.length === 0 && !isUnsure ? "own" : projects.has(root) || isUnsure ? "mixed" : "foreign";
  return { dir, state, others: [...new Set([...known, ...(isUnsure ? sharers : [])])], authors, separated };
}

/** `action` names what was refused, such as "sync". */
export const mixedFolderError = ({ dir, others }: FolderOwnership, action: string): CarryoverError =>
  new CarryoverError(
    "conflict",
    `This project shares its memory folder with ${others.join(" and ")}, and ${action} could affect the other project's notes. Nothing was done.`,
    { hint: `Run \`carryover review\` to separate the notes in ${dir}.` },
  );
