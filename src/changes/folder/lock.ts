// The write lock is an SQLite transaction on an empty file, which the system releases when its holder dies.
import fs from "node:fs";
import { errorCode } from "../../system/errors.ts";
import { type Database, openDatabase } from "../../system/sqlite.ts";
import { busyError, LOCK_TIMEOUT_MS, WriteQueue } from "../write-queue.ts";
import { tryWrite } from "./write-error.ts";

const LONGEST_PAUSE_MS = 40;

const turns = new WriteQueue();

function tryLock(database: Database): boolean {
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (errorCode(error) === "SQLITE_BUSY") return false;
    throw error;
  }
}

async function holding<T>(file: string, wait: boolean, work: () => Promise<T>): Promise<T> {
  const database = tryWrite(file, () => openDatabase(file));
  try {
    // SQLite opens a file that it cannot write for reading, and then locks nobody out.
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
  turns.run(file, wait, () => holding(file, wait, work));
