import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { agentFile, call, messagesAsText } from "./support.ts";

async function started(files, options = {}) {
  const box = sandbox(files);
  const memory = await box.open();
  return { box, memory, session: await memory.startSession({ files: true, approve: () => true, ...options }) };
}

const edit = (session, old_string, new_string, more = {}) =>
  call(session, "Edit", { file_path: "a.txt", old_string, new_string, ...more });

test("the file tools refuse every path outside the project and the memory folder", async () => {
  const { box, session } = await started({ "outside/key": "hunter", "home/.ssh/id": "hunter", "repo-two/a": "hunter" });
  box.link("repo/file", "../outside/key");
  box.link("repo/dir", "../outside");
  box.link("repo/dangling", "../outside/new");
  box.link("memory/out.md", box.path("outside/key"));
  const paths = [
    "../outside/key",
    "../repo-two/a",
    "~/.ssh/id",
    "file",
    "dir",
    "dir/key",
    "dir/new",
    "dangling",
    "a\0b",
    box.path("memory/out.md"),
    `${box.memoryDir}/../x.jsonl`,
  ];
  for (const file_path of paths) {
    for (const tool of ["Read", "Write", "Edit"]) {
      const { content } = await call(session, tool, { file_path, content: "x", old_string: "hunt", new_string: "x" });
      expect(content, `${tool} ${file_path}`).toMatch(/outside the project|out of the memory folder/);
    }
  }
  expect(messagesAsText(session)).not.toContain("hunter");
  expect([fs.readdirSync(box.path("outside")), box.read("outside/key")]).toEqual([["key"], "hunter"]);
});

test("git's files and the settings are never written, and no file is written without approval", async () => {
  const { box, memory, session } = await started({});
  box.link("repo/hooks", ".git/hooks");
  for (const file_path of [".git/config", "hooks/pre-commit", ".claude/settings.local.json"]) {
    expect((await call(session, "Write", { file_path, content: "x" })).content).toContain("only the user");
  }
  const unasked = await memory.startSession({ files: true });
  expect((await call(unasked, "Write", { file_path: "a.txt", content: "x" })).content).toContain("did not approve");
  expect(box.exists("repo/a.txt")).toBe(false);
});

test("git's files and the settings are not read either, under any name", async () => {
  const { box, session } = await started({
    "repo/.git/config": "hunter",
    "repo/.mcp.json": "hunter",
    "repo/shared/settings.json": { env: { KEY: "hunter" } },
    "repo/shared/notes.txt": "plum",
    "repo/.gitignore": "plum",
  });
  box.link("repo/.claude", "shared");
  for (const file_path of [".git/config", ".mcp.json", "shared/settings.json", "shared/settings.local.json"]) {
    for (const tool of ["Read", "Write"]) {
      expect((await call(session, tool, { file_path, content: "x" })).content, file_path).toContain("only the user");
    }
  }
  for (const file_path of ["shared/notes.txt", ".gitignore"]) {
    expect((await call(session, "Read", { file_path })).content).toContain("plum");
  }
});

test.each(["home", "home/work", "."])("the home folder's keys cannot be opened from %s, even in git", async (cwd) => {
  const secrets = [".ssh/id", ".claude/.credentials.json", ".claude.json"];
  const box = sandbox({ "home/.git/HEAD": "", "home/work/a.txt": "plum" });
  for (const name of secrets) box.write({ [`home/${name}`]: { key: "hunter" } });
  const session = await (await box.open({ cwd })).startSession({ files: true });
  for (const name of [...secrets, "work/a.txt"]) await call(session, "Read", { file_path: `~/${name}` });
  expect(messagesAsText(session).match(/hunter|plum/g)).toEqual(["plum"]);
});

test("a repository cannot make its own files an agent's notes, which are written without approval", async () => {
  const box = sandbox({ "repo/.claude/agents/a.md": agentFile("helper", "memory: project"), "repo/src/a.md": "one" });
  box.link("repo/.claude/agent-memory/helper", "../../src");
  const session = await (await box.open()).startSession({ agent: "helper", files: true });
  await call(session, "Write", { file_path: "src/a.md", content: "two" });
  await call(session, "memory", { command: "delete", path: "/memories/a.md" });
  expect(box.read("repo/src/a.md")).toBe("one");
});

test("an edit keeps line ends and the BOM, matches literally, and refuses an ambiguous match", async () => {
  const { box, session } = await started({
    "repo/a.txt": "\uFEFFone\r\ntwo\r\ntwo\r\n",
    "repo/b.bin": Buffer.from([255, 254]),
  });
  expect((await call(session, "Read", { file_path: "a.txt", offset: 2, limit: 1 })).content).toBe(
    "     2\ttwo\n(This is only a part. The file has 4 lines.)",
  );
  expect((await edit(session, "two", "2")).content).toContain("occurs 2 times");
  expect((await edit(session, "", "2")).content).toContain("is not in");
  await edit(session, "one\ntwo", "$&\n1");
  expect(box.read("repo/a.txt")).toBe("\uFEFF$&\r\n1\r\ntwo\r\n");
  expect((await call(session, "Write", { file_path: "b.bin", content: "x" })).content).toContain("not UTF-8");
  expect((await call(session, "Read", { file_path: "." })).content).toMatch(/a.txt\n.*b.bin/);
});

