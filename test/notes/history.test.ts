import fs from "node:fs";
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { expectSound, facts } from "./support.ts";

test("the history shows what others changed without writing, and undo reverts it by that id", () => {
  needs("precise times");
  const box = sandbox(facts(2));
  box.json(["remember", "Mine"]);
  const before = snapshot(box.memoryDir);
  fs.appendFileSync(box.path("memory/fact-1.md"), "Added by an agent\n");
  fs.rmSync(box.path("memory/fact-2.md"));
  const home = snapshot(box.home);
  expect(box.run(["history", "fact-1"]).stdout).toMatch(
    /outside carryover.*\n.*fact-1\.md\n.*\n\s+\+ Added by an agent/,
  );
  const changes = box.json(["history"]);
  expect(changes.map(({ actor }) => actor)).toEqual(["outside", "outside", "cli"]);
  expect(snapshot(box.home)).toEqual(home);
  for (const { id } of changes.slice(0, 2)) box.json(["undo", id]);
  expect(snapshot(box.memoryDir)).toEqual(before);
});

test("undo after undo goes further back, and an undo can be undone", async () => {
  const box = sandbox();
  const memory = await box.open();
  const states = [];
  for (const act of [() => memory.remember("A"), () => memory.remember("B", { name: "a" }), () => memory.forget("a")]) {
    states.push(snapshot(box.memoryDir));
    await act();
  }
  let last = "";
  for (const state of states.toReversed()) {
    last = (await memory.undo()).change.id;
    expect(snapshot(box.memoryDir)).toEqual(state);
  }
  expect(box.exists("home/.claude")).toBe(false);
  await expect(memory.undo()).rejects.toThrow("nothing to undo");
  await memory.undo(last);
  expect(snapshot(box.memoryDir)).toEqual(states[1]);
});

test("an early save is undone after its entry has moved to a page, but not over a later edit", async () => {
  needs("a fast disk");
  const box = sandbox();
  const memory = await box.open();
  const [first, second] = [await memory.remember("First"), await memory.remember("Second")];
  for (let n = 0; n < 170; n++) await memory.remember(`Filler ${n}`);
  expect(box.read("memory/MEMORY-page-1.md")).toContain("first.md");
  await memory.undo(first.change);
  expect(await memory.notes()).toHaveLength(171);
  expectSound(box.memoryDir);
  fs.appendFileSync(second.path, "A later edit\n");
  await expect(memory.undo(second.change)).rejects.toMatchObject({ code: "conflict" });
  expect(box.read(second.path)).toContain("A later edit");
});

test("forgetting a note keeps the notes that only it linked to, and the prose around a link to it", async () => {
  const box = sandbox({
    "memory/MEMORY.md": "## Studio\nAsk [the hub](hub.md) first.\n- [Hub](hub.md) — all\n  and more\n",
    "memory/hub.md": "See [leaf](leaf.md).",
    "memory/leaf.md": "Leaf",
  });
  await (await box.open()).forget("hub");
  expect(box.read("memory/MEMORY.md")).toBe("## Studio\nAsk the hub first.\n\n- [Leaf](leaf.md) — Leaf\n");
});

test("forget --all asks first, and one undo brings everything back", () => {
  const box = sandbox(facts(200));
  box.json(["remember", "One more"]);
  const before = snapshot(box.memoryDir);
  expect(box.run(["forget", "--all"]).status).toBe(2);
  expect(box.json(["forget", "--all", "--dry-run"]).notes).toHaveLength(201);
  expect(box.run(["forget", "fact-1", "nothing"]).status).toBe(2);
  expect(snapshot(box.memoryDir)).toEqual(before);
  box.json(["forget", "--all", "--yes"]);
  expect(snapshot(box.memoryDir)).toEqual({ "MEMORY.md": "" });
  box.json(["undo"]);
  expect(snapshot(box.memoryDir)).toEqual(before);
});

test.each([false, true])(
  "forget --forever leaves no byte of a note that was edited, folded and moved (forgotten first: %s)",
  async (forgotten) => {
    needs("a fast disk");
    const box = sandbox({ ...facts(150), "other/x": "" });
    const [memory, other] = [await box.open(), await box.open({ cwd: "other" })];
    const { name } = await other.remember("The zanzibar code word\n\nIt is quokka.");
    await other.move(name, box.cwd);
    await memory.remember("The zanzibar word is now wombat", { name });
    for (let n = 0; n < 200; n++) await memory.remember(`Filler ${n}`);
    fs.appendFileSync(box.path(`memory/${name}.md`), "And numbat.\n");
    box.run(["search", "zanzibar"]);
    await memory.forget(forgotten ? [name, "fact-1"] : "fact-1");
    expect(box.run(["forget", name, "--forever", "--yes"], { env: { CLAUDECODE: "1" } }).status).toBe(2);
    box.json(["forget", name, "--forever", "--yes"]);
    const leaks = Object.entries(snapshot(box.home)).filter((file) =>
      /zanzibar|quokka|wombat|numbat/.test(file.join()),
    );
    expect(leaks.map(([file]) => file)).toEqual([]);
    await memory.undo();
    expect(box.exists("memory/fact-1.md")).toBe(true);
    expectSound(box.memoryDir);
  },
);

const WORDS = "Zanzibar ships quokkas";

