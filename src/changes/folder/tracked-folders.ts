// The history tracks a memory folder by keeping its files' last known texts. `purge` and `relink` end that tracking.
import path from "node:path";
import type { MachinePaths } from "../../workspace/machine-paths.ts";
import { HistoryFile } from "./history-file.ts";

function withHistoryFile<T>({ dataDir }: Pick<MachinePaths, "dataDir">, work: (history: HistoryFile) => T): T {
  const history = new HistoryFile(dataDir);
  try {
    return work(history);
  } finally {
    history.close();
  }
}

export const listTrackedFolders = (machine: Pick<MachinePaths, "dataDir">): string[] =>
  withHistoryFile(machine, (history) =>
    history.read((database) => database.all<{ folder: string }>("SELECT folder FROM folders")),
  )?.map(({ folder }) => folder) ?? [];

/** Deletes the folders' paths and last known texts from the history. The caller must have the write lock. */
export function untrackFolders(machine: Pick<MachinePaths, "dataDir">, folders: string[]): void {
  if (!listTrackedFolders(machine).some((folder) => folders.includes(folder))) return;
  withHistoryFile(machine, (history) => {
    history.write((database) => {
      for (const folder of folders) {
        database.run("DELETE FROM folders WHERE folder = ?", folder);
        database.run("DELETE FROM seen WHERE instr(path, ?) = 1", folder + path.sep);
      }
    });
    history.compact();
  });
}
