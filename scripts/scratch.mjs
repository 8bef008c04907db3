// A throwaway machine for tests, the demo and the benchmarks: a home, a managed folder and a project.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { TEST_PATH } from "./test-path.mjs";

/** The built command line, or an installed copy that is being checked. */
export const CLI = process.env.CHECKED_CLI ?? path.join(import.meta.dirname, "../dist/cli.js");
export const slug = (text) => text.replace(/[^a-zA-Z0-9]/g, "-");

export const GIT_OPTIONS = [
  "user.name=dev",
  "user.email=dev@example.com",
  "init.defaultBranch=main",
  "protocol.file.allow=always",
].flatMap((setting) => ["-c", setting]);

/** Node gives a child process the real USERPROFILE, unless it is given another. */
const windowsVariables = (home) => ({
  USERPROFILE: home,
  APPDATA: path.join(home, "AppData/Roaming"),
  LOCALAPPDATA: path.join(home, "AppData/Local"),
  ComSpec: process.env.ComSpec,
  PATHEXT: process.env.PATHEXT,
});

/** Names are relative to the root, which holds `home/`, `managed/` and `repo/`. `memory/` is the memory folder of `repo/`. */
export function createScratch() {
  const parent = process.env.SCRATCH_PARENT ?? os.tmpdir();
  // Only the native call expands a short name such as RUNNER~1.
  const root = fs.realpathSync.native(fs.mkdtempSync(path.join(parent, "carryover-")));
  const [home, cwd] = [path.join(root, "home"), path.join(root, "repo")];
  const projectDir = path.join(home, ".claude/projects", slug(cwd));
  const env = {
    HOME: home,
    PATH: TEST_PATH,
    LANG: "C.UTF-8",
    CARRYOVER_MANAGED_DIR: path.join(root, "managed"),
    ...(process.platform === "win32" && windowsVariables(home)),
  };
  const at = (name) => path.resolve(/^memory(\/|$)/.test(name) ? projectDir : root, name);
  /** On Windows, a change of HOME also changes the variable that counts there. */
  const envWith = (more = {}) => ({
    ...env,
    ...(env.USERPROFILE && "HOME" in more && { USERPROFILE: more.HOME ?? "" }),
    ...more,
  });
  const launch = (options) => ({ ...options, cwd: at(options.cwd ?? cwd), env: envWith(options.env) });
  for (const dir of [home, cwd]) fs.mkdirSync(dir);
  return {
    root,
    home,
    cwd,
    env,
    envWith,
    projectDir,
    memoryDir: at("memory"),
    path: at,
    read: (name) => fs.readFileSync(at(name), "utf8"),
    exists: (name) => fs.existsSync(at(name)),
    /** Each value is text, a Buffer, or an object to write as JSON. */
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        fs.mkdirSync(path.dirname(at(name)), { recursive: true });
        fs.writeFileSync(
          at(name),
          typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
        );
      }
    },
    link(name, target) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.symlinkSync(target, at(name));
    },
    git: (args, options = {}) =>
      execFileSync("git", [...GIT_OPTIONS, ...args], {
        encoding: "utf8",
        stdio: "pipe",
        ...launch(options),
      }),
    /** Runs the built command line, waits for it, and returns `{ status, stdout, stderr }`. */
    run: (args, options = {}) =>
      spawnSync(process.execPath, [CLI, ...args], {
        encoding: "utf8",
        maxBuffer: 1 << 28,
        timeout: 100_000,
        ...launch(options),
      }),
    start: (args, options = {}) => spawn(process.execPath, [CLI, ...args], launch(options)),
    remove: () => removeTree(root),
  };
}

/** A hook can outlive its host and write during the removal. Node's own retries do not list the folder again. */
function removeTree(root, tries = 10) {
  try {
    fs.rmSync(root, { recursive: true, force: true });
  } catch (error) {
    // Windows cannot delete what a background process still has open. That is left in the temporary folder.
    if (process.platform === "win32") return;
    if (error.code !== "ENOTEMPTY" || tries === 0) throw error;
    // Through FUSE, a deleted file stays in its folder while it is open. That disk is discarded as a whole.
    if (process.env.CASE_DISK) return;
    removeTree(root, tries - 1);
  }
}
