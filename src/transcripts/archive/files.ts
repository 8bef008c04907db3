// The archive has one JSON Lines file, called a copy, for each transcript: a header, then masked turns and
// `{"fact": …}` lines. A later line `{"update": …}` changes fields of the header, so a copy can grow by appending.
// Writers take the archive's lock.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../../changes/fingerprint.ts";
import { withLock } from "../../changes/folder/lock.ts";
import { tryWrite } from "../../changes/folder/write-error.ts";
import { sanitizeId } from "../../hosts/host.ts";
import type { DatedFact, Turn } from "../../hosts/transcript.ts";
import { SECRET_RULES_VERSION } from "../../secrets/version.ts";
import { CarryoverError, errorCode, tryOrUndefined } from "../../system/errors.ts";
import { isObject, type JsonObject, renameFile } from "../../system/files.ts";
import { type Line, readFileLines, readJsonLines } from "../../system/json-lines.ts";
import { checkFormatVersion, makeDataFolder } from "../../workspace/data-folder.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isOutOfTime, type Pass } from "../indexing/pass.ts";
import { type DeletionState, mergeTitles, type Origin, type Source } from "../source.ts";

const FORMAT = 2;
const LOCK_RETRY_MS = 5;
const UPDATE = '{"update":';

export interface CopyHeader extends Pick<Source, "key" | "host" | "session" | "modifiedMs">, Origin {
  /** The version of the secret detection rules that masked the file. */
  masked: number;
  project: string;
  /** Oldest first. An update adds to the list. */
  titles: string[];
  /** The host's clean-up period when the copy was last written, or null if the host never deletes. */
  cleanupDays?: number | null;
  gone?: DeletionState | null;
}

export interface Entries {
  turns: Turn[];
  facts: DatedFact[];
}

export interface ArchivedCopy extends Entries {
  header: CopyHeader;
  /** Lines that cannot be read. They are kept, because a person may be able to repair them. */
  damaged: string[];
}

/** The name that the source's copy has, or will have once it is written. */
export const copyName = ({ copy, session, key }: Pick<Source, "copy" | "session" | "key">): string =>
  copy ?? `${sanitizeId(session).slice(0, 64)}-${fingerprint(key)}.jsonl`;

