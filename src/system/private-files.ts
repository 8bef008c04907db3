import fs from "node:fs";
import path from "node:path";
import { CarryoverError, errorMessage } from "./errors.ts";

/** Runs a write to a file that only the user may read, in folders that it makes as needed. */
export function writePrivateFile(file: string, write: (mode: number) => void): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    write(0o600);
  } catch (cause) {
    throw new CarryoverError("unwritable", `Cannot write ${file}: ${errorMessage(cause)}.`, {
      hint: "Make sure that its folder is writable, and that the disk has room.",
      cause,
    });
  }
}

/** Adds JSON lines to a file in one write. A last line that a crash has torn is ended first. */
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
