// A test that needs something which this machine lacks is skipped, and the report says what was missing.

import { spawnSync } from "node:child_process";
import { TestRunner } from "vitest";
import { hasModes, hasSymlinks } from "./disk.ts";

export const isWindows = process.platform === "win32";
export const hasGit = !isWindows || spawnSync("git", ["--version"]).status === 0;

const AVAILABLE = {
  /** A POSIX shell and its tools, signals, named pipes, and any character in a file's name. */
  posix: !isWindows,
  symlinks: hasSymlinks,
  modes: hasModes,
  windows: isWindows,
  git: hasGit,
};

/** Skips the running test unless this machine has `what`. */
export function needs(what: keyof typeof AVAILABLE) {
  if (!AVAILABLE[what]) TestRunner.getCurrentTest().context.skip(`needs ${what}`);
}
