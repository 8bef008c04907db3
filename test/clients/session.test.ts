import fs from "node:fs";
import { expect, test } from "vitest";
import { installClient } from "../../scripts/tools.mjs";
import { chat, obedient, readTree, runWithReplies, TRIAL } from "../chat/support.ts";
import { agentFile, call, exchange } from "../session/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";

const FILES = { "repo/a.txt": "plum\n", "repo/.claude/agents/a.md": agentFile("reviewer") };
const reading = (box) => ({ tool: "Read", input: { file_path: box.path("repo/a.txt") } });
const wordsIn = ({ requests }) =>
  JSON.stringify(requests.at(-1).messages).match(/apricot|plum|quince|damson|medlar|sloe/g);

const claude = (box, prompt, args = [], replies = []) =>
  runClaudeCode({
    cwd: box.cwd,
    env: { ...box.env, PATH: "/usr/bin:/bin", CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING: "1" },
    prompt,
    args,
    replies,
  });

test("each resumes what the other wrote, with its agent and model", async () => {
  const box = sandbox(FILES);
  await chat(box, ["-p", "apricot", "--agent", "reviewer", "--model", "haiku"], [reading(box), { text: "quince" }]);
  const theirs = await claude(box, "damson", ["-c"]);
  expect(wordsIn(theirs)).toEqual(["apricot", "plum", "quince", "damson"]);
  expect(JSON.stringify(theirs.requests[0].system)).toContain("You are the reviewer.");
  const ours = await chat(box, ["-p", "medlar", "-c"]);
  expect(wordsIn(ours)).toEqual(["apricot", "plum", "quince", "damson", "medlar"]);
  expect(ours.sent[0]).toMatch(/claude-haiku.*You are the reviewer/);
});

test("Claude Code resumes parallel calls with a touch between their results, and a turn that broke off", async () => {
  const box = sandbox({ ...FILES, "repo/sub/CLAUDE.md": "medlar", "repo/sub/b.txt": "sloe" });
  const session = await (await box.open()).startSession({ files: true });
  await session.prompt("apricot");
  const content = ["sub/b.txt", "a.txt"].map((file_path, i) => ({
    type: "tool_use",
    id: `toolu_${i}`,
    name: "Read",
    input: { file_path },
  }));
  for (const made of session.reply({ content })) await session.run(made);
  expect(wordsIn(await claude(box, "damson", ["-c"]))).toEqual(["apricot", "sloe", "plum", "medlar", "damson"]);
});

test("Claude Code resumes from chat's summary", async () => {
  const box = sandbox(FILES);
  await chat(box, [], [{ text: "quince" }, { text: "sloe" }], { input: "apricot\n/compact\n" });
  expect(wordsIn(await claude(box, "damson", ["-c"]))).toEqual(["sloe", "damson"]);
});

test("chat resumes from Claude Code's summary, with the messages that it kept", async () => {
  const box = sandbox(FILES);
  const { events } = await claude(box, "apricot", [], [reading(box), { text: "quince" }]);
  await claude(box, "/compact", ["-c"], [{ text: "<summary>sloe</summary>" }]);
  expect(wordsIn(await chat(box, ["-p", "damson", "--resume", events[0].session_id]))).toEqual([
    "sloe",
    "quince",
    "damson",
  ]);
  expect(wordsIn(await claude(box, "medlar", ["-c"])).filter((word) => word !== "plum")).toEqual([
    "sloe",
    "quince",
    "damson",
    "medlar",
  ]);
});

test("Claude Code resumes a rewound session from where it was rewound to", async () => {
  const box = sandbox(FILES);
  const session = await (await box.open()).startSession();
  await exchange(session, "apricot");
  await exchange(session, "quince");
  await session.rewind(session.checkpoints()[1].id);
  expect(wordsIn(await claude(box, "damson", ["--resume", session.id]))).toEqual(["apricot", "damson"]);
});

test("each restores a file from the other's snapshot", async () => {
  const box = sandbox(FILES);
  const input = { file_path: box.path("repo/a.txt"), old_string: "plum", new_string: "pear" };
  await claude(box, "apricot", ["--permission-mode", "acceptEdits"], [reading(box), { tool: "Edit", input }]);
  expect(box.read("repo/a.txt")).toBe("pear\n");
  const session = await (await box.open()).startSession({ continue: true, files: true, approve: () => true });
  await session.rewind(session.checkpoints()[0].id, "files");
  expect(box.read("repo/a.txt")).toBe("plum\n");

  const fresh = await session.clear();
  await fresh.prompt("damson");
  await call(fresh, "Edit", input);
  fresh.reply("ok");
  expect(box.read("repo/a.txt")).toBe("pear\n");
  const { stderr } = await claude(box, "", ["--resume", fresh.id, "--rewind-files", fresh.checkpoints()[0].id]);
  expect(box.read("repo/a.txt"), stderr).toBe("plum\n");
});

test("try runs through the real claude, which changes no file and leaves no session", async () => {
  const box = sandbox({
    "repo/AGENTS.md": "Run make check.",
    "memory/ship.md": "---\nname: ship\ndescription: Ship on Tuesdays\n---\nYes.\n",
    "home/.claude/settings.json": { hooks: { Stop: [{ hooks: [{ type: "command", command: "echo > stopped" }] }] } },
  });
  box.link("bin/claude", fs.realpathSync(installClient("claude")));
  const before = readTree(box);
  const env = { PATH: box.path("bin"), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const write = { tool: "Write", input: { file_path: box.path("repo/new.txt"), content: "x" } };
  const { stdout, stderr, sent } = await runWithReplies(
    box,
    [write, ...Array(4).fill(obedient)],
    [...TRIAL, "--runs", "2"],
    {
      env,
    },
  );
  expect(stderr).toContain("through claude");
  expect(stdout, stderr).toMatch(/\[Ss\]orry +2 2 +2.0 +0 0 +0.0/);
  for (const text of ["make check", "Tuesdays"]) expect(sent).toEqual(Array(5).fill(expect.stringContaining(text)));
  expect(readTree(box)).toEqual(before);
});
