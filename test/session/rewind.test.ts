import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { call, exchange, hook, messagesAsText } from "./support.ts";

const FILES = { files: true, approve: () => true };

async function started(files, options = {}) {
  const box = sandbox(files);
  const memory = await box.open();
  const session = await memory.startSession({ ...FILES, ...options });
  await session.prompt("first");
  return { box, memory, session, resumed: () => memory.startSession({ ...FILES, resume: session.id }) };
}

const write = (session, file_path, content) => call(session, "Write", { file_path, content });
const edit = (session, old_string, new_string, more = {}) =>
  call(session, "Edit", { file_path: "a.txt", old_string, new_string, ...more });
const rewind = (session, to = 0, what = "files") => session.rewind(session.checkpoints()[to].id, what);
const modeOf = (file) => fs.statSync(file).mode & 0o777;

/** Runs a tool of the caller's that changes `file`. */
const ownTool = (session, file, change) =>
  call(session, "own", {}, { execute: () => session.snapshot(file).then(change) });

test.each([true, false])(
  "of two sessions in one transcript, each has its own files (new prompts: %s)",
  async (prompts) => {
    const { box, session, resumed } = await started({ "repo/a.txt": "one", "repo/b.txt": "one" });
    session.reply("ok");
    const [a, b] = [await resumed(), await resumed()];
    if (prompts) for (const each of [a, b]) await each.prompt("next");
    await write(b, "b.txt", "theirs");
    await write(a, "a.txt", "ours");
    const later = await resumed();
    expect(later.checkpoints()[0].files).toEqual([box.path("repo/a.txt")]);
    await rewind(later);
    expect([box.read("repo/a.txt"), box.read("repo/b.txt")]).toEqual(["one", "theirs"]);
  },
);

test("a result stays with its call when another session writes in between", async () => {
  const { resumed } = await started({ "repo/a.txt": "plum" });
  const [a, b] = [await resumed(), await resumed()];
  const [made] = a.reply({ content: [{ type: "tool_use", id: "t", name: "Read", input: { file_path: "a.txt" } }] });
  b.reply("damson");
  await a.run(made);
  expect(messagesAsText(await resumed())).toBe(messagesAsText(a));
});

test("edits from a rewound part of the conversation are still this session's", async () => {
  const { box, session, resumed } = await started({});
  await exchange(session, "second");
  await write(session, "deep/er/a.txt", "new");
  await rewind(session, 1, "conversation");
  await rewind(await resumed());
  expect(box.exists("repo/deep")).toBe(false);
});

test.each([
  ["deleted", 0o600, (file) => fs.rmSync(file)],
  ["deleted", 0o755, (file) => fs.rmSync(file)],
  ["replaced", 0o600, (file) => [fs.rmSync(file), fs.writeFileSync(file, "two")]],
  ["given another mode", 0o600, (file) => fs.chmodSync(file, 0o666)],
])("a file that a tool has %s comes back with mode %d", async (_, mode, change) => {
  needs("modes");
  for (const transcript of [true, false]) {
    const { box, session, resumed } = await started({ "repo/a.txt": "one" }, { transcript });
    const file = box.path("repo/a.txt");
    fs.chmodSync(file, mode);
    await ownTool(session, "a.txt", () => change(file));
    expect((await rewind(transcript ? await resumed() : session)).restored).toEqual([file]);
    expect([box.read(file), modeOf(file)]).toEqual(["one", mode]);
  }
});

test("rewind keeps the user's own chmod", async () => {
  needs("modes");
  const { box, session } = await started({ "repo/a.txt": "one" });
  await edit(session, "one", "two");
  fs.chmodSync(box.path("repo/a.txt"), 0o700);
  await rewind(session);
  expect([box.read("repo/a.txt"), modeOf(box.path("repo/a.txt"))]).toEqual(["one", 0o700]);
});

test("a file is one file under any name, and a deleted symlink comes back as one", async () => {
  const { box, session } = await started({ "repo/a.txt": "one" });
  box.link("repo/link", "a.txt");
  await write(session, "link", "two");
  await write(session, "a.txt", "three");
  await ownTool(session, "link", () => fs.rmSync(box.path("repo/link")));
  await rewind(session);
  expect([box.read("repo/a.txt"), fs.readlinkSync(box.path("repo/link"))]).toEqual(["one", "a.txt"]);
});

test("what the user wrote after a tool of the caller's is not rewound", async () => {
  const { box, session, resumed } = await started({ "repo/a.txt": "one" });
  await ownTool(session, "a.txt", () => box.write({ "repo/a.txt": "two" }));
  box.write({ "repo/a.txt": "two, and mine" });
  await call(session, "other", {}, { execute: () => "ok" });
  await exchange(session, "second");
  expect((await rewind(await resumed())).skipped).toHaveLength(1);
  expect(box.read("repo/a.txt")).toBe("two, and mine");
});

