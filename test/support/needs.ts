// A test that needs something which this machine lacks is skipped, and the report says what was missing.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { TestRunner } from "vitest";
import { hasModes, hasPreciseTimes, hasSymlinks, ignoresCase, takesAnyName } from "./disk.ts";

export const isWindows = process.platform === "win32";
const isWine = isWindows && Boolean(process.env.WINEPREFIX);
export const hasGit = !isWindows || spawnSync("git", ["--version"]).status === 0;

const AVAILABLE = {
  /** A POSIX shell and its tools, signals and named pipes. */
  posix: !isWindows,
  symlinks: hasSymlinks,
  modes: hasModes,
  "exact case": !ignoresCase,
  "precise times": hasPreciseTimes,
  "any name": takesAnyName,
  /** Hundreds of saves take minutes through FUSE or Wine. */
  "a fast disk": !process.env.CASE_DISK && !isWine,
  "deleting open files": !isWindows,
  /** Node's own `fetch` cannot connect under Wine 8. */
  fetch: !isWine,
  windows: isWindows,
  git: hasGit,
  ps: !isWindows && fs.existsSync("/bin/ps"),
};

/** Skips the running test unless this machine has `what`. */
export function needs(what: keyof typeof AVAILABLE) {
  if (!AVAILABLE[what]) TestRunner.getCurrentTest().context.skip(`needs ${what}`);
}
