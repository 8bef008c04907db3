import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";

async function expectIndexSent(box) {
  const { requests, stderr } = await runClaudeCode({ cwd: box.cwd, env: box.env });
  expect(requests, stderr).not.toEqual([]);
  const sent = JSON.stringify(requests);
  expect(
    box
      .read("memory/MEMORY.md")
      .split("\n")
      .filter((line) => !sent.includes(line)),
  ).toEqual([]);
}

test("Claude Code sends its model the index line of a note that carryover saved", async () => {
  const box = sandbox();
  box.json(["remember", "Invoices are numbered per year"]);
  expect(box.read("memory/MEMORY.md")).toContain("(invoices-are-numbered-per-year.md)");
  await expectIndexSent(box);
});

test("Claude Code loads the index of a 1,000-note folder uncut", async () => {
  const box = sandbox();
  const memory = await box.open();
  for (let n = 0; n < 1000; n++) await memory.remember(`Service ${n} keeps its invoices in the blue queue`);
  expect(box.read("memory/MEMORY.md")).toMatch(/MEMORY-page-.*Service 999 /s);
  await expectIndexSent(box);
});

test.each(["user", "project", "local"])(
  "a subagent with memory: %s is sent what carryover saved for it",
  async (scope) => {
    const box = sandbox({
      "repo/.claude/agents/critic.md": `---\nname: critic\ndescription: Reviews\nmemory: ${scope}\n---\nReview.`,
      "repo/web/x": "",
    });
    const cwd = box.path("repo/web");
    box.json(["remember", "Glazes need two firings", "--agent", "critic"], { cwd });
    const { requests } = await runClaudeCode({ cwd, env: box.env, args: ["--agent", "critic"] });
    expect(JSON.stringify(requests).includes("(glazes-need-two-firings.md)")).toBe(true);
  },
);
