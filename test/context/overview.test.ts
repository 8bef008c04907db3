import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const critic = (scope) => ({ "repo/.claude/agents/critic.md": `---\nname: critic\nmemory: ${scope}\n---\nReview.` });

test("the overview leads with tokens, notes and problems, and has no row that says none", () => {
  const box = sandbox({
    "repo/CLAUDE.md": "Ask @dev first. See @docs/gone.md",
    "memory/a.md": "a",
    "home/.claude/memory/b.md": "b",
    "repo/.claude/agent-memory/critic/c.md": "c",
    "repo/.claude/agent-memory/critic/MEMORY.md": "- line\n".repeat(300),
    ...critic("project"),
  });
  const tokens = box.json(["context"]).files.reduce((sum, file) => sum + file.tokens, 0);
  const { stdout } = box.run([]);
  expect(stdout.split("\n", 3)).toEqual([
    `At the start  about ${tokens} tokens`,
    "Notes         1, plus 1 global, plus 1 of subagents",
    expect.stringMatching(/^Problems +2 /),
  ]);
  expect(stdout).toMatch(/subagent critic is cut off from line 201.*gone\.md does not load/s);
  expect(stdout).not.toMatch(/\bnone\b/);
});

test.each([
  ["links to it", (box) => box.link("repo/CLAUDE.md", "AGENTS.md")],
  ["imports it", (box) => box.write({ "repo/CLAUDE.md": "@AGENTS.md" })],
  ["imports it from .claude", (box) => box.write({ "repo/.claude/CLAUDE.md": "@../AGENTS.md" })],
  [
    "is its target",
    (box) => {
      fs.renameSync(box.path("repo/AGENTS.md"), box.path("repo/CLAUDE.md"));
      box.link("repo/AGENTS.md", "CLAUDE.md");
    },
  ],
])("an AGENTS.md loads if CLAUDE.md %s", (_, arrange) => {
  const box = sandbox({ "repo/AGENTS.md": "Use tabs" });
  arrange(box);
  const { stdout } = box.run([]);
  expect(stdout).toMatch(/Problems +0 .*AGENTS\.md +loads/s);
  expect(stdout).not.toMatch(/does not/);
});

test.each([
  ["project", "repo/.claude/agent-memory"],
  ["local", "repo/.claude/agent-memory-local"],
  ["user", "home/.claude/agent-memory"],
])("doctor checks and repairs a subagent's %s memory without being told of it", async (scope, dir) => {
  const box = sandbox({
    ...critic(scope),
    "repo/CLAUDE.md": "See @docs/gone.md",
    [`${dir}/critic/MEMORY.md`]: "- [Gone](gone.md)\n",
    [`${dir}/critic/style.md`]: "Short lines.",
  });
  const memory = await box.open();
  const list = async () => (await memory.doctor()).map(({ code, agent }) => `${code} ${agent}`).sort();
  expect(await list()).toEqual(["broken-import undefined", "dead-link critic", "unlisted-note critic"]);
  const { stdout } = box.run(["doctor", "--fix", "--yes"]);
  expect(await list()).toEqual(["broken-import undefined"]);
  box.json(/carryover (undo [^`\n]*)/.exec(stdout)[1].split(" "));
  expect(box.read(`${dir}/critic/MEMORY.md`)).toBe("- [Gone](gone.md)\n");
});
