// What carryover relies on in SQLite, whichever library this Node uses. `npm run test:sqlite` runs it on several.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { openReadOnly, queryRows } from "../../src/hosts/reading/database.ts";
import { realPath } from "../../src/system/paths.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";

const hasBuiltIn = process.versions.node.localeCompare("22.13", "en", { numeric: true }) >= 0;
const withCode = (code) => expect.objectContaining({ code });

function open(file = ":memory:") {
  const db = openDatabase(file);
  onTestFinished(db.close);
  return db;
}

test("a query returns every row, and a failed transaction leaves none", () => {
  const db = open();
  db.exec("CREATE TABLE t (n)");
  db.transaction(() => Array.from({ length: 200 }, (_, n) => db.run("INSERT INTO t VALUES (?)", n)));
  expect(() => db.transaction(() => [db.run("DELETE FROM t"), db.exec("nonsense")])).toThrow(/syntax/);
  expect(db.all("SELECT n FROM t")).toHaveLength(200);
  expect(db.run("INSERT INTO t VALUES (1), (2)")).toMatchObject({ changes: 2, lastInsertRowid: 202 });
});

test("values come back as they were bound", () => {
  const db = open();
  const blobs = [Uint8Array.of(0, 255), Uint8Array.of(1, 2, 3).subarray(1), new Uint8Array(new ArrayBuffer(0))];
  for (const value of [null, "", "naïve 🦉", -1.5, Number.MAX_SAFE_INTEGER, ...blobs]) {
    expect(db.get("SELECT ? AS value", value).value).toStrictEqual(value);
    expect(db.get("SELECT ?2 AS a, ?1 AS b, ?2 AS c", 7, value, "unused")).toEqual({ a: value, b: 7, c: value });
  }
  expect(db.get("SELECT ? AS value", undefined)).toEqual({ value: null });
});

test("an integer above 2^53 is read as the nearest number", () => {
  const db = open();
  const sql = "SELECT value FROM json_each(?)";
  expect(db.all(sql, "[1, 9007199254740993]")).toEqual([{ value: 1 }, { value: 2 ** 53 }]);
  expect(db.all(sql, "[1]")).toEqual([{ value: 1 }]);
});

test("errors have SQLite's names", () => {
  const box = sandbox({ "text.db": "x".repeat(5000) }, { git: false });
  expect(() => open(box.path("text.db")).all("SELECT * FROM sqlite_master")).toThrow(withCode("SQLITE_NOTADB"));
  const db = open(box.path("a.db"));
  db.exec("CREATE TABLE t (n); PRAGMA max_page_count = 3");
  expect(() => db.transaction(() => db.run("INSERT INTO t VALUES (zeroblob(99999))"))).toThrow(withCode("SQLITE_FULL"));
  expect(() => openReadOnly(box.path("a.db")).exec("DELETE FROM t")).toThrow(withCode("SQLITE_READONLY"));
  openReadOnly(box.path("a.db")).close();
  fs.writeFileSync(box.path("b.db"), fs.readFileSync(box.path("a.db")).fill(7, 4096));
  expect(() => open(box.path("b.db")).all("SELECT * FROM t")).toThrow(withCode("SQLITE_CORRUPT"));
});

test("reading a host's database that is gone does not create it", () => {
  const box = sandbox({}, { git: false });
  expect(() => queryRows(box.path("gone.db"), "SELECT 1")).toThrow(withCode("not-found"));
  expect(box.exists("gone.db")).toBe(false);
});

test("a program that uses the library gets its own warnings, and none about SQLite", () => {
  const box = sandbox();
  const program = `
    const { openMemory } = await import(${JSON.stringify(pathToFileURL(path.join(CLI, "../index.js")))});
    const { emitWarning } = process;
    process.emitWarning("before", "ExperimentalWarning");
    await (await openMemory()).remember("Fire at cone six");
    process.emitWarning("after", "ExperimentalWarning");
    const usesLibsql = process.report.getReport().sharedObjects.some((file) => /@libsql\\b/.test(file));
    console.log(JSON.stringify({ usesLibsql, isRestored: emitWarning === process.emitWarning }));`;
  const options = { cwd: box.cwd, env: box.env, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], options);
  expect(stderr.match(/\w+Warning: .*/g)).toEqual(["ExperimentalWarning: before", "ExperimentalWarning: after"]);
  expect(JSON.parse(stdout)).toEqual({ usesLibsql: !hasBuiltIn, isRestored: true });
});

test("without libsql, carryover uses Node's SQLite, or says what is missing", () => {
  const box = sandbox({ "copy/package.json": { type: "module" }, "repo/CLAUDE.md": "Fire at dawn" });
  fs.cpSync(path.dirname(CLI), box.path("copy/dist"), { recursive: true, filter: (file) => !/\.cache$/.test(file) });
  const options = { cwd: box.cwd, env: box.env, encoding: "utf8" };
  const run = (flags, ...args) =>
    spawnSync(process.execPath, [...flags, box.path("copy/dist/cli.js"), ...args], options);
  if (hasBuiltIn) expect(run([], "remember", "Glazes dry overnight")).toMatchObject({ status: 0, stderr: "" });

  const flags = hasBuiltIn ? ["--no-experimental-sqlite"] : [];
  for (const command of ["remember", "search"]) {
    const stderr = expect.stringMatching(/needs the package libsql.*Use Node 22\.16 or later/s);
    expect(run(flags, command, "Kilns cool slowly"), command).toMatchObject({ status: 2, stderr });
  }
  expect(run(flags, "context", "--json").stdout).toContain("Fire at dawn");
});

// libsql keeps the file open until its statements are garbage collected.
test.runIf(hasBuiltIn && fs.existsSync("/proc/self/fd"))("closing a database closes its file", () => {
  const box = sandbox({}, { git: false });
  const openFiles = () => fs.readdirSync("/proc/self/fd").map((fd) => realPath(`/proc/self/fd/${fd}`));
  const db = open(box.path("a.db"));
  db.all("SELECT * FROM sqlite_master");
  expect(openFiles()).toContain(box.path("a.db"));
  db.close();
  expect(openFiles()).not.toContain(box.path("a.db"));
});
