// SQLite has no checksums, so a few changed bytes would silently change answers, and reach the archive. Each write of
// ours therefore ends by setting the file's time to a whole, even second, which a write by anything else undoes.
import fs from "node:fs";
import type { Database } from "../system/sqlite.ts";

const STEP_MS = 2000;

export const isSealed = ({ mtimeMs }: fs.Stats): boolean => mtimeMs % STEP_MS === 0;

export function seal(file: string): void {
  const time = new Date(Date.now() - (Date.now() % STEP_MS));
  try {
    fs.utimesSync(file, time, time);
  } catch {
    // The file is gone or is not ours, and the next use makes it anew.
  }
}

/** `db`, with its file sealed after each transaction. */
export const sealing = (db: Database, file: string): Database => ({
  ...db,
  transaction(work) {
    try {
      return db.transaction(work);
    } finally {
      seal(file);
    }
  },
});
