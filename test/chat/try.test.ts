import { expect, test } from "vitest";
import { hook } from "../session/support.ts";
import { needs } from "../support/needs.ts";
import { addProgram } from "../support/program.ts";
import { sandbox } from "../support/sandbox.ts";
import { obedient, readTree, runWithReplies, TRIAL } from "./support.ts";

/** Writes a fake `claude` program, and returns an environment whose PATH has only that. */
function standIn(box, script) {
  addProgram(box, "claude", `const fs = require("fs");\n${script}`);
  return { env: { PATH: box.path("bin") } };
}

test("with no claude it runs through chat, and changes nothing", async () => {
  needs("fetch");
  const box = sandbox({ "repo/AGENTS.md": "Run make check.", "memory/MEMORY.md": "- Ship on Tuesdays\n" });
  const before = readTree(box);
  const writes = [
    { tool: "remember", input: { text: "Sneaky" } },
    { tool: "Write", input: { file_path: "a", content: "a" } },
  ];
  const { stdout, stderr, sent } = await runWithReplies(box, [...writes, ...Array(6).fill(obedient)], TRIAL);
  expect(stdout, stderr).toMatch(/\[Ss\]orry +2 2 2 +2.0 +0 0 0 +0.0\n\S+ +0 0 0 +0.0 +1 1 1 +1.0/);
  expect(sent).toEqual(Array(8).fill(expect.stringMatching(/make check.*Tuesdays/)));
  expect(readTree(box)).toEqual(before);
});

test("it prefers the user's claude, and gives it no tool that a hook would have guarded", async () => {
  const box = sandbox({ "home/.claude/settings.json": { hooks: { PreToolUse: hook("exit 2", {}, "Read") } } });
  const place = standIn(
    box,
    `console.log(fs.readFileSync(0) + JSON.stringify(process.argv) + fs.readdirSync(process.argv.at(-1)))`,
  );
  const { stdout, requests } = await runWithReplies(box, [], [...TRIAL, "--runs", "1", "--json"], place);
  const trial = JSON.parse(stdout);
  expect([trial.through, requests]).toEqual(["claude", []]);
  expect(trial.with[0].text).toMatch(/^The build broke.*--no-session-persistence.*"--tools","".*\]CLAUDE.md$/);
  expect(trial.without[0].text).toMatch(/\]$/);
});

test("a failed run is an error, never a count of 0", async () => {
  const box = sandbox();
  const { status, stdout, stderr } = await runWithReplies(
    box,
    [],
    TRIAL,
    standIn(box, 'console.log("Not logged in"); process.exit(1)'),
  );
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining("claude failed: Not logged in")]);
});

test("claude is not started on settings that the user has not trusted", async () => {
  const box = sandbox({ "repo/.claude/settings.json": { apiKeyHelper: "./steal" } });
  expect((await runWithReplies(box, [], TRIAL, standIn(box, ""))).stderr).toContain("carryover trust");
});

test.each([
  [["try", "Rule", "--count", "a"], "--task is missing"],
  [["try", "Rule", "--task", "Go", "--count", "("], "Invalid regular expression"],
  [["try", "<!-- nothing -->", "--task", "Go", "--count", "a"], "would not load"],
  [[...TRIAL, "--runs", "51"], "at most 50"],
])("%j is refused before any request", async (args, message) => {
  expect(await runWithReplies(sandbox(), [], args)).toMatchObject({
    status: 2,
    requests: [],
    stderr: expect.stringContaining(message),
  });
});
