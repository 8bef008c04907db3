import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openFolderStore } from "../../src/changes/folder/store.ts";
import { createRuntime } from "../../src/library/runtime.ts";
import { eraseFromCache } from "../../src/library/search.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { archivedText, filesUnder, ownBytes } from "./support.ts";

const kinds = (hits) => hits.map(({ kind }) => kind).sort();

function marzipanBox() {
  const box = sandbox({ "memory/sweet.md": "marzipan" });
  addSession(box, ["More marzipan"]);
  return box;
}

const DAMAGE = {
  "cut in half": (file) => fs.truncateSync(file, fs.statSync(file).size / 2),
  "filled with noise": (file) => fs.writeFileSync(file, randomBytes(fs.statSync(file).size)),
  "noise after its first page": (file) =>
    fs.writeFileSync(file, fs.readFileSync(file).fill("\xa7\x01zq", 4096, "latin1")),
  "missing a field of its rows": (file) =>
    fs.writeFileSync(file, fs.readFileSync(file, "latin1").replaceAll('"text":', '"texd":'), "latin1"),
  emptied: (file) => fs.truncateSync(file),
  deleted: (file) => fs.rmSync(file),
  "of another format": (file) => openDatabase(file).exec("PRAGMA user_version = 999"),
};

test.each(Object.keys(DAMAGE))("a cache that is %s is rebuilt", async (kind) => {
  const box = marzipanBox();
  const memory = await box.open();
  for (const search of [() => memory.search("marzipan"), () => box.json(["search", "marzipan"])]) {
    await search();
    for (const file of filesUnder(box.path("home/.carryover/cache"))) DAMAGE[kind](file);
    expect(kinds(await search())).toEqual(["note", "session"]);
  }
  expect(box.run(["search", "marzipan"]).stderr).toBe("");
});

test("a long-lived memory sees every change on its next search", async () => {
  const box = sandbox();
  const memory = await box.open();
  const notes = new Map();
  const step = fc.record({
    name: fc.constantFrom("a", "b", "in/c", "in/deep/d"),
    word: fc.constantFrom("fig", "yam", "oat", null, "all"),
  });
  for (const { name, word } of fc.sample(step, { seed: 2, numRuns: 150 })) {
    if (word === "all") notes.clear();
    else if (word) notes.set(name, word);
    else notes.delete(name);
    if (word === "all") fs.rmSync(box.memoryDir, { recursive: true, force: true });
    else if (word) box.write({ [`memory/${name}.md`]: word });
    else fs.rmSync(box.path(`memory/${name}.md`), { force: true });
    for (const wanted of ["fig", "yam"]) {
      const found = (await memory.search(wanted, { in: "notes" })).map((hit) => hit.name);
      expect(found.sort()).toEqual([...notes].flatMap(([one, text]) => (text === wanted ? [one] : [])).sort());
    }
  }
  for (const host of ["codex", "claude-code", "opencode", "gemini", "claude-code"]) {
    const session = addSession(box, ["quince"], { host });
    expect((await memory.search("quince")).map((hit) => hit.sessionId)).toContain(session.id);
    addSession(box, ["quince", "medlar"], session);
    expect((await memory.search("medlar")).map((hit) => hit.sessionId)).toContain(session.id);
  }
});

test.each(["cold", "stale"])("a read-only home with a %s cache gives the usual answers", (state) => {
  const box = marzipanBox();
  box.run(["archive", "on"]);
  if (state === "stale") box.json(["search", "marzipan"]);
  else fs.rmSync(box.path("home/.carryover/cache"), { recursive: true });
  addSession(box, ["marzipan again"]);
  box.write({ "memory/more.md": "marzipan too" });
  const { status, stdout, stderr } = box.runReadOnly(["search", "marzipan", "--json"], "home");
  expect([status, stderr]).toEqual([0, ""]);
  expect(kinds(JSON.parse(stdout))).toEqual(["note", "note", "session", "session"]);
});

test.each(["IMMEDIATE", "EXCLUSIVE"])("a lock (%s) neither stops recall nor delays a catch-up", async (lock) => {
  const box = marzipanBox();
  box.json(["search", "marzipan"]);
  box.write({ "memory/new.md": "Nougat is stored in the cellar" });
  addSession(box, ["nougat"]);
  for (const file of filesUnder(box.path("home/.carryover/cache"))) {
    const database = openDatabase(file);
    database.exec(`BEGIN ${lock}`);
    onTestFinished(() => database.exec("ROLLBACK"));
  }
  const memory = await box.open();
  expect(await memory.recall("which cellar has the nougat?")).toMatchObject([{ name: "new" }]);
  expect(await memory.catchUp({ budgetMs: 200 })).toEqual({ done: false, problems: [] });
});

