// The write lock is an SQLite transaction on an empty file, which the system releases when its holder dies.
import fs from "node:fs";
import { CarryoverError, codeOf } from "../../system/errors.ts";
import { type Database, openDatabase } from "../../system/sqlite.ts";
import { writing } from "./failure.ts";

const PATIENCE_MS = 60_000;
const LONGEST_PAUSE_MS = 40;

/** The last writer in line for each lock. A process's own writers take turns here, in the order that they came. */
const queues = new Map<string, Promise<unknown>>();

const busy = (file: string): CarryoverError =>
  new CarryoverError("busy", `Another writer holds ${file}.`, { hint: "Try again once it has finished." });

function tryLock(database: Database): boolean {
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return false;
    throw error;
  }
}

async function holding<T>(file: string, wait: boolean, work: () => Promise<T>): Promise<T> {
  const database = writing(file, () => openDatabase(file));
  try {
    // SQLite opens a file that it cannot write for reading, and then locks nobody out.
    writing(file, () => fs.accessSync(file, fs.constants.W_OK));
    const deadline = Date.now() + PATIENCE_MS;
    for (let pause = 2; !writing(file, () => tryLock(database)); pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      if (!wait || Date.now() > deadline) throw busy(file);
      await new Promise((resume) => setTimeout(resume, 1 + pause * Math.random()));
    }
    return await work();
  } finally {
    database.close();
  }
}

export async function withLock<T>(file: string, wait: boolean, work: () => Promise<T>): Promise<T> {
  const ahead = queues.get(file);
  if (ahead && !wait) throw busy(file);
  const run = (): Promise<T> => holding(file, wait, work);
  const turn = ahead ? ahead.then(run, run) : run();
  queues.set(file, turn);
  try {
    return await turn;
  } finally {
    if (queues.get(file) === turn) queues.delete(file);
  }
}
