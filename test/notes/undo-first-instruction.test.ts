// Undoing the change that started an instruction file, after later changes have added to it.
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { facts } from "./support.ts";

const INDEX = "## One\n- [Fact 1](fact-1.md) — detail 1\n\n## Two\n- [Fact 2](fact-2.md) — detail 2\n";

test.each([
  [{ to: "project" }, "repo/CLAUDE.md", "- Fact 2\n"],
  [{ to: "user" }, "home/.claude/CLAUDE.md", "- Fact 2\n"],
  [{ to: "rule", paths: ["src/**"] }, "repo/.claude/rules/src.md", '---\npaths:\n  - "src/**"\n---\n\n- Fact 2\n'],
])("two promotions to %j are undone out of order", async (destination, file, left) => {
  const box = sandbox({ ...facts(2), "memory/MEMORY.md": INDEX });
  const memory = await box.open();
  const [first, second] = [await memory.promote("fact-1", destination), await memory.promote("fact-2", destination)];
  await memory.undo(first.change);
  expect([box.read(file), box.exists("memory/fact-1.md")]).toEqual([left, true]);
  await memory.undo(second.change);
  expect(box.read(file)).not.toContain("Fact");
  expect(box.read("memory/MEMORY.md")).toBe(INDEX);
});

test("a local file that stays keeps its import, and stays out of git", async () => {
  const box = sandbox({ "repo/AGENTS.md": "Shared\n" });
  box.git(["init", "-q"]);
  const memory = await box.open();
  const { change } = await memory.instruct("One", { to: "local" });
  await memory.instruct("Two", { to: "local" });
  await memory.undo(change);
  expect(box.read("repo/CLAUDE.local.md")).toBe("@AGENTS.md\n\n- Two\n");
  expect(box.git(["status", "--short"])).toBe("?? AGENTS.md\n");
});

test("an item that was edited since is not removed", async () => {
  const box = sandbox();
  const memory = await box.open();
  const { change } = await memory.instruct("One", { to: "project" });
  box.write({ "repo/CLAUDE.md": "- One, in my words\n" });
  await expect(memory.undo(change)).rejects.toThrow("changed again later");
  expect(box.read("repo/CLAUDE.md")).toBe("- One, in my words\n");
});
