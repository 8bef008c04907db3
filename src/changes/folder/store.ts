import path from "node:path";
import { readText } from "../../system/files.ts";
import { isInside } from "../../system/paths.ts";
import { makeDataFolder } from "../../workspace/data.ts";
import type { Places } from "../../workspace/places.ts";
import { maskLines, maskStoredChanges } from "../mask.ts";
import type { Change, Drift, Store, StoreReader, Transaction } from "../store.ts";
import { DeletionFinder } from "./deletions.ts";
import { baselineOf, findDrift, isFollowed, markSeen, seenAlike, seenNames, seenText } from "./drift.ts";
import { HistoryFile, putChange, selectChanges } from "./history-file.ts";
import { applyToFiles, recover } from "./journal.ts";
import { listFiles, statFile, withText } from "./listing.ts";
import { withLock } from "./lock.ts";
import { remaskHistory } from "./remask.ts";

/** Files on disk, with their history in carryover's data folder. Only `write` makes or changes anything. */
export function folderStore(places: Pick<Places, "dataDir">): Store & { close(): void } {
  const { dataDir } = places;
  const history = new HistoryFile(dataDir);
  const deletions = new DeletionFinder();

  const reader: StoreReader = {
    read: async (file) => readText(file) ?? null,
    stat: async (file) => statFile(file),
    async changes(dir, _, { texts } = {}) {
      const files = listFiles(dir, ".md");
      return { files: texts ? files.map(withText) : files, removed: [], complete: true, cursor: "" };
    },
    list: async (dir) => listFiles(dir),
    history: async (folder, query = {}) =>
      maskStoredChanges(history.read((database) => selectChanges(database, folder, query)) ?? [], write),
    async drift(folder, paths) {
      const changed: Drift[] = [];
      for (const file of history.read((database) => findDrift(database, folder, paths)) ?? []) {
        const [before, after] = await Promise.all([file.before, file.after].map((text) => text && maskLines(text)));
        if (before !== after) changed.push({ ...file, before: before ?? null });
      }
      return changed;
    },
  };

  /** `texts` are the files as the change left them, masked. */
  function enter(change: Change, texts: Map<string, string | null | undefined>): void {
    history.write((database) => {
      putChange(database, change);
      for (const { folder, path: file } of change.files) {
        if (isInside(folder, file)) markSeen(database, file, texts.get(file), statFile(file)?.version);
      }
    });
  }

  /** After a kill the texts are not known, so they are read from disk. */
  async function enterRecovered(change: Change): Promise<void> {
    const texts = new Map<string, string | null | undefined>();
    for (const { path: file } of change.files) texts.set(file, await seenText(file));
    enter(change, texts);
  }

  const transaction: Transaction = {
    ...reader,
    async apply(plan, change) {
      const real = plan.filter(({ before, after }) => before !== after);
      const texts = new Map<string, string | null | undefined>();
      for (const file of change ? real : []) texts.set(file.path, await seenText(file.path, file.after));
      return real.length > 0 ? applyToFiles(dataDir, real, change, (done) => enter(done, texts)) : [];
    },
    alike: async (folder, text) =>
      history.read((database) => seenAlike(database, text))?.filter((file) => isInside(folder, file)) ?? [],
    deleted: (folder) => deletions.find(folder, () => history.read((database) => seenNames(database, folder)) ?? []),
    async record(folder, found) {
      const start = history.read((database) => isFollowed(database, folder)) ? undefined : await baselineOf(folder);
      if (found.length === 0 && !start) return;
      const texts = await Promise.all(found.map(({ drift }) => seenText(drift.path, drift.after)));
      history.write((database) => {
        start?.(database);
        for (const [i, { drift, change }] of found.entries()) {
          putChange(database, change);
          markSeen(database, drift.path, texts[i], drift.version);
        }
      });
    },
    async rewrite(changes, erased) {
      history.write((database) => {
        for (const change of changes) putChange(database, change);
        for (const file of erased) markSeen(database, file, null);
      });
      history.compact();
    },
  };

  const write: Store["write"] = async (work, { wait = true } = {}) =>
    withLock(path.join(makeDataFolder(places), "write.lock"), wait, async () => {
      await recover(dataDir, enterRecovered);
      // A history that cannot be written must not block a plan that needs none. Reads mask it, and the next write retries.
      await remaskHistory(history).catch(() => {});
      return work(transaction);
    });

  function close(): void {
    deletions.close();
    history.close();
  }

  return { ...reader, write, close };
}
