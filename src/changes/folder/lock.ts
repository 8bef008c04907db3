// The write lock is an SQLite transaction on an empty file, which the system releases when its holder dies.
import fs from "node:fs";
import { errorCode } from "../../system/errors.ts";
import { type Database, openDatabase } from "../../system/sqlite.ts";
import { busyError, LOCK_TIMEOUT_MS, WriteQueue } from "../write-queue.ts";
import { tryWrite } from "./write-error.ts";

const LONGEST_PAUSE_MS = 40;

const queue = new WriteQueue();

function tryLock(database: Database): boolean {
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (errorCode(error) === "SQLITE_BUSY") return false;
    throw error;
  }
}

async function runLocked<T>(file: string, wait: boolean, work: () => Promise<T>): Promise<T> {
  const database = tryWrite(file, () => openDatabase(file));
  try {
    // SQLite silently opens an unwritable file as read-only, and its lock would then exclude nobody.
    tryWrite(file, () => fs.accessSync(file, fs.constants.W_OK));
    const deadline = Date.now() + LOCK_TIMEOUT_MS;
    for (let pause = 2; !tryWrite(file, () => tryLock(database)); pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      if (!wait || Date.now() > deadline) throw busyError(file);
      await new Promise((resume) => setTimeout(resume, 1 + pause * Math.random()));
    }
    return await work();
  } finally {
    database.close();
  }
}

export const withLock = <T>(file: string, wait: boolean, work: () => Promise<T>): Promise<T> =>
  queue.run(file, wait, () => runLocked(file, wait, work));
