// Tests run in memory where they can, since most of a save's time on a disk is spent waiting for fsync.
import fs from "node:fs";
import os from "node:os";

const MEMORY = "/dev/shm";
const MIN_FREE_BYTES = 2 ** 31;
/** The tests of the store itself, and of what depends on a disk's times and its order of names. */
const ON_DISK = /\/test\/(changes|sqlite|whole)\/|cache\.test\.ts$/;

/** In a container, this folder is usually small and cannot hold programs. */
function canUseMemory(): boolean {
  if (process.platform !== "linux" || !fs.existsSync(MEMORY)) return false;
  const { bavail, bsize } = fs.statfsSync(MEMORY);
  const mounts = fs.readFileSync("/proc/mounts", "utf8").split("\n");
  const options = mounts.findLast((line) => line.includes(` ${MEMORY} tmpfs `));
  return bavail * bsize > MIN_FREE_BYTES && /\brw\b(?!.*\bnoexec\b)/.test(options ?? "");
}

/** The folder in which a test file's scratch machines are made. */
export const chooseScratchParent = (testFile: string): string =>
  !ON_DISK.test(testFile) && canUseMemory() ? MEMORY : os.tmpdir();
