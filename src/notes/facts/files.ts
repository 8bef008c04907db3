// The files of the cache of facts. One that is missing, damaged or from another build counts as empty.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../../changes/fingerprint.ts";
import { tryOrUndefined, unwritableError } from "../../system/errors.ts";
import { readBytes, retryWhileInUse } from "../../system/files.ts";
import { DAY } from "../../system/format.ts";
import { makeDataFolder } from "../../workspace/data-folder.ts";

/** A hash of the source and the dependencies, which the build defines. */
declare const BUILD_ID: string | undefined;

const MAX_UNUSED_AGE = 30 * DAY;

export type FactSource = "notes" | "sessions";

const factsFolder = (dataDir: string, source: FactSource): string => path.join(dataDir, "cache", "facts", source);

/** Besides the code, a fact depends on Node's Unicode tables, and on the time zone if a note's date names none. */
function describeBuild(): string {
  const offsets = Array.from({ length: 600 }, (_, month) => new Date(2000, month).getTimezoneOffset());
  return fingerprint(`${typeof BUILD_ID === "string" ? BUILD_ID : "source"} ${process.version} ${offsets}`);
}

/** Hooks import this file but seldom use it, so zlib is loaded late. Node 22.0 and 22.1 have no `crc32`. */
const checksum = (bytes: Buffer): number | string =>
  process.getBuiltinModule?.("node:zlib").crc32?.(bytes) ?? fingerprint(bytes.toString());

function identifyFolder(dir: string): string | undefined {
  const stats = tryOrUndefined(() => fs.statSync(dir));
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

const subjectFolder = (dataDir: string, source: FactSource, subject: string): string =>
  path.join(factsFolder(dataDir, source), fingerprint(subject));

export const hasFactFiles = (dataDir: string, source: FactSource, subject: string): boolean =>
  fs.existsSync(subjectFolder(dataDir, source, subject));

/** Deletes the folders that have not been written for a long time, such as those of a project that has moved. */
function deleteUnused(newDir: string): void {
  // A network drive has its own clock, so the new folder tells the time.
  const [parent, now] = [path.dirname(newDir), fs.statSync(newDir).mtimeMs];
  const isRecent = (file: string): boolean => now - fs.statSync(file).mtimeMs < MAX_UNUSED_AGE;
  for (const dir of fs.readdirSync(parent).map((name) => path.join(parent, name))) {
    const isUsed = isRecent(dir) || fs.readdirSync(dir).some((name) => isRecent(path.join(dir, name)));
    if (!isUsed) fs.rmSync(dir, { recursive: true, force: true });
  }
}

/** Open this before reading the texts. Then nothing is written about a text that has since been erased. */
export function openFactFiles(dataDir: string, source: FactSource, subject: string) {
  const dir = subjectFolder(dataDir, source, subject);
  const isNew = !fs.existsSync(dir);
  tryOrUndefined(() => makeDataFolder({ dataDir: dir }));
  // Only a new folder makes the cache grow, so that is the time to look for unused ones.
  if (isNew) tryOrUndefined(() => deleteUnused(dir));
  const [build, opened] = [describeBuild(), identifyFolder(dir)];
  const headerFor = (json: Buffer): string => `${build} ${checksum(json)}\n`;
  return {
    read<T>(name: string): T | undefined {
      const bytes = tryOrUndefined(() => readBytes(path.join(dir, name))) ?? Buffer.of();
      const start = bytes.indexOf("\n") + 1;
      const json = bytes.subarray(start);
      return bytes.toString("utf8", 0, start) === headerFor(json) ? JSON.parse(json.toString()) : undefined;
    },
    /** It takes no lock: a file that is half written, or that two processes wrote at once, fails its checksum. */
    write(name: string, value: unknown): void {
      const json = Buffer.from(JSON.stringify(value));
      if (!opened || identifyFolder(dir) !== opened) return;
      tryOrUndefined(() =>
        fs.writeFileSync(path.join(dir, name), Buffer.concat([Buffer.from(headerFor(json)), json]), { mode: 0o600 }),
      );
    },
  };
}

/** Deletes the facts about every note, or every session. They are stored by hash, so one's own cannot be picked out. */
export function eraseFacts(dataDir: string, source: FactSource): void {
  const dir = factsFolder(dataDir, source);
  if (!fs.existsSync(dir)) return;
  try {
    retryWhileInUse(() => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  } catch (cause) {
    throw unwritableError(`delete ${dir}`, cause, "Delete that folder, and try again.");
  }
}
