// Reads from disk. A missing file is not an error. Every other failure throws an error that names its cause.

import fs from "node:fs";
import { CarryoverError, type ErrorCode, errorCode, errorMessage, tryOrUndefined } from "./errors.ts";
import { platform } from "./platform.ts";

export const MIB = 1024 * 1024;

export const readError = (file: string, cause: unknown, code: ErrorCode = "unreadable"): CarryoverError =>
  new CarryoverError(code, `Cannot read ${file}: ${errorMessage(cause)}.`, { cause });

function unlessMissing<T>(file: string, read: () => T): T | undefined {
  try {
    return retryWhileInUse(read, ["EBUSY"]);
  } catch (cause) {
    if (["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes(errorCode(cause) ?? "")) return undefined;
    throw readError(file, cause);
  }
}

/** Follows symlinks. */
export const statIfExists = (file: string): fs.Stats | undefined =>
  unlessMissing(file, () => fs.statSync(file, { throwIfNoEntry: false }));

/** Lists a folder's entries, sorted by name. A missing folder has no entries. */
export function listFolder(dir: string): fs.Dirent[] {
  const entries = statIfExists(dir) && unlessMissing(dir, () => fs.readdirSync(dir, { withFileTypes: true }));
  return entries?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? [];
}

/** Lists a folder that the caller can do without. One that cannot be read counts as empty. */
export const listFolderOrEmpty = (dir: string): fs.Dirent[] => tryOrUndefined(() => listFolder(dir)) ?? [];

/** Like `listFolderOrEmpty`, but quicker, for a walk over many folders in which the order does not matter. */
export const listUnsorted = (dir: string): fs.Dirent[] =>
  tryOrUndefined(() => fs.readdirSync(dir, { withFileTypes: true })) ?? [];

/** Opens only a regular file, because reading a pipe could block forever. */
export function readBytes(file: string, maxBytes = 256 * MIB): Buffer | undefined {
  const stats = statIfExists(file);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new CarryoverError("unreadable", `Cannot read ${file}: it is not a regular file.`);
  if (stats.size > maxBytes) throw new CarryoverError("too-large", `${file} is over ${maxBytes / MIB} MiB.`);
  return unlessMissing(file, () => fs.readFileSync(file));
}

/** Reads at most `length` bytes from an offset. The caller has checked that `file` is a regular file. */
export function readRange(file: string, from: number, length: number): Buffer {
  const [bytes, fd] = [Buffer.allocUnsafe(length), fs.openSync(file, "r")];
  try {
    return bytes.subarray(0, fs.readSync(fd, bytes, { position: from }));
  } finally {
    fs.closeSync(fd);
  }
}

/** Reads a file as UTF-8, and keeps its byte order mark. */
export const readText = (file: string, maxBytes?: number): string | undefined => readBytes(file, maxBytes)?.toString();

/** Reads a small file that the caller can do without. A missing or unreadable file counts as empty. */
export const readTextOrEmpty = (file: string): string => tryOrUndefined(() => readText(file, 16 * MIB)) ?? "";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Follows `keys` through nested objects. Returns undefined if a step is not an object. */
export const valueAt = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);

/** Parses strict JSON that must be an object. A byte order mark is allowed, and blank text is an empty object. */
export function parseJsonObject(text: string, source: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    if (isObject(value)) return value;
    throw new Error("it is not an object");
  } catch (cause) {
    // The parser's message may quote the text around the error, and a settings file may contain API keys.
    const reason = errorMessage(cause).replace(/, (\.\.\.)?".*$/s, "");
    throw new CarryoverError("unreadable", `${source} is not valid JSON: ${reason}.`, { hint: "Repair it by hand." });
  }
}

export function readJsonObject(file: string): JsonObject | undefined {
  const text = readText(file);
  return text === undefined ? undefined : parseJsonObject(text, file);
}

/** Also returns false if the path cannot be accessed. */
export const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();

/** Does not follow a symlink. */
export const lstatIfExists = (file: string): fs.Stats | undefined => fs.lstatSync(file, { throwIfNoEntry: false });

/** Keeps the low 32 bits of a time in microseconds. That tells two times apart, and prints faster than a fraction. */
export const shortTimestamp = (ms: number): number => (ms * 1000) | 0;

/** The pauses between tries, which come to about five seconds. */
const IN_USE_PAUSES_MS = [1, 5, 10, 20, 50, 100, 200, 400, 800, 800, 800, 800, 800];

/**
 * Windows cannot replace, move or delete a file while an editor, a virus scanner or another reader has it open. It
 * reports that with one of `codes`.
 */
export function retryWhileInUse<T>(attempt: () => T, codes = ["EPERM", "EACCES", "EBUSY"]): T {
  for (const pause of platform().isWindows ? IN_USE_PAUSES_MS : []) {
    try {
      return attempt();
    } catch (error) {
      if (!codes.includes(errorCode(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return attempt();
}

export const renameFile = (from: string, to: string): void => retryWhileInUse(() => fs.renameSync(from, to));
