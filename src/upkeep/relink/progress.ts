// What a relink still has to do after its change is committed. It is written with that change and removed at the end,
// so a second run can finish one that was killed.
import path from "node:path";
import { type DataFile, dataText, readData } from "../../workspace/data.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Route } from "./notes.ts";

export interface UnfinishedRelink {
  from: string;
  to: string;
  oldDir: string;
  notes: string[];
  sessions: string[];
  /** The ids of the earlier changes that go to the new folder's history. */
  changes: string[];
  /** Where each note went. */
  places: Route[];
  /** The files that are moved by renaming. */
  routes: Route[];
}

const PROGRESS: DataFile<{ relinks: UnfinishedRelink[] }> = {
  name: "relinks.json",
  version: 1,
  empty: { relinks: [] },
};

export const progressPath = ({ dataDir }: Workspace): string => path.join(dataDir, PROGRESS.name);

/** The relinks into this project that were interrupted. */
export const unfinishedRelinks = (workspace: Workspace): UnfinishedRelink[] =>
  readData(workspace, PROGRESS).relinks.filter(({ to }) => to === workspace.root);

/** The text of the progress file with `relink` as the entry for `from`, or with none. Null if no entry is left. */
export function progressText(workspace: Workspace, from: string, relink?: UnfinishedRelink): string | null {
  const others = readData(workspace, PROGRESS).relinks.filter((one) => one.from !== from || one.to !== workspace.root);
  const relinks = relink ? [...others, relink] : others;
  return relinks.length > 0 ? dataText(PROGRESS, { relinks }) : null;
}
