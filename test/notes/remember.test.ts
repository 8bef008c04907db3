import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { expectSound, facts } from "./support.ts";

test("a note is saved in Claude Code's format, with its index entry", () => {
  const box = sandbox();
  const { stdout } = box.run(["remember", "Invoices are numbered per year"]);
  expect(stdout).toMatch(/^Saved 1 memory: \S+invoices-are-numbered-per-year\.md\nSeen by /);
  const [note] = box.json(["notes"]);
  expect(note).toMatchObject({ name: "invoices-are-numbered-per-year", type: "project" });
  expect(box.read(note.path)).toBe(
    `---\nname: ${note.name}\ndescription: ${note.description}\nmetadata:\n  type: project\n  modified: ${note.modified}\n---\n\nInvoices are numbered per year\n`,
  );
  expect(box.read("memory/MEMORY.md")).toBe(`- [Invoices are numbered](${note.name}.md) — ${note.description}\n`);
  expect(box.json(["remember", "-", "--type", "user"], { input: "\uFEFFA\r\nB\r\n" })).toMatchObject({
    type: "user",
    description: "A B",
  });
});

test("the same text twice is one note, and different text overwrites nothing", async () => {
  const box = sandbox();
  const memory = await box.open();
  const [first, second] = [await memory.remember("Use tabs"), await memory.remember("Use tabs!")];
  expect(second.path).not.toBe(first.path);
  await memory.remember("Named once", { name: "own" });
  await memory.forget(first.name);
  const before = snapshot(box.memoryDir);
  for (const text of [" Use tabs!\r\n", "Named once"]) expect((await memory.remember(text)).status).toBe("unchanged");
  expect(snapshot(box.memoryDir)).toEqual(before);
});

test("the same text is found under any name, whoever wrote it and wherever its entry has gone", async () => {
  const box = sandbox(facts(200));
  const memory = await box.open();
  await memory.remember("Named once", { name: "own", description: "Other words" });
  box.write({ "memory/feedback_tabs.md": "---\r\nname: Tabs\r\n---\r\n\r\nUse tabs\r\n---\r\nAlways\r\n" });
  fs.appendFileSync(box.path("memory/MEMORY.md"), "- [Style](feedback_tabs.md) — indentation\n");
  await memory.forget("fact-200");
  const texts = { own: "Named once", feedback_tabs: "Use tabs\n---\nAlways", "fact-1": "Fact 1" };
  for (const [name, text] of Object.entries(texts))
    expect(await memory.remember(text)).toMatchObject({ name, status: "unchanged" });
  await memory.remember("Café".normalize("NFD"), { name: "accents" });
  expect(await memory.remember("Café".normalize())).toMatchObject({ name: "accents", status: "unchanged" });
  expect((await memory.remember("Use spaces\n---\nAlways")).status).toBe("created");
});

test("an index with CR line ends is changed line by line", async () => {
  const box = sandbox({ ...facts(2), "memory/MEMORY.md": "# Notes\r- [A](fact-1.md)\r- [B](fact-2.md)\r" });
  const memory = await box.open();
  await memory.forget("fact-2");
  await memory.remember("New");
  expect(box.read("memory/MEMORY.md")).toBe("# Notes\r- [A](fact-1.md)\r- [New](new.md) — New\r");
});

test.each([
  ...[
    "本番は金曜に出さない",
    "Тесты идут ночью",
    "🦉🦉",
    "鍵".repeat(300),
    "a".repeat(5000),
    "CON",
    "memory",
    "Claude",
  ],
  ...[
    "../../etc/passwd",
    "a --- b: c #d",
    "---\nname: x\n---\nbody",
    "007",
    "true",
    "`x](y.md)` <!-- [[z]] $& \\",
    "[",
    "\x1b[31m\x85",
  ],
])("the text %j is kept whole, under a name that every system allows", async (text) => {
  const box = sandbox();
  const memory = await box.open();
  const saved = await memory.remember(text);
  expect(saved.name).toMatch(/^(?!(con|memory|claude)$)[a-z0-9-]{1,60}$/);
  expect(await memory.note(saved.name)).toMatchObject({ body: `${text}\n`, description: saved.description });
  expect(box.read("memory/MEMORY.md").match(/\]\(.*?\)/g)).toEqual([`](${saved.name}.md)`]);
  await memory.forget(saved.name);
  expect(box.read("memory/MEMORY.md")).toBe("");
});

