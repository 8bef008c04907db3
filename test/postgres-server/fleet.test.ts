import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { apply, create } from "../postgres/tables-suite.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { realServer } from "./server.ts";

const server = realServer();
const storeOn = (pool, namespace) => postgresStore(pool, { namespace });

/** Eight processes save 100 notes each, and then all 800 must be there, in the index and in the history. */
async function runFleet(namespace, onSaved = () => {}) {
  const box = sandbox({}, { git: false });
  const before = snapshot(box.root, { folders: true });
  const [saved, failures] = [[], []];
  const workers = [..."abcdefgh"].map((name) => {
    const args = [path.join(import.meta.dirname, "worker.mjs"), namespace, name, "100"];
    const worker = spawn(process.execPath, args, {
      cwd: box.cwd,
      env: { ...box.env, ...server.env, TMPDIR: box.root },
    });
    onTestFinished(() => worker.kill());
    createInterface(worker.stdout).on("line", (line) => onSaved(saved.push(line)));
    createInterface(worker.stderr).on("line", (line) => failures.push(line));
    return once(worker, "close");
  });
  expect(
    (await Promise.all(workers)).map(([code]) => code),
    failures.join("\n"),
  ).toEqual(Array(8).fill(0));
  expect(snapshot(box.root, { folders: true })).toEqual(before);

  const store = storeOn(server.pool(), namespace);
  const memory = await box.open({ store });
  const notes = await memory.notes();
  expect(notes.map(({ name }) => name).sort()).toEqual(saved.sort());
  expect([notes.length, (await memory.history()).length]).toEqual([800, 800]);
  let index = "";
  for (const file of await store.list(path.dirname(notes[0].path))) {
    if (path.basename(file.path).startsWith("MEMORY")) index += await store.read(file.path);
  }
  expect(saved.filter((name) => !index.includes(`(${name}.md)`))).toEqual([]);
  return failures;
}

test("8 processes that start on an empty database and save 100 notes each end with 800", async () => {
  expect(await runFleet("together")).toEqual([]);
});

test("a crash and restart midway lose no acknowledged write", async () => {
  const failures = await runFleet("restarted", (count) => {
    if (count !== 300) return;
    server.crash();
    server.start();
  });
  expect(failures.length).toBeGreaterThan(0);
});

test("many first uses at once make the tables once, in the pool's own schema", async () => {
  await server.pool().query("CREATE SCHEMA apart");
  const pools = Array.from({ length: 12 }, () => server.pool({ max: 1, options: "-c search_path=apart" }));
  await Promise.all(pools.map((pool, n) => apply(storeOn(pool, "first"), create(`${n}.md`))));
  expect(await storeOn(pools[0], "first").list("/notes")).toHaveLength(12);
  expect(await storeOn(server.pool(), "first").list("/notes")).toEqual([]);
});

test("a held namespace keeps its own writers waiting, and nobody else", async () => {
  const [here, there] = [server.pool(), server.pool({ max: 2 })];
  let waiting = Promise.resolve([]);
  let cursor = "";
  await storeOn(here, "held").write(async (writer) => {
    await writer.apply([create("first.md")]);
    await expect(storeOn(there, "held").write(() => {}, { wait: false })).rejects.toMatchObject({ code: "busy" });
    waiting = Promise.all([1, 2, 3, 4].map((n) => apply(storeOn(there, "held"), create(`${n}.md`))));
    await apply(storeOn(there, "free"), create("a.md"));
    const listing = await storeOn(there, "held").changes("/notes");
    expect(listing.files).toEqual([]);
    cursor = listing.cursor;
  });
  await waiting;
  expect((await storeOn(here, "held").changes("/notes", cursor)).files).toHaveLength(5);
});

test("a reader that follows a cursor misses none of many writers' files", async () => {
  const seen = new Set();
  const reader = storeOn(server.pool(), "followed");
  let writing = true;
  const writers = [1, 2, 3, 4].map(async (writer) => {
    const store = storeOn(server.pool(), "followed");
    for (let n = 0; n < 50; n++) await apply(store, create(`${writer}-${n}.md`));
  });
  const done = Promise.all(writers).finally(() => (writing = false));
  for (let cursor = "", last = false; !last; ) {
    last = !writing;
    const listing = await reader.changes("/notes", cursor);
    for (const { path } of listing.files) seen.add(path);
    cursor = listing.cursor;
  }
  await done;
  expect(seen.size).toBe(200);
});

test("a connection lost in a write is an error, and the pool goes on", async () => {
  const store = storeOn(server.pool({ application_name: "lost" }), "lost");
  const cut = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE application_name = 'lost'";
  await Promise.all([store.list("/notes"), store.list("/notes")]);
  const written = store.write(async (writer) => {
    await writer.apply([create("a.md")]);
    await server.pool().query(cut);
  });
  await expect(written).rejects.toMatchObject({ name: "CarryoverError", code: "external" });
  await expect.poll(() => store.list("/notes")).toEqual([]);
});

test("a write leaves nothing in its session", async () => {
  const pool = server.pool({ max: 1, options: "-c synchronous_commit=off" });
  const state = async () =>
    (
      await pool.query(`SELECT pg_backend_pid(), (SELECT json_agg(setting) FROM pg_settings) AS settings,
        (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory') AS locks,
        (SELECT count(*) FROM pg_prepared_statements) AS statements`)
    ).rows;
  const before = await state();
  await apply(storeOn(pool, "clean"), create("a.md"));
  expect(await state()).toEqual(before);
});

test("a role with no rights, or a server that is not there, is an error that says so", async () => {
  await server.pool().query("CREATE ROLE guest LOGIN");
  await expect(storeOn(server.pool({ user: "guest" }), "a").list("/notes")).rejects.toThrow(/permission denied/);
  await expect(storeOn(server.pool({ host: sandbox().root }), "a").list("/notes")).rejects.toThrow(/PostgreSQL failed/);
});

test("the example runs", () => {
  const box = sandbox();
  const example = path.join(import.meta.dirname, "../../examples/postgres.mjs");
  const output = execFileSync(process.execPath, [example], { cwd: box.cwd, env: { ...box.env, ...server.env } });
  expect(String(output)).toBe("acme: Invoices are numbered per year\nglobex: nothing\n");
});
