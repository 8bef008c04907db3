// Masks archived sessions again after the rules for secrets have changed.
import fs from "node:fs";
import { tryWrite } from "../../changes/folder/write-error.ts";
import { maskSecrets } from "../../secrets/index.ts";
import { SECRET_RULES_VERSION } from "../../secrets/version.ts";
import { isObject, renameFile } from "../../system/files.ts";
import { type Line, readFileLines } from "../../system/json-lines.ts";
import { isOutOfTime, type Pass } from "../indexing/pass.ts";
import {
  type ArchivedCopy,
  formatHeader,
  hasOldMasks,
  parseEntry,
  parseHeader,
  readCopy,
  readFileStamp,
  repairLastLine,
  withArchiveLock,
} from "./files.ts";

const CHARS_PER_STEP = 100_000;

/** The fields of a header, a turn or a fact that hold text from the session. The others are ids, times and folders. */
const TEXT_FIELDS = new Set([
  "update",
  "titles",
  "traits",
  "branch",
  "firstBranch",
  "text",
  "question",
  "actions",
  "fact",
  "tasks",
]);

/** Masks a string, each item of a list, or the text fields of an object. */
async function mask<T>(value: T): Promise<T> {
  if (typeof value === "string") return (await maskSecrets(value)) as T;
  if (!Array.isArray(value) && !isObject(value)) return value;
  const masked = (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
  for (const [field, inner] of Object.entries(value)) {
    // Outside a fact, `path` locates the transcript and must stay as it is.
    const isText = Array.isArray(value) || (field === "path" ? "kind" in value : TEXT_FIELDS.has(field));
    if (isText) masked[field] = await mask(inner);
  }
  return masked as T;
}

const maskHeaderLine = async (file: string, line: Line): Promise<string> =>
  formatHeader({ ...(await mask(parseHeader(file, line))), masked: SECRET_RULES_VERSION });

async function maskLine(line: Line): Promise<string> {
  const entry = parseEntry(line);
  if (Object.keys(entry).length > 0) return `${JSON.stringify(await mask(entry.turn ?? entry))}\n`;
  return line.ended ? `${await maskSecrets(line.bytes.toString())}\n` : "";
}

/** Reads an archived copy and masks it in memory by the current rules, so its file need not be writable. */
export async function readMaskedCopy(file: string): Promise<ArchivedCopy> {
  const copy = readCopy(file);
  if (!hasOldMasks(copy.header)) return copy;
  const { header, turns, facts, damaged } = copy;
  return {
    header: await mask(header),
    turns: await mask(turns),
    facts: await mask(facts),
    damaged: await mask(damaged),
  };
}

function needsMasking(file: string): boolean {
  const [first] = readFileLines(file);
  return hasOldMasks(parseHeader(file, first));
}

/** Writes one line for each line of `file`, so the number of lines in the temporary file says where to resume. */
async function rewrite(pass: Pass, file: string): Promise<boolean> {
  const temporary = `${file}.${SECRET_RULES_VERSION}-${readFileStamp(file)}.tmp`;
  const append = (text: string, flush = false): void =>
    tryWrite(file, () => fs.appendFileSync(temporary, text, { mode: 0o600, flush }));
  let linesDone = 0;
  if (fs.existsSync(temporary)) {
    tryWrite(file, () => repairLastLine(temporary));
    for (const _ of readFileLines(temporary)) linesDone++;
  }
  let [number, text] = [0, ""];
  for (const line of readFileLines(file)) {
    if (number++ < linesDone) continue;
    text += await (number === 1 ? maskHeaderLine(file, line) : maskLine(line));
    if (text.length < CHARS_PER_STEP) continue;
    append(text);
    text = "";
    if (isOutOfTime(pass)) return false;
  }
  append(text, true);
  tryWrite(file, () => renameFile(temporary, file));
  return true;
}

/** Replaces a file that older rules masked. Returns false if time ran out, and the next call then resumes. */
export async function remaskCopy(pass: Pass, file: string): Promise<boolean> {
  return !needsMasking(file) || withArchiveLock(pass, () => !needsMasking(file) || rewrite(pass, file));
}
