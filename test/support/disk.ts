// What the disk that holds the tests' temporary folders can do. A test that needs more uses `test.runIf(hasSymlinks)`.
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
