import { expect, onTestFinished } from "vitest";
import { createScratch } from "../../scripts/scratch.mjs";
import { openMemory } from "../../src/index.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";

/** A scratch machine for one test, with `files` written and `repo/` made a git repository. */
export function sandbox(files = {}, { git = true } = {}) {
  const scratch = createScratch();
  const place = (options) => ({
    ...options,
    cwd: scratch.path(options.cwd ?? "repo"),
    env: { ...scratch.env, ...options.env },
  });
  onTestFinished(scratch.remove);
  if (git) scratch.git(["init", "-q"]);
  scratch.write(files);
  return {
    ...scratch,
    workspace: (options = {}) => openWorkspace(place(options)),
    async open(options = {}) {
      const memory = await openMemory(place(options));
      onTestFinished(() => memory.close());
      return memory;
    },
    /** Runs a command with `--json`, expects it to succeed, and returns what it printed. */
    json(args, options = {}) {
      const { status, stdout, stderr } = scratch.run([...args, "--json"], options);
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    },
  };
}