test.each(
  Object.entries({
    async "promoted and brought back"(memory) {
      await memory.promote("note", { to: "project" });
      await memory.instruct("More", { to: "project" });
      await memory.undo();
      await memory.undo();
    },
    async "promoted and edited out"(memory) {
      await memory.promote("note", { to: "project" });
      await memory.saveText({ to: "project" }, "Other\n", `- ${WORDS}\n`);
    },
    async "forgotten and saved under another name"(memory) {
      await memory.forget("note");
      await memory.remember(WORDS, { name: "renamed" });
    },
    "renamed by hand"(_, box) {
      fs.renameSync(box.path("memory/note.md"), box.path("memory/renamed.md"));
      box.write({ "memory/MEMORY.md": "- [Note](renamed.md)\n" });
    },
    async "listed on two lines"(memory, box) {
      box.write({ "memory/MEMORY.md": "- [Note](note.md)\n  on quokkas\n" });
      await memory.remember("Next");
    },
  }),
)("erasing leaves no byte of a note that was %s", async (_, happen) => {
  const box = sandbox();
  const memory = await box.open();
  await memory.remember(WORDS, { name: "note" });
  box.json(["search", "quokkas"]);
  await happen(memory, box);
  await memory.erase(box.exists("memory/renamed.md") ? "renamed" : "note");
  expect(Object.entries(snapshot(box.home)).flatMap(([file, bytes]) => (/quokka/.test(bytes) ? file : []))).toEqual([]);
});

test("a note keeps its mode and a link stays a link, through forget, undo, move and rename", async () => {
  needs("modes");
  const box = sandbox({ "memory/a.md": "Private\n", "other/x": "" });
  box.link("memory/z.md", "a.md");
  fs.chmodSync(box.path("memory/a.md"), 0o640);
  fs.utimesSync(box.path("memory/a.md"), 1e9, 1e9);
  const modeOf = (file) => fs.lstatSync(box.path(file)).mode & 0o777;
  const memory = await box.open();
  const [moved] = (await memory.move("a", box.path("other"))).notes;
  expect([modeOf(moved.path), fs.statSync(moved.path).mtimeMs]).toEqual([0o640, 1e12]);
  await memory.undo();
  for (const names of [["z"], ["a", "z"], ["z", "a"]]) {
    await memory.forget(names);
    expect(fs.readdirSync(box.memoryDir)).toEqual(names.includes("a") ? [] : ["a.md"]);
    await memory.undo();
    expect([modeOf("memory/a.md"), fs.readlinkSync(box.path("memory/z.md"))]).toEqual([0o640, "a.md"]);
  }
  await memory.memoryTool({ command: "rename", old_path: "/memories/a.md", new_path: "/memories/agents/a.md" });
  expect(modeOf("memory/agents/a.md")).toBe(0o640);
});

test("move carries a note and its entry to another project, beside one of the same name, as one change", async () => {
  const box = sandbox({ ...facts(2), "other/x": "" });
  const other = await box.open({ cwd: "other" });
  const there = (await other.remember("Theirs", { name: "fact-1" })).path.replace(/.fact-1\.md$/, "");
  const before = [snapshot(box.memoryDir), snapshot(there)];
  const { notes } = box.json(["move", "fact-1", "fact-2", "--project", "../other"]);
  expect(notes.map(({ name }) => name)).toEqual([expect.stringMatching(/^fact-1-\w+$/), "fact-2"]);
  expect(box.read(`${there}/MEMORY.md`)).toContain("- [Fact 2](fact-2.md) — detail 2\n");
  expectSound(there);
  box.json(["undo"], { cwd: "other" });
  expect([snapshot(box.memoryDir), snapshot(there)]).toEqual(before);
});

test("edit saves what the editor wrote, and keeps both texts if the file changed meanwhile", () => {
  const box = sandbox({
    "editor.cjs":
      'for (const file of process.argv.slice(2)) require("fs").appendFileSync(file, file === process.argv.at(-1) ? "Edited\\n" : "Other\\n")',
  });
  const { path, modified } = box.json(["remember", "Text"]);
  const editor = (also = "") => ({
    env: { EDITOR: `"${process.execPath}" "${box.path("editor.cjs")}" ${also}`, TMPDIR: box.root },
  });
  box.json(["edit", "text"], editor());
  expect(box.json(["notes", "text"])).toMatchObject({
    body: "Text\nEdited\n",
    modified: expect.not.stringContaining(modified),
  });
  const { status, stderr } = box.run(["edit", "text"], editor(path));
  expect(status).toBe(2);
  expect(box.read(path)).toMatch(/Edited\nOther\n$/);
  expect(box.read(/kept in (.*)\./.exec(stderr)[1])).toMatch(/Edited\nEdited\n$/);
  box.json(["edit", "user"], editor());
  expect(box.read("home/.claude/CLAUDE.md")).toBe("Edited\n");
});

test("the history keeps no copy of a secret that someone wrote by hand", async () => {
  const secret = (n) => `Deploy with ghp_${`a${n}B2c3`.repeat(6)}\n`;
  const box = sandbox({ "memory/MEMORY.md": secret(1), "memory/early.md": secret(2), "memory/late.md": "Clean\n" });
  const memory = await box.open();
  await memory.remember("Mine");
  box.write({ "memory/late.md": secret(3) });
  await memory.tend();
  box.write({ "memory/late.md": "Clean again\n" });
  await memory.tend();
  expect(box.read("home/.carryover/history.db")).not.toContain("B2c3");
  expect((await memory.history({ name: "late" }))[0].files[0].hunks).toMatchObject([
    { removed: ["Deploy with [masked]\n"] },
  ]);
});