test.each(["", "/sub"])("rewind follows a project through two moves, from the folder '%s'", async (below) => {
  const box = sandbox({ "repo/a.txt": "one", "repo/sub/b.txt": "one" });
  let session = await (await box.open({ cwd: `repo${below}` })).startSession(FILES);
  for (const [from, to, file] of [
    ["repo", "second", "a.txt"],
    ["second", "third", "sub/b.txt"],
  ]) {
    await session.prompt("Change it");
    await write(session, box.path(`${from}/${file}`), "two");
    fs.renameSync(box.path(from), box.path(to));
    const memory = await box.open({ cwd: to });
    await memory.relink(box.path(from));
    session = await memory.startSession({ ...FILES, resume: session.id });
  }
  expect((await rewind(session)).skipped).toEqual([]);
  expect([box.read("third/a.txt"), box.read("third/sub/b.txt"), box.exists("repo")]).toEqual(["one", "one", false]);
});

test("calls to one file in one reply run in order, however long their hooks take", async () => {
  needs("posix");
  const { box, session } = await started({
    "repo/a.txt": "one",
    "home/.claude/settings.json": { hooks: { PreToolUse: hook('grep -q \'"old_string":"one\' && sleep 0.2; true') } },
  });
  const content = [
    ["one", "two"],
    ["two", "three"],
  ].map(([old_string, new_string]) => ({
    type: "tool_use",
    id: old_string,
    name: "Edit",
    input: { file_path: "a.txt", old_string, new_string },
  }));
  await Promise.all(session.reply({ content }).map((made) => session.run(made)));
  expect(box.read("repo/a.txt")).toBe("three");
  expect([(await rewind(session)).skipped, box.read("repo/a.txt")]).toEqual([[], "one"]);
});

test("an edit that fails does not prevent rewinding the file", async () => {
  const { box, session } = await started({ "repo/a.txt": "one" });
  await edit(session, "one", "two");
  const lock = box.path("home/.carryover/write.lock");
  fs.rmSync(lock);
  fs.mkdirSync(lock);
  expect((await edit(session, "two", "three")).isError).toBe(true);
  fs.rmdirSync(lock);
  expect([(await rewind(session)).skipped, box.read("repo/a.txt")]).toEqual([[], "one"]);
});

test.each([
  ["x\r\ny\r\n", "\ny", "\nz", "x\r\nz\r\n"],
  ["x\r\ny\r\n", "\ny", "", "x\r\n"],
  ["x\r\ny\r\n", "x\r\ny", "a\r\nb\nc", "a\r\nb\r\nc\r\n"],
  ["x\r\ny\r\n", "\n", "\n\n", "x\r\n\r\ny\r\n\r\n"],
  ["x\r\ny", "y", "y\nz", "x\r\ny\r\nz"],
  ["a\nb\r\nc\r\nd\n", "b\nc", "b\nx\nc", "a\nb\r\nx\r\nc\r\nd\n"],
  ["a\r\nb\nc\r\n", "a\nb\nc", "z", "z\r\n"],
  ["x\ry\r", "\ny", "\nz", "x\rz\r"],
  ["x\r\ny\r\n", "\r", "", "x\ny\n"],
])("in %j, replacing %j with %j gives %j", async (before, old, replacement, after) => {
  const { box, session } = await started({ "repo/a.txt": before });
  await edit(session, old, replacement, { replace_all: true });
  expect(box.read("repo/a.txt")).toBe(after);
});

test.each([
  ["one prompt", false, 1],
  ["a prompt each", true, 6],
])("30 edits of a large file in %s keep few copies of it", { timeout: 120_000 }, async (_, prompts, copies) => {
  const line = (i) => `line ${i}: é ${createHash("sha256").update(String(i)).digest("hex")}\n`;
  const text = Array.from({ length: 26_000 }, (_, i) => line(i)).join("");
  const { box, session, resumed } = await started({ "repo/a.txt": text });
  let halfway = text;
  for (let i = 0; i < 30; i++) {
    if (prompts) await session.prompt(`edit ${i}`);
    if (prompts && i === 20) halfway = box.read("repo/a.txt");
    await edit(session, `line ${i * 800}:`, "a longer start:");
  }
  const dir = box.path(`home/.claude/file-history/${session.id}`);
  const bytes = fs.readdirSync(dir).reduce((sum, name) => sum + fs.statSync(`${dir}/${name}`).size, 0);
  expect(bytes).toBeLessThanOrEqual(copies * Buffer.byteLength(text));
  await rewind(await resumed(), prompts ? 21 : 0);
  expect(box.read("repo/a.txt") === halfway).toBe(true);
});

test("folders that a tool has deleted come back with their modes", async () => {
  needs("modes");
  const { box, session, resumed } = await started({ "repo/private/shared/a.txt": "one" });
  const [outer, inner] = [box.path("repo/private"), box.path("repo/private/shared")];
  fs.chmodSync(outer, 0o700);
  fs.chmodSync(inner, 0o775);
  await ownTool(session, "private/shared/a.txt", () => fs.rmSync(outer, { recursive: true }));
  await rewind(await resumed());
  expect([box.read("repo/private/shared/a.txt"), modeOf(outer), modeOf(inner)]).toEqual(["one", 0o700, 0o775]);
});
