// Records the work that a relink has left after its change is committed. The record is written with that change and
// removed at the end, so that a second run can finish an interrupted relink.
import path from "node:path";
import { type DataFile, readData, serializeData } from "../../workspace/data-folder.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { PathMove } from "./notes.ts";

export interface UnfinishedRelink {
  from: string;
  to: string;
  oldDir: string;
  notes: string[];
  sessions: string[];
  /** The ids of the earlier changes that move to the new folder's history. */
  changes: string[];
  /** The old and new path of each note. */
  places: PathMove[];
  /** The old and new path of each transcript and other non-Markdown file. These are moved by renaming. */
  routes: PathMove[];
}

const PROGRESS: DataFile<{ relinks: UnfinishedRelink[] }> = {
  name: "relinks.json",
  version: 1,
  empty: { relinks: [] },
};

export const progressPath = ({ dataDir }: Workspace): string => path.join(dataDir, PROGRESS.name);

/** Lists the interrupted relinks into this project. */
export const readUnfinishedRelinks = (workspace: Workspace): UnfinishedRelink[] =>
  readData(workspace, PROGRESS).relinks.filter(({ to }) => to === workspace.root);

/** Returns the progress file's text with the entry for `from` set to `relink`, or removed. Null if it is empty. */
export function serializeProgress(workspace: Workspace, from: string, relink?: UnfinishedRelink): string | null {
  const others = readData(workspace, PROGRESS).relinks.filter((one) => one.from !== from || one.to !== workspace.root);
  const relinks = relink ? [...others, relink] : others;
  return relinks.length > 0 ? serializeData(PROGRESS, { relinks }) : null;
}
