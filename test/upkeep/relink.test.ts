import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { shellQuote } from "../../src/system/format.ts";
import { needs } from "../support/needs.ts";
import { machine } from "./machine.ts";

const [KILN, OVEN] = ["home/code/kiln", "home/code/oven"];

async function renamed(to = OVEN) {
  const box = machine();
  box.repository(KILN);
  const before = await box.open({ cwd: KILN });
  await before.remember("Glazes need the fake clock", { name: "glazes" });
  await before.remember("Firing takes nine hours", { name: "firing" });
  const session = box.session(KILN, "Order marzipan", { days: 1 });
  fs.mkdirSync(path.dirname(box.path(to)), { recursive: true });
  fs.renameSync(box.path(KILN), box.path(to));
  return { box, session, memory: await box.open({ cwd: to }) };
}
const descriptions = async (memory) => (await memory.notes()).map(({ description }) => description).sort();

test("merges notes, history and sessions with what is there, and can be undone", async () => {
  const { box, session, memory } = await renamed();
  await memory.remember("Firing is on Mondays", { name: "firing" });
  fs.appendFileSync(`${box.folderOf(KILN)}/memory/MEMORY.md`, "\n## Habits\nThe studio closes in August.\n");
  box.write({ [`${box.folderOf(KILN)}/memory/chart.png`]: Buffer.from([0xff, 0]) });
  expect(await memory.movedProjects()).toMatchObject([{ root: box.path(KILN), notes: 2, sessions: 1 }]);

  expect(box.run(["relink", "../kiln", "--yes"], { cwd: OVEN }).stdout).toContain("Moved 2 notes and 1 session");
  expect(await descriptions(memory)).toEqual([
    "Firing is on Mondays",
    "Firing takes nine hours",
    "Glazes need the fake clock",
  ]);
  const index = box.read(`${box.folderOf(OVEN)}/memory/MEMORY.md`);
  for (const { name } of await memory.notes()) expect(index).toContain(`(${name}.md)`);
  expect(index).toContain("## Habits\nThe studio closes in August.");
  expect((await memory.history({ name: "glazes" })).map(({ action }) => action)).toEqual(["relink", "remember"]);
  expect(await memory.search("marzipan")).toMatchObject([{ sessionId: session.id }]);
  expect(fs.readdirSync(box.folderOf(OVEN)).sort()).toEqual([`${session.id}.jsonl`, "memory"].sort());
  expect(box.exists(`${box.folderOf(OVEN)}/memory/chart.png`)).toBe(true);
  expect(fs.existsSync(box.folderOf(KILN))).toBe(false);
  expect(await memory.movedProjects()).toEqual([]);

  box.json(["undo"], { cwd: OVEN });
  expect(await descriptions(memory)).toEqual(["Firing is on Mondays"]);
  expect(box.read(`${box.folderOf(KILN)}/memory/MEMORY.md`)).toContain("August");
  expect(await memory.sessions()).toEqual([]);
});

test("with nothing to merge, every file keeps its bytes, and sessions outlast the cache", async () => {
  const { box, memory } = await renamed();
  const bytes = (dir) => Object.values(box.snapshot(box.folderOf(dir)));
  const before = bytes(KILN);
  await memory.relink("../kiln");
  expect(bytes(OVEN)).toEqual(before);
  await memory.close();
  // libsql keeps a closed database's file open until its statements are collected as garbage.
  needs("deleting open files");
  fs.rmSync(box.path("home/.carryover/cache"), { recursive: true });
  expect(box.json(["sessions"], { cwd: OVEN })).toHaveLength(1);
});

test("a purge afterwards leaves nothing of either name", async () => {
  const { box, session, memory } = await renamed();
  box.write({ "home/.claude/history.jsonl": { display: "marzipan", project: session.cwd } });
  await memory.setArchive({ on: true });
  await memory.catchUp();
  await memory.relink("../kiln");
  await memory.purge();
  expect([...box.holding("marzipan"), ...box.holding("fake clock")]).toEqual([]);
});

test("nothing is moved on a guess", async () => {
  const { box } = await renamed();
  const before = box.snapshot("home/.claude");
  for (const args of [[], ["--yes"], ["../kiln"], ["../typo", "--yes"], [".", "--yes"], [box.cwd, "--yes"]]) {
    expect(box.run(["relink", ...args], { cwd: OVEN }).status).toBe(2);
  }
  expect(box.run(["relink", "--yes"], { cwd: OVEN }).stderr).toContain(box.path(KILN));
  expect(box.json(["relink", "--dry-run"], { cwd: OVEN })).toMatchObject({ notes: ["firing", "glazes"], done: false });
  expect(box.snapshot("home/.claude")).toEqual(before);
});

test.each([
  ["a namesake elsewhere", "home/work/kiln", 1],
  ["a stranger elsewhere", "home/work/oven", 0],
])("%s", async (_, to, offered) => {
  const { box, session, memory } = await renamed(to);
  expect(await memory.movedProjects()).toHaveLength(offered);
  fs.rmSync(session.path);
  expect(await memory.movedProjects()).toHaveLength(offered);
  expect((await memory.relink(box.path(KILN))).notes).toHaveLength(2);
});

test("a sibling that still exists, or started later, is not offered", async () => {
  const { box, memory } = await renamed();
  box.repository(KILN);
  expect(await memory.movedProjects()).toEqual([]);
  fs.rmSync(box.path(KILN), { recursive: true });
  box.session(OVEN, "hello", { days: 9 });
  expect(await memory.movedProjects()).toEqual([]);
});

test("the old path may have become a symlink to the new one", async () => {
  const { box, memory } = await renamed();
  await memory.sessions();
  box.link(KILN, "oven");
  expect((await memory.relink("../kiln")).notes).toHaveLength(2);
});

test("notes that another project shares stay with it", async () => {
  const { box, memory } = await renamed();
  const { id } = box.session("home/code-kiln", "hello");
  box.repository("home/code-kiln");
  box.write({ [`${box.folderOf(KILN)}/memory/theirs.md`]: `---\noriginSessionId: ${id}\n---\nTheirs\n` });
  expect(await memory.relink("../kiln")).toMatchObject({
    notes: [],
    left: [{ reason: expect.stringContaining("code-kiln") }],
  });
  expect(fs.readdirSync(`${box.folderOf(KILN)}/memory`)).toHaveLength(4);
  expect(box.json(["sessions"], { cwd: "home/code-kiln" })).toHaveLength(1);
  expect(await memory.sessions()).toHaveLength(1);
});

test("the doctor reports the missing path until it is relinked", async () => {
  const { box, memory } = await renamed();
  const moved = async () => (await memory.doctor()).filter(({ code }) => code === "moved-project");
  expect(await moved()).toMatchObject([
    { fix: expect.stringContaining(`carryover relink ${shellQuote(box.path(KILN))}`) },
  ]);
  await memory.relink(box.path(KILN));
  expect(await memory.doctor()).toEqual([]);
});
