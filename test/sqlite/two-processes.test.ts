// Two processes on the same files. `npm run test:sqlite` sets OTHER_NODE to a Node that uses the other SQLite library.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { build } from "rolldown";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { openReadOnly, queryRows } from "../../src/hosts/reading/database.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";

const OTHER_NODE = process.env.OTHER_NODE ?? process.execPath;
const ROOT = path.join(import.meta.dirname, "../..");
const RUN_EACH_LINE = `
  const db = require(process.argv[1]).openDatabase(process.argv[2]);
  require("node:readline").createInterface(process.stdin).on("line", (sql) => {
    try { db.exec(sql); console.log("done"); } catch (error) { console.log(error.code); }
  });`;

/** Opens `file` in the other process. `exec` resolves to "done", or to the error's code. */
async function openElsewhere(box, file) {
  const output = { file: box.path("driver.cjs"), format: "cjs" };
  await build({ input: path.join(ROOT, "src/system/sqlite.ts"), platform: "node", output });
  const env = { ...box.env, NODE_PATH: path.join(ROOT, "node_modules") };
  const child = spawn(OTHER_NODE, ["-e", RUN_EACH_LINE, output.file, file], { env, stdio: ["pipe", "pipe", 2] });
  const exited = once(child, "exit");
  const kill = () => [child.kill("SIGKILL"), exited][1];
  onTestFinished(kill);
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function exec(sql) {
    child.stdin.write(`${sql}\n`);
    return (await answers.next()).value;
  }
  return { exec, kill };
}

test("each respects the other's lock, waits for it, and rolls back what a killed writer left", async () => {
  const box = sandbox({}, { git: false });
  const other = await openElsewhere(box, box.path("a.db"));
  const db = openDatabase(box.path("a.db"));
  const patient = openDatabase(box.path("a.db"), 60_000);
  onTestFinished(() => [db.close(), patient.close()]);
  db.exec("CREATE TABLE t (n); BEGIN IMMEDIATE; INSERT INTO t VALUES (1)");
  expect(await other.exec("BEGIN IMMEDIATE")).toBe("SQLITE_BUSY");
  db.exec("COMMIT");
  expect(await other.exec("BEGIN IMMEDIATE; INSERT INTO t VALUES (2)")).toBe("done");
  expect(() => db.exec("BEGIN IMMEDIATE")).toThrow(expect.objectContaining({ code: "SQLITE_BUSY" }));

  const count = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 500000) SELECT sum(n) FROM c";
  const committed = other.exec(`PRAGMA busy_timeout = 60000; ${count}; COMMIT`);
  patient.run("INSERT INTO t VALUES (3)");
  expect(await committed).toBe("done");

  await other.exec("PRAGMA cache_size = 1; BEGIN; DELETE FROM t; INSERT INTO t VALUES (randomblob(1000000))");
  await other.kill();
  expect(box.exists("a.db-journal")).toBe(true);
  expect(patient.all("SELECT n FROM t")).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
});

test("a host's database is read while the host has it open, and without a new file once it has not", async () => {
  const box = sandbox({ "a #1 é%20/keep": "" }, { git: false });
  const file = box.path("a #1 é%20/host.db");
  const host = await openElsewhere(box, file);
  await host.exec("PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)");
  await host.exec("BEGIN; INSERT INTO t VALUES (2)");
  expect(queryRows(file, "SELECT n FROM t")).toEqual([{ n: 1 }]);
  await host.exec("COMMIT");
  expect(queryRows(file, "SELECT n FROM t")).toEqual([{ n: 1 }, { n: 2 }]);

  await host.exec("PRAGMA wal_checkpoint");
  openReadOnly(file).close();
  await host.kill();
  for (const ending of ["-wal", "-shm"]) fs.rmSync(file + ending);
  expect(queryRows(file, "SELECT count(*) AS n FROM t")).toEqual([{ n: 2 }]);
  openReadOnly(file).close();
  expect(fs.readdirSync(path.dirname(file))).toEqual(["host.db", "keep"]);
});

test("both save notes at once, and share the history and the search index", async () => {
  const box = sandbox();
  const place = { cwd: box.cwd, env: box.env };
  const runElsewhere = async (...args) => (await promisify(execFile)(OTHER_NODE, [CLI, ...args], place)).stdout;
  const memory = await box.open();
  const texts = ["Glazes dry overnight", "Kilns cool slowly", "Clay is wedged twice", "Invoices are numbered per year"];
  let saved = 0;
  let isDone = false;
  const others = Promise.all(texts.map((text) => runElsewhere("remember", text))).finally(() => (isDone = true));
  while (!isDone) {
    await memory.remember(`Shelf s${saved} holds batch b${saved++}`);
    await new Promise((resume) => setTimeout(resume, 20));
  }
  await others;
  expect(await memory.notes()).toHaveLength(saved + texts.length);

  await memory.remember("Bisque takes nine hours");
  expect(await memory.search("bisque")).toHaveLength(1);
  const index = fs.readFileSync(box.path("home/.carryover/cache/notes.db"));
  fs.linkSync(box.path("home/.carryover/cache/notes.db"), box.path("first.db"));
  expect(await runElsewhere("search", "bisque", "--json")).toContain("nine hours");
  await runElsewhere("undo", (await memory.history())[0].id);
  expect(await runElsewhere("search", "bisque", "--json")).not.toContain("nine hours");
  // The other process updated this index, instead of replacing it or using one in memory.
  expect(fs.statSync(box.path("first.db")).nlink).toBe(2);
  expect(fs.readFileSync(box.path("first.db")).equals(index)).toBe(false);
  expect(await memory.search("bisque")).toEqual([]);
  expect(await memory.search("glaze")).toHaveLength(1);
});
