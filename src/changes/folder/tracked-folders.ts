// Which folders the history on disk follows, for the commands that end a folder's life.
import path from "node:path";
import type { MachinePaths } from "../../workspace/machine-paths.ts";
import { HistoryFile } from "./history-file.ts";

function withHistory<T>({ dataDir }: Pick<MachinePaths, "dataDir">, work: (history: HistoryFile) => T): T {
  const history = new HistoryFile(dataDir);
  try {
    return work(history);
  } finally {
    history.close();
  }
}

export const listTrackedFolders = (places: Pick<MachinePaths, "dataDir">): string[] =>
  withHistory(places, (history) =>
    history.read((database) => database.all<{ folder: string }>("SELECT folder FROM folders")),
  )?.map(({ folder }) => folder) ?? [];

/** Forgets the folders' paths, and the text last seen in them. Call it under the store's lock. */
export function untrackFolders(places: Pick<MachinePaths, "dataDir">, folders: string[]): void {
  if (!listTrackedFolders(places).some((folder) => folders.includes(folder))) return;
  withHistory(places, (history) => {
    history.write((database) => {
      for (const folder of folders) {
        database.run("DELETE FROM folders WHERE folder = ?", folder);
        database.run("DELETE FROM seen WHERE instr(path, ?) = 1", folder + path.sep);
      }
    });
    history.compact();
  });
}
