import fs from "node:fs";
import path from "node:path";
import { unwritableError } from "./errors.ts";

/** Creates the file's folders, and calls `write` with a mode that lets only the user read the file. */
export function writePrivateFile(file: string, write: (mode: number) => void): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    write(0o600);
  } catch (cause) {
    throw unwritableError(`write ${file}`, cause, "Make sure that its folder is writable, and that the disk has room.");
  }
}

/** Appends the records in one write. If a crash left the last line unfinished, a line end is added first. */
export function appendJsonLines(file: string, records: object[]): void {
  writePrivateFile(file, (mode) => {
    const fd = fs.openSync(file, "a+", mode);
    try {
      const last = Buffer.from("\n");
      fs.readSync(fd, last, 0, 1, Math.max(0, fs.fstatSync(fd).size - 1));
      const lines = records.map((record) => `${JSON.stringify(record)}\n`);
      fs.appendFileSync(fd, (last.toString() === "\n" ? "" : "\n") + lines.join(""));
    } finally {
      fs.closeSync(fd);
    }
  });
}
