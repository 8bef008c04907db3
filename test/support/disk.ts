// What the disk that holds the tests' temporary folders can do. Tests ask through `needs`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Tries something on a new file. An error means that the disk cannot do it. */
function probe(attempt: (file: string) => boolean): boolean {
  const dir = fs.mkdtempSync(path.join(process.env.SCRATCH_PARENT ?? os.tmpdir(), "carryover-probe-"));
  const file = path.join(dir, "file");
  fs.writeFileSync(file, "");
  try {
    return attempt(file);
  } catch {
    return false;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

export const hasSymlinks = probe((file) => {
  fs.symlinkSync(file, `${file}-link`);
  return fs.lstatSync(`${file}-link`).isSymbolicLink();
});

/** Whether files keep Unix permissions. */
export const hasModes = probe((file) => {
  fs.chmodSync(file, 0o640);
  return (fs.statSync(file).mode & 0o777) === 0o640;
});

export const ignoresCase = probe((file) => fs.existsSync(path.join(path.dirname(file), "FILE")));

/** Whether a file's time keeps its milliseconds. */
export const hasPreciseTimes = probe((file) => {
  const time = new Date("2024-01-01T00:00:00.125Z");
  fs.utimesSync(file, time, time);
  return fs.statSync(file).mtimeMs === time.getTime();
});

export const takesAnyName = probe((file) => {
  fs.writeFileSync(`${file}\x1b:"?`, "");
  return true;
});
