import { execFileSync, spawnSync } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { CLI, createScratch } from "../../scripts/scratch.mjs";
import { openMemory } from "../../src/index.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { hasGit, needs } from "./needs.ts";
import { copyEmptyRepository } from "./repository.ts";

/** A scratch machine for one test, with `files` written and `repo/` made a git repository. */
export function sandbox(files = {}, { git = true } = {}) {
  const scratch = createScratch();
  const place = (options) => ({
    ...options,
    cwd: scratch.path(options.cwd ?? "repo"),
    env: scratch.envWith(options.env),
  });
  onTestFinished(scratch.remove);
  /** On a machine without git, it writes enough for carryover to find the project's root. */
  function initRepository(dir) {
    if (hasGit) scratch.git(["init", "-q"], { cwd: dir });
    else scratch.write({ [`${dir}/.git/HEAD`]: "ref: refs/heads/main\n", [`${dir}/.git/config`]: "[core]\n" });
  }
  if (git && hasGit) copyEmptyRepository(scratch.cwd);
  else if (git) initRepository("repo");
  scratch.write(files);
  return {
    ...scratch,
    initRepository,
    git(args, options = {}) {
      needs("git");
      return scratch.git(args, options);
    },
    link(name, target) {
      needs("symlinks");
      scratch.link(name, target);
    },
    workspace: (options = {}) => openWorkspace(place(options)),
    async open(options = {}) {
      const memory = await openMemory(place(options));
      onTestFinished(() => memory.close());
      return memory;
    },
    /** Runs a command while `folder` and all in it cannot be written. Root gives up its right to ignore that. */
    runReadOnly(args, folder, options = {}) {
      needs("modes");
      const asUser = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] : [];
      const [command, ...rest] = [...asUser, process.execPath, CLI, ...args];
      execFileSync("chmod", ["-R", "a-w", scratch.path(folder)]);
      try {
        return spawnSync(command, rest, { encoding: "utf8", ...place(options) });
      } finally {
        execFileSync("chmod", ["-R", "u+w", scratch.path(folder)]);
      }
    },
    /** Runs a command with `--json`, expects it to succeed, and returns what it printed. */
    json(args, options = {}) {
      const { status, stdout, stderr } = scratch.run([...args, "--json"], options);
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    },
  };
}
