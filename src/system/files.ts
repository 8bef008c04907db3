// Reading from disk. Absence is an ordinary answer; every other failure is an error that names its cause.
import fs from "node:fs";
import { CarryoverError, errorCode, errorMessage, tryOrUndefined } from "./errors.ts";

export const MIB = 1024 * 1024;

function unlessAbsent<T>(file: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (cause) {
    if (["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes(errorCode(cause) ?? "")) return undefined;
    throw new CarryoverError("unreadable", `Cannot read ${file}: ${errorMessage(cause)}.`, { cause });
  }
}

/** Follows links. */
export const statIfExists = (file: string): fs.Stats | undefined =>
  unlessAbsent(file, () => fs.statSync(file, { throwIfNoEntry: false }));

/** A folder's entries by name; none if there is no such folder. */
export function listFolder(dir: string): fs.Dirent[] {
  const entries = statIfExists(dir) && unlessAbsent(dir, () => fs.readdirSync(dir, { withFileTypes: true }));
  return entries?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? [];
}

/** Only a regular file is opened, since reading a pipe would wait for ever. */
export function readBytes(file: string, maxBytes = 256 * MIB): Buffer | undefined {
  const stats = statIfExists(file);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new CarryoverError("unreadable", `Cannot read ${file}: it is not a regular file.`);
  if (stats.size > maxBytes) throw new CarryoverError("too-large", `${file} is over ${maxBytes / MIB} MiB.`);
  return unlessAbsent(file, () => fs.readFileSync(file));
}

/** The file as UTF-8, byte-order mark included. */
export const readText = (file: string, maxBytes?: number): string | undefined => readBytes(file, maxBytes)?.toString();

/** A small file that only adds evidence; empty where it is missing or cannot be read. */
export const readTextOrEmpty = (file: string): string => tryOrUndefined(() => readText(file, 16 * MIB)) ?? "";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value at a path of keys, if every step on the way is an object. */
export const valueAt = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);

/** Strict JSON that holds an object. A byte-order mark is fine, and blank text is an empty object. */
export function parseJsonObject(text: string, source: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    if (isObject(value)) return value;
    throw new Error("it holds no object");
  } catch (cause) {
    // The parser may quote the text around the fault, and a settings file may hold keys.
    const fault = errorMessage(cause).replace(/, (\.\.\.)?".*$/s, "");
    throw new CarryoverError("unreadable", `${source} is not valid JSON: ${fault}.`, { hint: "Repair it by hand." });
  }
}

export function readJsonObject(file: string): JsonObject | undefined {
  const text = readText(file);
  return text === undefined ? undefined : parseJsonObject(text, file);
}

/** False too for what cannot be looked at. */
export const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();

/** Of a link itself, and not of what it leads to. */
export const lstatIfExists = (file: string): fs.Stats | undefined => fs.lstatSync(file, { throwIfNoEntry: false });

/** The low 32 bits of a time in microseconds: enough to tell two apart, and much quicker to print than a fraction. */
export const shortTimestamp = (ms: number): number => (ms * 1000) | 0;