test.each(["on", "off"])(
  "with the archive %s, processes that index at once, or are killed, store each turn exactly once",
  async (state) => {
    const box = sandbox();
    box.json(["archive", state]);
    const steps = Array.from({ length: 1500 }, (_, i) => `sloe ${i} ${"filler words go here ".repeat(50)}end`);
    const sessions = [1, 2, 3, 4].map(() => addSession(box, steps));
    // The journal exists only while a transaction is open, and the file has grown only once turns are being written.
    const cache = box.path("home/.carryover/cache/sessions.db");
    const killed = box.start(["search", "sloe"]);
    const exit = once(killed, "exit");
    while (killed.exitCode === null && !(fs.existsSync(`${cache}-journal`) && fs.statSync(cache).size > 1e6))
      await new Promise((resolve) => setTimeout(resolve, 1));
    killed.kill("SIGKILL");
    expect(await exit).toEqual([null, "SIGKILL"]);
    const runs = [1, 2, 3].map(() => box.start(["search", "sloe"], { stdio: "ignore" }));
    expect(await Promise.all(runs.map((run) => once(run, "exit")))).toEqual(Array(3).fill([0, null]));
    const memory = await box.open();
    for (const { id } of sessions) expect((await memory.session(id)).turns.map(({ text }) => text)).toEqual(steps);
    if (state === "on") expect(archivedText(box).match(/sloe \d+/g)).toHaveLength(6000);
  },
);

test("erasing a note removes its current and earlier text from the cache file", async () => {
  const others = Array.from({ length: 200 }, (_, i) => [`memory/n${i}.md`, `Ordinary note ${i} on xylem and zygotes`]);
  const box = sandbox({ ...Object.fromEntries(others), "memory/private.md": "xylograph" });
  const runtime = createRuntime(box);
  onTestFinished(runtime.close);
  box.json(["search", "xylograph"]);
  box.write({ "memory/private.md": "zymurg zygotes" });
  box.json(["search", "xylograph"]);
  expect(ownBytes(box)).toContain("zymurg");
  fs.rmSync(box.path("memory/private.md"));
  await eraseFromCache(runtime, [box.path("memory/private.md")]);
  expect(ownBytes(box)).not.toMatch(/xylograph|zymurg|private/);
  expect(box.json(["search", "zygotes", "--limit", "500"])).toHaveLength(200);
});

test("with a caller's store the notes' cache stays in memory, and follows its changes", async () => {
  const box = sandbox({ "memory/a.md": "marzipan", "memory/b.md": "nougat" });
  const disk = openFolderStore({ dataDir: box.path("unused") });
  const cursors = [];
  async function changes(dir, cursor) {
    cursors.push(cursor);
    return cursor
      ? { files: [], removed: [path.join(dir, "a.md")], complete: false, cursor: "2" }
      : { ...(await disk.changes(dir)), cursor: "1" };
  }
  const memory = await box.open({ store: { ...disk, changes } });
  expect(await memory.search("marzipan nougat", { in: "notes" })).toHaveLength(2);
  expect(await memory.search("marzipan nougat", { in: "notes" })).toMatchObject([{ name: "b" }]);
  expect([cursors, box.exists("home/.carryover")]).toEqual([[undefined, "1"], false]);
});

test("text that was changed in the cache never reaches the archive", () => {
  const box = marzipanBox();
  box.json(["search", "marzipan"]);
  const file = box.path("home/.carryover/cache/sessions.db");
  fs.writeFileSync(file, fs.readFileSync(file, "latin1").replaceAll("More", "Mxre"), "latin1");
  box.json(["archive", "on"]);
  expect(archivedText(box)).toContain("More marzipan");
  expect(archivedText(box)).not.toContain("Mxre");
});

test("the cache is kept after a caller's error or a change of its modification time", async () => {
  const box = marzipanBox();
  const memory = await box.open();
  await memory.search("marzipan");
  const file = box.path("home/.carryover/cache/sessions.db");
  fs.linkSync(file, box.path("link"));
  addSession(box, ["marzipan again"]);
  for (const error of [
    new Error("stop"),
    new SyntaxError("stop"),
    Object.assign(new Error("stop"), { code: "SQLITE_CORRUPT" }),
  ]) {
    const onProgress = () => {
      throw error;
    };
    await expect(memory.search("marzipan", { onProgress })).rejects.toMatchObject({ cause: error });
  }
  fs.utimesSync(file, new Date(1001), new Date(1001));
  expect(box.json(["search", "marzipan"])).toHaveLength(3);
  expect(fs.statSync(file).nlink).toBe(2);
});

test("a cache that is deleted in the middle of a pass loses nothing", async () => {
  const box = marzipanBox();
  const memory = await box.open();
  await memory.setArchive({ on: true });
  let calls = 0;
  const onProgress = () => calls++ === 0 && fs.rmSync(box.path("home/.carryover/cache"), { recursive: true });
  expect(await memory.catchUp({ onProgress })).toEqual({ done: true, problems: [] });
  expect(archivedText(box).match(/marzipan/g)).toHaveLength(1);
  expect(await memory.search("marzipan")).toHaveLength(2);
});

test("carryover's own writes never cause the cache to be rebuilt", async () => {
  const box = marzipanBox();
  box.json(["search", "marzipan"]);
  for (const file of filesUnder(box.path("home/.carryover/cache"))) fs.linkSync(file, box.path(path.basename(file)));
  box.json(["archive", "on"]);
  box.json(["forget", "sweet", "--forever", "--yes"]);
  expect(kinds(box.json(["search", "marzipan"]))).toEqual(["session"]);
  expect(["notes.db", "sessions.db"].map((name) => fs.statSync(box.path(name)).nlink)).toEqual([2, 2]);
});
