// Past a stated limit comes a refusal, with little memory, however far past it the input is.

import fs from "node:fs";
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";

const env = { NODE_OPTIONS: "--max-old-space-size=96" };

/** Eight gigabytes that take no room on the disk. */
function withHuge(name) {
  const box = sandbox({ "memory/MEMORY.md": "- [A](a.md)\n", "memory/a.md": "Quince", [name]: "" });
  fs.truncateSync(box.path(name), 2 ** 33);
  return box;
}

test.each(["repo/CLAUDE.md", "repo/.claude/rules/a.md", "repo/.claude/settings.json", "memory/MEMORY.md"])(
  "a huge %s is named, and the rest goes on",
  (name) => {
    const box = withHuge(name);
    expect(box.json(["context"], { env }).skipped).toMatchObject([
      { path: box.path(name), reason: expect.stringMatching(/over \d+ MiB/) },
    ]);
    expect(box.run(["doctor"], { env })).toMatchObject({ status: 1, stderr: "" });
    expect(box.json(["search", "quince"], { env })).toHaveLength(1);
  },
);

test("a huge note is named, and hides no other", () => {
  const box = withHuge("memory/huge.md");
  expect(box.run(["search", "quince"], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Quince"),
    stderr: expect.stringContaining("huge.md"),
  });
  expect(box.json(["notes"], { env })).toHaveLength(2);
  expect(box.run(["remember", "Medlar"], { env }).status).toBe(0);
});

test.each([
  [["remember", "-"], 2],
  [["hook", "codex"], 0],
])("%j gives up on input that has no end", (args, status) => {
  needs("posix");
  const box = sandbox();
  const endless = fs.openSync("/dev/zero");
  const run = box.run(args, { env, stdio: [endless, "pipe", "pipe"] });
  fs.closeSync(endless);
  expect(run.status).toBe(status);
  expect(run.stderr + box.run([]).stdout).toMatch(/\d+ MiB|NUL bytes|within 2 seconds/);
});
