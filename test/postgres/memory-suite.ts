// The library over the store, on any pool.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { openMemory } from "../../src/index.ts";
import { comparable } from "../review/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession } from "../support/transcripts.ts";

const STAGING = "The staging database listens on port 5433";
const names = (notes) => notes.map(({ name }) => name).sort();

/** All that a user can see after a day's work, without what tells one place or time from another. */
async function dayOfWork(memory) {
  const dir = path.dirname((await memory.remember(STAGING)).path);
  const tool = (command, path, rest) => memory.memoryTool({ command, path, ...rest }).catch(({ message }) => message);
  const seen = [
    await memory.remember("Half a pair \uD83E and more", { name: "odd" }).catch(({ code }) => code),
    await memory.remember("A NUL \0 in the text", { name: "nul" }).catch(({ code }) => code),
    await tool("create", "/memories/nul.txt", { file_text: "a\0b" }),
    await tool("create", "/memories/deep/raw.txt", { file_text: "a \uDC00\r\n" }),
    await tool("create", "/memories/deep.md", { file_text: "Deploys go out on Fridays\n" }),
    await tool("str_replace", "/memories/deep.md", { old_str: "Fridays", new_str: "Mondays \uD800" }),
    await tool("insert", "/memories/deep.md", { insert_line: 1, insert_text: "Never at night\n" }),
    await tool("rename", "", { old_path: "/memories/deep", new_path: "/memories/moved" }),
    await tool("view", "/memories/moved/raw.txt"),
    await tool("view", "/memories"),
    await tool("view", "/memories/../outside.md"),
    await memory.search("when do deploys go out"),
    await memory.forget("deep"),
    await memory.search("deploys"),
    (await memory.undo()).undone.action,
    await memory.recall("Which port does the staging database listen on?"),
    await memory.openText("MEMORY.md"),
    (await memory.history()).map(({ action, files }) => [action, files.map(({ path, kind }) => [path, kind])]),
    names(await memory.notes()),
  ];
  const json = JSON.stringify(seen, (key, value) => (["change", "modified", "seenBy"].includes(key) ? "" : value));
  return JSON.parse(json.replaceAll(dir, "DIR").replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME"));
}

export function memorySuite(pool) {
  const fresh = (namespace = randomUUID()) => postgresStore(pool, { namespace });
  const tenant = (store = fresh(), options = {}) => sandbox({}, { git: false }).open({ store, ...options });

  test("a review item is previewed and approved in a store that is a class, and a rejection changes nothing", async () => {
    class Delegate {
      #inner = fresh();
      offDisk = true;
      inner = () => this.#inner;
      read(file) {
        return this.#inner.read(file);
      }
    }
    const store = new Delegate();
    for (const [name, value] of Object.entries(store.inner())) store[name] ??= value;
    const memory = await tenant(store);
    await memory.remember("Integration tests need the fake clock.", { name: "clock" });
    await memory.remember("The fake clock is needed by integration tests.", { name: "clock-again" });
    await memory.remember("The audit is due 2020-03-05.", { name: "audit" });
    const [item, check] = await memory.review();
    const [{ diff }] = await memory.preview([{ id: item.id }]);
    for (const action of ["reject", "approve"]) {
      const decisions = [
        { id: item.id, action: "approve" },
        { id: check.id, action },
      ];
      await expect(memory.decide(decisions)).rejects.toMatchObject({ code: "bad-input" });
    }
    await memory.reopen(item.id);
    expect(await memory.review({ limit: 1 })).toEqual([item]);
    await memory.decide([{ id: item.id, action: "approve" }]);
    expect(comparable(diff)).toEqual(comparable((await memory.history())[0].files));
  });

  test("notes, the tool, search, recall and history are as on disk", async () => {
    const stored = await dayOfWork(await tenant());
    expect(stored).toEqual(await dayOfWork(await sandbox().open()));
    expect(stored[11]).toMatchObject([{ name: "deep" }]);
  });

  test("workers that share nothing else see one memory, and each other's changes", async () => {
    const namespace = randomUUID();
    const [one, two] = [await tenant(fresh(namespace)), await tenant(fresh(namespace), { env: { HOME: undefined } })];
    expect(await two.search("staging")).toEqual([]);
    const { name, path } = await one.remember(STAGING);
    expect(await two.search("staging")).toMatchObject([{ path }]);
    expect([await two.notes(), await two.history()]).toEqual([await one.notes(), await one.history()]);
    await one.remember("It moved to port 6000", { name });
    expect(await two.search("6000")).toMatchObject([{ path }]);
    await one.forget(name);
    expect(await two.search("6000")).toEqual([]);
    expect(await (await tenant()).history()).toEqual([]);
  });

  test("the worker's disk is neither used nor written to", async () => {
    const box = sandbox({
      "memory/own.md": "The worker's own staging note",
      "repo/.claude/settings.json": { autoMemoryEnabled: false, autoMemoryDirectory: "~/elsewhere" },
    });
    addSession(box, ["Where is staging?", "On the worker."]);
    box.link("memory/linked.md", box.path("repo/target.md"));
    const before = snapshot(box.root, { folders: true });
    const memory = await box.open({ store: fresh() });
    await memory.remember(STAGING, { name: "linked" });
    expect(await memory.search("staging", { allProjects: true })).toMatchObject([{ kind: "note", name: "linked" }]);
    expect(await memory.search("staging", { in: "sessions" })).toEqual([]);
    expect([await memory.sessions({ allProjects: true }), await memory.projects()]).toEqual([[], []]);
    await dayOfWork(memory);
    await memory.tend();
    await memory.erase("deep");
    await expect(memory.move("linked", box.home)).rejects.toMatchObject({ code: "bad-input" });
    await expect(memory.instruct("Be brief", { scope: "project" })).rejects.toMatchObject({ code: "bad-input" });
    await memory.close();
    expect(snapshot(box.root, { folders: true })).toEqual(before);
  });

  test("the context, the checks and a session have the store's notes, and nothing of the worker's user", async () => {
    const box = sandbox({
      "home/.claude/CLAUDE.md": "The operator's own",
      "memory/MEMORY.md": "The operator's index",
      "repo/CLAUDE.md": "For every tenant",
      "repo/.claude/settings.json": { autoMemoryEnabled: false },
    });
    for (const _ of [1, 2]) addSession(box, ["Always use tabs, never spaces.", "Noted."]);
    const before = snapshot(box.root, { folders: true });
    const store = fresh();
    const memory = await box.open({ store });
    await memory.remember(STAGING);
    const index = { scope: "auto", content: expect.stringContaining(STAGING) };
    expect((await memory.context()).files).toMatchObject([{ content: "For every tenant" }, index]);
    expect((await (await openMemory({ store, env: box.env })).context()).files).toMatchObject([index]);
    expect([await memory.learn(), await memory.doctor(), await memory.repair()]).toEqual([[], [], []]);
    expect([(await memory.audit()).length, (await memory.overview()).notes]).toEqual([1, 1]);
    const session = await memory.startSession();
    await session.prompt("Which port does the staging database listen on?");
    expect([session.system, session.path]).toEqual([expect.stringContaining(STAGING), null]);
    await memory.close();
    expect(snapshot(box.root, { folders: true })).toEqual(before);
  });

  test("an agent has notes of its own in the namespace", async () => {
    const store = fresh();
    await (await tenant(store, { agent: "../memory" })).remember(STAGING, { name: "mine" });
    expect(names(await (await tenant(store, { agent: "../memory" })).notes())).toEqual(["mine"]);
    for (const agent of [undefined, "other", ".."]) expect(await (await tenant(store, { agent })).notes()).toEqual([]);
  });

  test("no row keeps anything of an erased note", async () => {
    const memory = await tenant();
    await memory.remember(STAGING);
    await memory.remember("The quokka is called Biscuit");
    await memory.erase("the-quokka-is-called-biscuit");
    const { rows } = await pool.query(`
      SELECT path || encode(content, 'escape') AS row FROM carryover_files
      UNION ALL SELECT c::text FROM carryover_changes c`);
    expect(JSON.stringify(rows)).toContain("5433");
    expect(JSON.stringify(rows)).not.toMatch(/quokka/i);
  });

  test("a memory goes from a folder to the database and back, with its times and history", async () => {
    const box = sandbox({
      "memory/old.md": "\uFEFFFrom an editor\r\n",
      "memory/raw.bin": Buffer.from([255, 0]),
      "b/x": "",
    });
    fs.utimesSync(box.path("memory/old.md"), 1e9, 1e9);
    const [first, store] = [await box.open(), fresh()];
    await first.remember(STAGING);
    await first.remember("Deploys go out on Fridays", { name: "deploys" });
    await first.forget("deploys");
    const summary = async (memory) => [
      (await memory.notes()).map(({ path, ...note }) => note),
      (await memory.history()).map(({ at, actor, action, files }) => [at, actor, action, files.map((f) => f.hunks)]),
      (await memory.openText("MEMORY.md")).text,
      (await memory.note("old")).text,
    ];
    const original = await summary(first);

    expect(await first.copyTo({ store })).toMatchObject({ files: 3, skipped: [{ path: box.path("memory/raw.bin") }] });
    const second = await box.open({ store });
    await second.copyTo({ cwd: box.path("b") });
    const third = await box.open({ cwd: "b" });
    for (const memory of [first, second, third]) expect(await summary(memory)).toEqual(original);
    for (const memory of [second, third]) {
      await memory.undo();
      expect((await memory.note("deploys")).body).toContain("Fridays");
    }
    expect(await summary(first)).toEqual(original);
    await expect(second.copyTo({ store })).rejects.toMatchObject({ code: "conflict" });
    expect(await second.copyTo({ store: fresh() })).toMatchObject({ files: 4, changes: 4 });
  });
}