/** Returns a string that changes with each write to the file, or an empty one if the file does not exist. */
export function readFileStamp(file: string): string {
  const stats = tryOrUndefined(() => fs.statSync(file, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}-${stats.size}-${stats.mtimeMs}` : "";
}

export const hasOldMasks = ({ masked }: CopyHeader): boolean => masked < SECRET_RULES_VERSION;

function parseLine({ bytes }: Line): JsonObject | undefined {
  const record: unknown = tryOrUndefined(() => JSON.parse(bytes.toString().trim()));
  return isObject(record) ? record : undefined;
}

function isFact(fact: unknown): fact is DatedFact {
  if (!isObject(fact) || typeof fact.at !== "string") return false;
  if (fact.kind === "tasks")
    return Array.isArray(fact.tasks) && fact.tasks.every((task) => typeof task?.text === "string");
  if (["edit", "read", "recall"].includes(String(fact.kind))) return typeof fact.path === "string";
  return typeof fact.text === "string" || ["task", "cancel", "success"].includes(String(fact.kind));
}

/** Reads a line after the header. A damaged line gives none of the fields. */
export function parseEntry(line: Line): { update?: Partial<CopyHeader>; turn?: Turn; fact?: DatedFact } {
  const record = parseLine(line) ?? {};
  if (record.update) return { update: record.update };
  if (record.fact) return isFact(record.fact) ? { fact: record.fact } : {};
  const isTurn = ["uuid", "text", "at"].every((field) => typeof record[field] === "string");
  return isTurn ? { turn: record as unknown as Turn } : {};
}

/** Reads a file's first line. Version 1 has a single `title`, and an `opening` that repeats the first prompt. */
export function parseHeader(file: string, line: Line | undefined): CopyHeader {
  const { version, title, opening: _, ...fields } = (line && parseLine(line)) ?? {};
  checkFormatVersion(file, version, FORMAT);
  if (["key", "host", "session", "project", "path", "top"].some((field) => typeof fields[field] !== "string")) {
    throw new CarryoverError("unreadable", `Cannot read ${file}: it is damaged.`);
  }
  return { masked: 1, titles: title ? [title] : [], ...fields } as CopyHeader;
}

/** Returns the text as stored, so use `readMaskedCopy` to show it. Ignores a last line that was only partly written. */
export function readCopy(file: string, { headerOnly = false } = {}): ArchivedCopy {
  let header: CopyHeader | undefined;
  const turns: Turn[] = [];
  const facts: DatedFact[] = [];
  const damaged: string[] = [];
  for (const line of readFileLines(file)) {
    if (!header) header = parseHeader(file, line);
    else if (!headerOnly || line.bytes.toString("latin1", 0, UPDATE.length) === UPDATE) {
      const { update, turn, fact } = parseEntry(line);
      if (update) header = { ...header, ...update, titles: mergeTitles(header.titles, update.titles ?? []) };
      else if (turn) turns.push(turn);
      else if (fact) facts.push(fact);
      else if (line.ended && line.bytes.toString().trim()) damaged.push(line.bytes.toString());
    }
  }
  return { header: header ?? parseHeader(file, undefined), turns, facts, damaged };
}

export const readHeader = (file: string): CopyHeader => readCopy(file, { headerOnly: true }).header;

export const formatHeader = (header: CopyHeader): string => `${JSON.stringify({ version: FORMAT, ...header })}\n`;
const jsonLines = (records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const formatEntries = ({ turns = [], facts = [] }: Partial<Entries>): string =>
  jsonLines([...turns, ...facts.map((fact) => ({ fact }))]);

/** Runs `work` as the archive's only writer. With a deadline, it waits until then and throws `busy` after that. */
export async function withArchiveLock<T>(pass: Pass, work: () => T | Promise<T>): Promise<T> {
  const file = path.join(pass.workspace.dataDir, "archive.lock");
  for (;;) {
    try {
      return await withLock(file, pass.deadline === undefined, async () => work());
    } catch (error) {
      if (errorCode(error) !== "busy" || pass.deadline === undefined || isOutOfTime(pass)) throw error;
      await new Promise((resolve) => setTimeout(resolve, LOCK_RETRY_MS));
    }
  }
}

/** Writes a whole file atomically. */
export function writeCopy(workspace: Workspace, name: string, { header, damaged, ...entries }: ArchivedCopy): void {
  const file = path.join(makeDataFolder(workspace, "archive"), name);
  const text = formatHeader(header) + formatEntries(entries) + damaged.map((line) => `${line}\n`).join("");
  tryWrite(file, () => {
    // A file that replaces another must be on the disk first, or a power cut could lose both.
    fs.writeFileSync(`${file}.tmp`, text, { mode: 0o600, flush: fs.existsSync(file) });
    renameFile(`${file}.tmp`, file);
  });
}

/** Makes the file end with a complete line, by removing anything that a killed writer left half written. */
export function repairLastLine(file: string): void {
  const fd = fs.openSync(file, "r+");
  try {
    const { size } = fs.fstatSync(fd);
    const last = Buffer.from("\n");
    if (size > 0) fs.readSync(fd, last, 0, 1, size - 1);
    if (last.toString() === "\n") return;
    let intactBytes = 0;
    for (const line of readJsonLines(fd, 0, size)) if (line.ended || parseLine(line)) intactBytes = line.end;
    if (intactBytes === size) fs.writeSync(fd, "\n", size);
    else fs.ftruncateSync(fd, intactBytes);
  } finally {
    fs.closeSync(fd);
  }
}

export function appendToCopy(file: string, update: Partial<CopyHeader>, entries: Partial<Entries> = {}): void {
  tryWrite(file, () => {
    repairLastLine(file);
    fs.appendFileSync(file, jsonLines([{ update }]) + formatEntries(entries));
  });
}
