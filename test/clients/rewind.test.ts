import fs from "node:fs";
import { expect, test } from "vitest";
import { call } from "../session/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";

const claude = (box, prompt, args, replies = []) =>
  runClaudeCode({
    cwd: box.cwd,
    env: { ...box.env, PATH: "/usr/bin:/bin", CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING: "1" },
    prompt,
    args: ["--permission-mode", "acceptEdits", ...args],
    replies,
  });

const editing = (file_path, ...words) => [
  { tool: "Read", input: { file_path } },
  ...words.slice(1).map((new_string, i) => ({ tool: "Edit", input: { file_path, old_string: words[i], new_string } })),
];

test("a rewind undoes Claude Code's edits, and leaves a file that the user has changed since", async () => {
  const box = sandbox({ "repo/a.txt": "\uFEFFplum\r\nx\r\n", "repo/b.txt": "plum\n" });
  const [a, b, c] = ["a", "b", "c"].map((name) => box.path(`repo/${name}.txt`));
  const create = { tool: "Write", input: { file_path: c, content: "new  \n" } };
  await claude(box, "apricot", [], [...editing(a, "plum", "pear", "fig"), ...editing(b, "plum", "pear"), create]);
  await claude(box, "damson", ["-c"], editing(a, "fig\nx\n", "date\ny\n"));
  box.write({ "repo/b.txt": "pear, and mine\n" });
  const session = await (await box.open()).startSession({ continue: true, files: true, approve: () => true });
  await session.prompt("sloe");
  await call(session, "Edit", { file_path: a, old_string: "date", new_string: "lime" });
  const [first, second] = session.checkpoints();
  expect((await session.rewind(second.id, "files")).restored).toEqual([a]);
  const { skipped } = await session.rewind(first.id, "files");
  expect(skipped.map(({ path }) => path)).toEqual([b]);
  expect([box.read(a), box.read(b), box.exists(c)]).toEqual(["\uFEFFplum\r\nx\r\n", "pear, and mine\n", false]);
});

test("Claude Code's rewind of several edits keeps the file's mode", async () => {
  const box = sandbox({ "repo/run.sh": "plum\n" });
  const file = box.path("repo/run.sh");
  fs.chmodSync(file, 0o755);
  const session = await (await box.open()).startSession({ files: true, approve: () => true });
  await session.prompt("apricot");
  for (const { tool, input } of editing(file, "plum", "pear", "fig")) await call(session, tool, input);
  session.reply("ok");
  await claude(box, "", ["--resume", session.id, "--rewind-files", session.checkpoints()[0].id]);
  expect([box.read(file), fs.statSync(file).mode & 0o777]).toEqual(["plum\n", 0o755]);
});

test("Claude Code's rewind leaves a file alone whose snapshot is in chunks", async () => {
  const rest = "x".repeat(5_000_000);
  const box = sandbox({ "repo/a.txt": `plum${rest}` });
  const session = await (await box.open()).startSession({ files: true, approve: () => true });
  for (const [old_string, new_string] of [
    ["plum", "pear"],
    ["pear", "lime"],
  ]) {
    await session.prompt(new_string);
    await call(session, "Edit", { file_path: "a.txt", old_string, new_string });
    session.reply("ok");
  }
  await claude(box, "", ["--resume", session.id, "--rewind-files", session.checkpoints()[1].id]);
  expect(box.read("repo/a.txt").slice(0, 4)).toBe("lime");
});
