// Masks archived sessions again after the rules for secrets have changed.
import fs from "node:fs";
import { tryWrite } from "../../changes/folder/write-error.ts";
import type { Turn } from "../../hosts/transcript.ts";
import { maskSecrets } from "../../secrets/index.ts";
import { SECRET_RULES_VERSION } from "../../secrets/version.ts";
import type { Line } from "../../system/json-lines.ts";
import { isOutOfTime, type Pass } from "../indexing/pass.ts";
import {
  type ArchivedCopy,
  formatHeader,
  hasOldMasks,
  parseEntry,
  parseHeader,
  readCopy,
  readCopyLines,
  readFileStamp,
  repairLastLine,
  withArchiveLock,
} from "./files.ts";

const CHARS_PER_STEP = 100_000;

const maskAll = (texts: string[] = []): Promise<string[]> => Promise.all(texts.map((text) => maskSecrets(text)));

async function maskHeaderLine(file: string, line: Line): Promise<string> {
  const header = parseHeader(file, line);
  return formatHeader({ ...header, masked: SECRET_RULES_VERSION, titles: await maskAll(header.titles) });
}

async function maskTurn(turn: Turn): Promise<Turn> {
  return { ...turn, text: await maskSecrets(turn.text), actions: turn.actions && (await maskAll(turn.actions)) };
}

async function maskLine(line: Line): Promise<string> {
  const { update, turn } = parseEntry(line);
  if (update) return `${JSON.stringify({ update: { ...update, titles: await maskAll(update.titles) } })}\n`;
  if (turn) return `${JSON.stringify(await maskTurn(turn))}\n`;
  return line.ended ? `${await maskSecrets(line.bytes.toString())}\n` : "";
}

/** Reads an archived copy and masks it in memory by the current rules, so its file need not be writable. */
export async function readMaskedCopy(file: string): Promise<ArchivedCopy> {
  const copy = readCopy(file);
  if (!hasOldMasks(copy.header)) return copy;
  const turns: Turn[] = [];
  for (const turn of copy.turns) turns.push(await maskTurn(turn));
  const titles = await maskAll(copy.header.titles);
  return { header: { ...copy.header, titles }, turns, damaged: await maskAll(copy.damaged) };
}

function needsMasking(file: string): boolean {
  const [first] = readCopyLines(file);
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
    for (const _ of readCopyLines(temporary)) linesDone++;
  }
  let [number, text] = [0, ""];
  for (const line of readCopyLines(file)) {
    if (number++ < linesDone) continue;
    text += await (number === 1 ? maskHeaderLine(file, line) : maskLine(line));
    if (text.length < CHARS_PER_STEP) continue;
    append(text);
    text = "";
    if (isOutOfTime(pass)) return false;
  }
  append(text, true);
  tryWrite(file, () => fs.renameSync(temporary, file));
  return true;
}

/** Replaces a file that older rules masked. Returns false if time ran out, and the next call then resumes. */
export async function remaskCopy(pass: Pass, file: string): Promise<boolean> {
  return !needsMasking(file) || withArchiveLock(pass, () => !needsMasking(file) || rewrite(pass, file));
}