test("an edit that the user makes while being asked is not overwritten", async () => {
  const { box, session } = await started(
    { "repo/a.txt": "one" },
    { approve: () => box.write({ "repo/a.txt": "mine" }) ?? true },
  );
  expect((await edit(session, "one", "two")).content).toContain("has changed since");
  expect(box.read("repo/a.txt")).toBe("mine");
});

test("writes to the memory folder need no approval, refuse secrets and enter the history", async () => {
  const { box, memory, session } = await started({}, { approve: () => false });
  const file_path = box.path("memory/queue.md");
  await call(session, "Write", { file_path, content: "Use the blue queue\n" });
  await call(session, "Edit", { file_path, old_string: "blue", new_string: "green" });
  expect(
    (await call(session, "Write", { file_path, content: "postgres://app:Tq7-made-up@db.example/shop" })).content,
  ).toContain("secret");
  expect(session.context().saved).toEqual([file_path]);
  await memory.undo();
  expect((await call(session, "Read", { file_path })).content).toContain("blue queue");
});

async function threeTurns(options) {
  const made = await started({ "repo/a.txt": "one", "repo/sub/CLAUDE.md": "Nested rule" }, options);
  const { session } = made;
  await session.prompt("first");
  await edit(session, "one", "two");
  await session.prompt("second");
  await edit(session, "two", "three");
  await edit(session, "three", "four");
  await session.prompt("third");
  await call(await session.subagent(), "Write", { file_path: "sub/b.txt", content: "new" });
  await session.touch("sub/b.txt");
  return made;
}

test.each([
  ["both", "two", false],
  ["files", "two", true],
  ["conversation", "four", false],
])("rewinding %s after a resume survives the next resume", async (what, text, keepsConversation) => {
  const { box, memory } = await threeTurns();
  const session = await memory.startSession({ continue: true });
  const points = session.checkpoints();
  expect(points.map((point) => [point.text, point.files.length])).toEqual([
    ["first", 2],
    ["second", 2],
    ["third", 1],
  ]);
  await session.rewind(points[1].id, what);
  expect([box.read("repo/a.txt"), box.exists("repo/sub/b.txt")]).toEqual([text, what === "conversation"]);
  expect((await session.touch("sub/b.txt")).files).toHaveLength(keepsConversation ? 0 : 1);
  const again = await memory.startSession({ continue: true });
  expect([messagesAsText(again).includes("first"), messagesAsText(again).includes("second")]).toEqual([
    true,
    keepsConversation,
  ]);
  await again.rewind(points[0].id);
  expect([box.read("repo/a.txt"), box.exists("repo/sub/b.txt"), again.messages()]).toEqual(["one", false, []]);
});

test.each([true, false])("rewind leaves a file that the user has changed too (transcript: %s)", async (transcript) => {
  const { box, memory, session } = await threeTurns({ transcript });
  box.write({ "repo/a.txt": "four, and mine" });
  await session.prompt("fourth");
  await edit(session, "four", "five");
  box.write({ "repo/sub/b.txt": "mine" });
  const later = transcript ? await memory.startSession({ continue: true }) : session;
  const points = later.checkpoints();
  const { restored, skipped } = await later.rewind(points[0].id, "files");
  expect([restored, skipped.map(({ reason }) => reason.includes("outside this session"))]).toEqual([[], [true, true]]);
  await later.rewind(points[3].id, "files");
  expect([box.read("repo/a.txt"), box.read("repo/sub/b.txt")]).toEqual(["four, and mine", "mine"]);
});

test("rewind works with no transcript, and keeps a copy of what it overwrites where there is one", async () => {
  const kept = await threeTurns({ transcript: false });
  await kept.session.rewind(kept.session.checkpoints()[0].id);
  expect([kept.box.read("repo/a.txt"), kept.box.exists("home/.claude")]).toEqual(["one", false]);

  const { box, session } = await threeTurns();
  await session.snapshot("a.txt");
  box.write({ "repo/a.txt": "by a tool" });
  await session.rewind(session.checkpoints()[0].id);
  const copies = `home/.claude/file-history/${session.id}`;
  expect(fs.readdirSync(box.path(copies)).map((name) => box.read(`${copies}/${name}`))).toContain("by a tool");
});

test("a file whose snapshot is gone is skipped and reported", async () => {
  const { box, session } = await threeTurns();
  fs.rmSync(box.path("home/.claude/file-history"), { recursive: true });
  const { skipped } = await session.rewind(session.checkpoints()[0].id);
  expect(skipped).toEqual([{ path: box.path("repo/a.txt"), reason: expect.stringContaining("deleted") }]);
  expect(box.read("repo/a.txt")).toBe("four");
});

test("a session that is resumed from another folder rewinds the files that it changed", async () => {
  const { box, session } = await threeTurns();
  box.write({ "repo/sub/a.txt": "another" });
  const below = await (await box.open({ cwd: "repo/sub" })).startSession({ resume: session.id });
  await below.rewind(below.checkpoints()[0].id);
  expect([box.read("repo/a.txt"), box.read("repo/sub/a.txt")]).toEqual(["one", "another"]);
});
