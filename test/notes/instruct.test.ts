import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { facts } from "./support.ts";

test.each([
  ["project", {}, "repo/CLAUDE.md", "- Use tabs\n"],
  [
    "project",
    { "repo/.claude/CLAUDE.md": "# A\r\nProse" },
    "repo/.claude/CLAUDE.md",
    "# A\r\nProse\r\n\r\n- Use tabs\r\n",
  ],
  ["project", { "repo/AGENTS.md": "- One\n" }, "repo/AGENTS.md", "- One\n- Use tabs\n"],
  ["project", { "repo/AGENTS.md": "- One\n", "repo/CLAUDE.md": "- Two\n" }, "repo/CLAUDE.md", "- Two\n- Use tabs\n"],
  ["project", { "repo/web/AGENTS.md": "Nested" }, "repo/AGENTS.md", "- Use tabs\n"],
  ["local", { "repo/AGENTS.md": "One" }, "repo/CLAUDE.local.md", "@AGENTS.md\n\n- Use tabs\n"],
  ["user", {}, "home/.claude/CLAUDE.md", "- Use tabs\n"],
])("--to %s with %j writes to %s, once, and can be undone", (to, files, file, text) => {
  const box = sandbox(files);
  const before = snapshot(box.cwd);
  expect(box.run(["remember", "Use tabs", "--to", to]).stdout).toMatch(/^Saved 1 memory: .*\nSeen by /);
  expect(box.run(["remember", "Use tabs", "--to", to]).stdout).toMatch(/^Already saved/);
  expect(box.read(file)).toBe(text);
  expect(box.git(["status", "--porcelain"])).not.toContain("CLAUDE.local.md");
  box.json(["undo"]);
  expect([snapshot(box.cwd), box.exists("home/.claude")]).toEqual([before, false]);
});

test("--to local refuses where a nested AGENTS.md would be lost, and names the setting", () => {
  const box = sandbox({ "repo/AGENTS.md": "Top", "repo/web/AGENTS.md": "Nested" });
  expect(box.run(["remember", "x", "--to", "local"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("claude-md-and-agents-md"),
  });
  expect(box.exists("repo/CLAUDE.local.md")).toBe(false);
});

test("lines for the same paths share a rule, and others get their own", async () => {
  const box = sandbox();
  const memory = await box.open();
  for (const text of ["One", "Two"]) await memory.instruct(text, { to: "rule", paths: ["src/api/**"] });
  expect(box.read("repo/.claude/rules/src-api.md")).toBe('---\npaths:\n  - "src/api/**"\n---\n\n- One\n- Two\n');
  expect((await memory.instruct("Three", { to: "rule", paths: ["src/api/*"] })).path).toMatch(/src-api-\w+\.md$/);
  await expect(memory.instruct("x", { to: "rule" })).rejects.toMatchObject({ code: "bad-input" });
});

test("a line is added and undone with auto memory off, around a later edit", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "- One" });
  const memory = await box.open({ env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" } });
  await memory.instruct("Two", { to: "project" });
  box.write({ "repo/CLAUDE.md": `# Title\n${box.read("repo/CLAUDE.md")}- Three\n` });
  expect(await memory.history()).toHaveLength(1);
  await memory.undo();
  expect(box.read("repo/CLAUDE.md")).toBe("# Title\n- One\n- Three\n");
});

test("an instruction file that links out of the repository is not written to", async () => {
  const box = sandbox();
  box.link("repo/CLAUDE.md", box.path("home/.profile"));
  await expect((await box.open()).instruct("x", { to: "project" })).rejects.toMatchObject({ code: "untrusted" });
  expect(box.exists("home/.profile")).toBe(false);
});

test("undoing a line that was written through a link to nothing leaves the link, and no file", async () => {
  const box = sandbox();
  box.link("home/.claude/CLAUDE.md", "../dots/claude.md");
  const memory = await box.open();
  await memory.instruct("Use tabs", { to: "user" });
  const { change } = await memory.undo();
  expect(box.exists("home/dots")).toBe(false);
  await memory.undo(change.id);
  expect(box.read("home/dots/claude.md")).toBe("- Use tabs\n");
});

test("promote moves a note in one change", () => {
  const box = sandbox(facts(2));
  const before = snapshot(box.memoryDir);
  box.json(["promote", "fact-1", "--to", "project"]);
  expect(box.read("repo/CLAUDE.md")).toBe("- Fact 1\n");
  expect(box.read("memory/MEMORY.md")).toBe("- [Fact 2](fact-2.md) — detail 2\n");
  box.json(["undo"]);
  expect([snapshot(box.memoryDir), box.exists("repo/CLAUDE.md")]).toEqual([before, false]);
});
