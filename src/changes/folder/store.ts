import path from "node:path";
import { readText } from "../../system/files.ts";
import { isInside } from "../../system/paths.ts";
import { makeDataFolder } from "../../workspace/data-folder.ts";
import type { MachinePaths } from "../../workspace/machine-paths.ts";
import { maskLines, maskStoredChanges } from "../mask.ts";
import type { Change, OutsideEdit, Store, StoreReader, Transaction } from "../store.ts";
import { DeletionFinder } from "./deletions.ts";
import { HistoryFile, putChange, selectChanges } from "./history-file.ts";
import { applyToFiles, recoverInterruptedWrite } from "./journal.ts";
import { listFiles, statFile, withText } from "./listing.ts";
import { withLock } from "./lock.ts";
import {
  findOutsideEdits,
  findSameBody,
  isTracked,
  listSeenNames,
  readMaskedText,
  saveSeenText,
} from "./outside-edits.ts";
import { remaskHistory } from "./remask.ts";

/** Stores notes as files, and their history in carryover's data folder. Only `write` creates or changes files. */
export function openFolderStore(machine: Pick<MachinePaths, "dataDir">): Store & { close(): void } {
  const { dataDir } = machine;
  const history = new HistoryFile(dataDir);
  const deletions = new DeletionFinder();

  const reader: StoreReader = {
    read: async (file) => readText(file) ?? null,
    stat: async (file) => statFile(file),
    isNameFree: (file) => deletions.isNameFree(file),
    async changes(dir, _, { texts } = {}) {
      const files = listFiles(dir, ".md");
      return { files: texts ? files.map(withText) : files, removed: [], complete: true, cursor: "" };
    },
    list: async (dir) => listFiles(dir),
    history: async (folder, query = {}) =>
      maskStoredChanges(history.read((database) => selectChanges(database, folder, query)) ?? [], write),
    async drift(folder, paths) {
      const changed: OutsideEdit[] = [];
      for (const file of history.read((database) => findOutsideEdits(database, folder, paths)) ?? []) {
        const [before, after] = await Promise.all([file.before, file.after].map((text) => text && maskLines(text)));
        if (before !== after) changed.push({ ...file, before: before ?? null });
      }
      return changed;
    },
  };

  /** Masks the new texts, and returns the write that records the change. A missing `after` is read from disk. */
  async function prepareRecord(files: { path: string; after?: string | null }[]): Promise<(change: Change) => void> {
    const texts = new Map<string, string | null | undefined>();
    for (const file of files) texts.set(file.path, await readMaskedText(file.path, file.after));
    return (change) =>
      history.write((database) => {
        putChange(database, change);
        for (const { folder, path: file } of change.files) {
          if (isInside(folder, file)) saveSeenText(database, file, texts.get(file), statFile(file)?.version);
        }
      });
  }

  const transaction: Transaction = {
    ...reader,
    async apply(plan, change) {
      const edits = plan.filter(({ before, after }) => before !== after);
      return edits.length > 0 ? applyToFiles(dataDir, edits, change, await prepareRecord(change ? edits : [])) : [];
    },
    alike: async (folder, text) =>
      history.read((database) => findSameBody(database, text))?.filter((file) => isInside(folder, file)) ?? [],
    deleted: (folder) =>
      deletions.find(folder, () => history.read((database) => listSeenNames(database, folder)) ?? []),
    async record(folder, found) {
      const isNew = !history.read((database) => isTracked(database, folder));
      if (found.length === 0 && !isNew) return;
      const files: (Pick<OutsideEdit, "path" | "version"> & Partial<OutsideEdit>)[] = isNew
        ? listFiles(folder, ".md")
        : [];
      for (const { drift } of found) files.push(drift);
      const texts = await Promise.all(files.map((file) => readMaskedText(file.path, file.after)));
      history.write((database) => {
        database.run("INSERT OR IGNORE INTO folders VALUES (?)", folder);
        for (const { change } of found) putChange(database, change);
        for (const [i, file] of files.entries()) saveSeenText(database, file.path, texts[i], file.version);
      });
    },
    async rewrite(changes, erased) {
      history.write((database) => {
        for (const change of changes) putChange(database, change);
        for (const file of erased) saveSeenText(database, file, null);
      });
      history.compact();
    },
  };

  const write: Store["write"] = async (work, { wait = true } = {}) =>
    withLock(path.join(makeDataFolder(machine), "write.lock"), wait, async () => {
      await recoverInterruptedWrite(dataDir, async (change) => (await prepareRecord(change.files))(change));
      // A plan may not need the history, so ignore a failure. Reads still mask it, and the next write retries.
      await remaskHistory(history).catch(() => {});
      return work(transaction);
    });

  function close(): void {
    deletions.close();
    history.close();
  }

  return { ...reader, write, close };
}
