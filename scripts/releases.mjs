// Builds earlier releases from this repository's history, so that tests can write data exactly as users have it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const ROOT = path.join(import.meta.dirname, "..");

/** The commit of each release. Add a line with every release, and never remove one. */
export const RELEASES = { "0.1.0": "c583f68" };

export const releaseFolder = (version) => path.join(ROOT, ".releases", version);

/** Each release is built once, with the dependencies of its own lock file. */
export function buildRelease(version) {
  const cwd = releaseFolder(version);
  const done = path.join(cwd, "built");
  if (fs.existsSync(done)) return;
  fs.mkdirSync(cwd, { recursive: true });
  const archive = execFileSync("git", ["archive", RELEASES[version]], { cwd: ROOT, maxBuffer: 1 << 28 });
  execFileSync("tar", ["-x"], { cwd, input: archive });
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd, stdio: ["ignore", 2, 2] });
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd, stdio: ["ignore", 2, 2] });
  fs.writeFileSync(done, "");
}
