// All terminal output goes through this file, so that stored text can never send escape sequences to the terminal.
import fs from "node:fs";
import { errorCode } from "../system/errors.ts";
import { CONTROLS, replaceControls } from "../text/controls.ts";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;
const SEQUENCES = Object.values(CODES).flatMap((pair) => pair.map((code) => `\x1b[${code}m`));

// Styles are written as Unicode noncharacters, and become escape sequences only after control characters are removed.
const FIRST_MARK = 0xfdd0;
const MARKS = /[\ufdd0-\ufddb]/g;

export const style = Object.fromEntries(
  Object.keys(CODES).map((name, i) => {
    const [open, close] = [0, 1].map((end) => String.fromCharCode(FIRST_MARK + 2 * i + end));
    return [name, (text: string) => `${open}${text}${close}`];
  }),
) as Record<keyof typeof CODES, (text: string) => string>;

export const stripStyles = (text: string): string => text.replace(MARKS, "");

const STREAMS = { stdin: 0, stdout: 1, stderr: 2 } as const;

/** Creating one of Node's standard streams takes milliseconds, so check for a character device first. */
export const isTerminal = (stream: keyof typeof STREAMS): boolean =>
  fs.fstatSync(STREAMS[stream]).isCharacterDevice() && process[stream].isTTY === true;

/** Replaces control characters, then turns styles into escape sequences, or removes them if colour is off. */
export function sanitizeForTerminal(text: string, stream: "stdout" | "stderr" = "stdout"): string {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colour = FORCE_COLOR ? FORCE_COLOR !== "0" : !NO_COLOR && TERM !== "dumb" && isTerminal(stream);
  const clean = replaceControls(text.replaceAll("\r\n", "\n"));
  return colour ? clean.replace(MARKS, (mark) => SEQUENCES[mark.charCodeAt(0) - FIRST_MARK] ?? "") : stripStyles(clean);
}

/** Writes `text` without sanitizing it. */
export function writeRaw(stream: "stdout" | "stderr", text: string): void {
  if (isTerminal(stream)) return void process[stream].write(text);
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += fs.writeSync(STREAMS[stream], bytes, done);
    } catch (error) {
      if (errorCode(error) === "EPIPE") return;
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

const PRINT_CHARS = 32_000;

/** Each step copies the text, which is far cheaper for a few lines at a time than for megabytes. */
function printInParts(text: string, clean: (part: string) => string): void {
  let start = 0;
  for (let end = text.indexOf("\n", PRINT_CHARS); end >= 0; end = text.indexOf("\n", start + PRINT_CHARS)) {
    writeRaw("stdout", clean(text.slice(start, end + 1)));
    start = end + 1;
  }
  writeRaw("stdout", `${clean(text.slice(start))}\n`);
}

export const print = (text: string): void => printInParts(text, sanitizeForTerminal);
export const printError = (text: string): void => writeRaw("stderr", `${sanitizeForTerminal(text, "stderr")}\n`);
export const warn = (message: string): void => printError(style.yellow(message));

export function printJson(value: unknown): void {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  printInParts(JSON.stringify(value ?? null, null, 2), (part) => part.replace(CONTROLS, escaped));
}