test.each([
  ["", "\n"],
  ["owner: [ops\n", "\n"],
  ["metadata:\n    type: user\n    modified: 2020-01-01\n", "\r\n"],
  ["metadata:\n# kept\n  type: user\n\n  modified: 2020-01-01 # by hand\nlast: 1\n", "\n"],
  ["metadata: { modified: 2020-01-01, type: user }\n", "\n"],
  ["'modified': 2020-01-01\n", "\r"],
])("front matter written by hand stays as it is, with %j in it", async (extra, eol) => {
  const fields = `name: Release Steps\ndescription: Ship after ticket #58 closes\nreviewed: 2025-03-04\nbuild: 007\n# ask ops first\n${extra}`;
  const box = sandbox({ "memory/release.md": `---\n${fields}---\n\nOld\n`.replaceAll("\n", eol) });
  const memory = await box.open();
  const saved = await memory.remember("New", { name: "Release Steps" });
  const stamped = fields.includes("modified")
    ? fields.replace("2020-01-01", saved.modified)
    : `${fields}modified: ${saved.modified}\n`;
  expect(box.read("memory/release.md")).toBe(`---\n${stamped}---\n\nNew\n`.replaceAll("\n", eol));
  expect(await memory.notes()).toMatchObject([{ name: "release", description: "Ship after ticket #58 closes" }]);
  expect(await memory.search("ticket closes")).toMatchObject([{ name: "release" }]);
});

test("notes in either layout, with no front matter or with invalid YAML are all listed", async () => {
  const box = sandbox({
    "memory/flat.md": "\uFEFF---\r\ntype: feedback\r\ndescription: a: b\r\n---\r\nx",
    "memory/deep/nested.md": "---\ndescription: >\n  two\n  lines\nmetadata:\n  type: reference\n---\nx",
    "memory/plain.md": "# Heading\n\nText",
    "outside.md": "Not a note",
  });
  box.link("memory/linked.md", box.path("outside.md"));
  const notes = await (await box.open()).notes();
  expect(notes.map(({ name, type, description }) => [name, type, description]).sort()).toEqual([
    ["deep/nested", "reference", "two lines"],
    ["flat", "feedback", "a: b"],
    ["plain", null, "Heading"],
  ]);
  expect(box.exists("home/.carryover")).toBe(false);
});

test("a new text for a note brings its index entry up to date", async () => {
  const box = sandbox();
  const memory = await box.open();
  for (const text of ["Port is 80", "Port is 443"]) await memory.remember(text, { name: "port" });
  expect(box.read("memory/MEMORY.md")).toBe("- [Port is 443](port.md) — Port is 443\n");
});

test("where the index is missing, the first save hides no note", async () => {
  const { "memory/MEMORY.md": _, ...notes } = facts(250);
  const box = sandbox({ ...notes, "memory/odd (name).md": "x" });
  await (await box.open()).remember("New");
  expectSound(box.memoryDir);
});

test("an index keeps its byte-order mark and line ends, and an entry goes under the heading of its type", async () => {
  const box = sandbox({ "memory/MEMORY.md": "\uFEFF## User\r\n- [A](a.md)\r\n\r\n## Other\r\nProse" });
  const memory = await box.open();
  await memory.remember("B", { type: "user" });
  await memory.remember("C");
  expect(box.read("memory/MEMORY.md")).toBe(
    "\uFEFF## User\r\n- [A](a.md)\r\n- [B](b.md) — B\r\n\r\n## Other\r\nProse\r\n\r\n- [C](c.md) — C\r\n",
  );
});

test("a note saved in a worktree outlives it, and every spelling of a folder is one project", () => {
  const box = sandbox();
  box.git(["commit", "-q", "--allow-empty", "-m", "start"]);
  box.git(["worktree", "add", "-q", "../fix"]);
  box.link("alias", box.cwd);
  for (const [i, dir] of ["../fix", "../alias", "../repo//./"].entries())
    box.json(["-C", dir, "remember", `Fact ${i}`]);
  box.git(["worktree", "remove", "../fix"]);
  expect(box.json(["notes"])).toHaveLength(3);
  expect(
    box
      .json(["search", "fact"])
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["fact-0", "fact-1", "fact-2"]);
  expectSound(box.memoryDir);
});

test.each([
  ["secret", `deploy with ghp_${"aB3dE6gH9jK2".repeat(3)}`, {}],
  ["secret", "x", { description: "postgres://app:Tq7-made-up@db.example/shop" }],
  ["too-large", "x ".repeat(600_000), {}],
  ["bad-input", " \n", {}],
  ["bad-input", "x", { type: "other" }],
  ["bad-input", "x", { name: "MEMORY" }],
  ["bad-input", "x", { name: "a:b" }],
  ["forbidden", "x", { name: "../escape" }],
  ["forbidden", "x", { name: "out/escape" }],
  ["forbidden", "x", { name: "dangling" }],
])("refuses as %s, case %#, and writes nothing", async (code, text, options) => {
  const box = sandbox();
  box.link("memory/out", box.cwd);
  box.link("memory/dangling.md", box.path("repo/new.md"));
  await expect((await box.open()).remember(text, options)).rejects.toMatchObject({ code });
  expect([fs.readdirSync(box.memoryDir), fs.readdirSync(box.cwd)]).toEqual([["dangling.md", "out"], [".git"]]);
});

test.each([
  ["user", "home/.claude/agent-memory/critic"],
  ["project", "repo/.claude/agent-memory/critic"],
  ["local", "repo/.claude/agent-memory-local/critic"],
])("a subagent with memory: %s has its own folder, unless memory is off", async (scope, folder) => {
  const box = sandbox({ "repo/.claude/agents/any.md": `---\nname: critic\nmemory: ${scope}\n---\nReview.` });
  expect(box.json(["remember", "Mine", "--agent", "critic"]).path).toBe(box.path(`${folder}/mine.md`));
  expect(box.json(["notes"])).toEqual([]);
  box.json(["undo", "--agent", "critic"]);
  expect(box.exists(folder)).toBe(false);
  const off = await box.open({ agent: "critic", env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" } });
  await expect(off.notes()).rejects.toMatchObject({ code: "memory-off" });
  await expect((await box.open({ agent: "nobody" })).notes()).rejects.toMatchObject({ code: "not-found" });
});

test("a folder that the repository chose is not written to without trust", async () => {
  const box = sandbox({ "repo/.claude/settings.json": { autoMemoryDirectory: "~/chosen" } });
  await expect((await box.open()).remember("x")).rejects.toMatchObject({ code: "untrusted" });
  expect(box.exists("home/chosen")).toBe(false);
});

test.each([
  ["release-steps", "Release-Steps"],
  ["Team/Release", "team/release"],
  ["caf\u00e9", "CAFE\u0301"],
])("a whole text is not saved beside %s as %s, which some disks take for the same file", async (existing, name) => {
  const memory = await sandbox().open();
  await memory.createText(existing, "Tag the commit.\n");
  await expect(memory.createText(name, "Publish it.\n")).rejects.toMatchObject({
    code: "conflict",
    message: expect.stringContaining(`"${existing}"`),
  });
  expect(await memory.notes()).toMatchObject([{ description: "Tag the commit." }]);
});
