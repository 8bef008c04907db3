import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { fingerprint } from "../../src/changes/fingerprint.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { pglitePool } from "../postgres/pglite.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

const [ONE, TWO] = ["q7Zk2Lm9Xw4Rt8Vb", "h3Jd6Ns1Pc5Gy0Fa"];
const BODY = [
  "MIIEowIBAAKCAQEAq7Zk2Lm9Xw4Rt8Vbh3Jd6Ns1Pc5Gy0FaT4uE8iO2pA6sD0fG",
  "Z9xC7vB5nM3qW1eR8tY6uI4oP2aS0dF9gH7jK5lZ3xC1vB8nM6qW4eR2tY0uI9oP",
];
const KEY = `-----BEGIN RSA PRIVATE KEY-----\n${BODY.join("\n")}\n-----END RSA PRIVATE KEY-----\n`;
const SECRETS = new RegExp([ONE, TWO, ...BODY].join("|"), "i");
const db = (value, rest = "Port 5432") => `Staging database\npassword: ${value}\n${rest}\n`;

function expectNoSecrets(box) {
  expect(JSON.stringify(box.json(["history"]))).not.toMatch(SECRETS);
  const files = Object.entries(snapshot(box.path("home/.carryover")));
  expect(files.flatMap(([name, bytes]) => (SECRETS.test(bytes) ? name : []))).toEqual([]);
}

test.each(["\n", "\r\n"])("a forgotten secret is masked in the history, and the undo says so (%j)", (eol) => {
  const box = sandbox({
    "memory/db.md": db(ONE, `${KEY}Port 5432`).replaceAll("\n", eol),
    "memory/MEMORY.md": `- [${ONE}](db.md) — password: ${ONE}${eol}`,
  });
  box.json(["forget", "db"]);
  expectNoSecrets(box);
  expect(box.run(["undo"]).stdout).toMatch(/db\.md has \[masked\]/);
  expect(box.read("memory/db.md")).toMatch(/^Staging database\r?\npassword: \[masked\]\r?\n.*Port 5432\r?\n$/s);
  expectNoSecrets(box);
});

test.each([
  ["db", "memory/db.md"],
  [{ to: "project" }, "repo/CLAUDE.md"],
])("an edit of %j is undone around its secrets, which keep their values", async (what, file) => {
  const text = db(ONE, `Port 5432\n${KEY}Last`);
  const box = sandbox({ [file]: text });
  const memory = await box.open();
  const edited = text.replace("Port 5432\n", "");
  const { change } = await memory.saveText(what, edited, text);
  box.write({ [file]: `Later\n${edited}` });
  expect((await memory.undo(change)).masked).toEqual([]);
  expect(box.read(file)).toBe(`Later\n${text}`);
  expectNoSecrets(box);
});

test("an undo that would trade a secret for a mask is refused, and one that loses none goes ahead", async () => {
  const box = sandbox({ "memory/db.md": db(`${ONE} (old)`) });
  const memory = await box.open();
  await memory.saveText("db", db(`${ONE} (new)`), db(`${ONE} (old)`));
  await expect(memory.undo()).rejects.toThrow("would replace a secret");
  expect(box.read("memory/db.md")).toBe(db(`${ONE} (new)`));
  await memory.saveText("db", db("see the vault"), db(`${ONE} (new)`));
  expect((await memory.undo()).masked).toContain(box.path("memory/db.md"));
  expect(box.read("memory/db.md")).toBe(db("[masked] (new)"));
  expectNoSecrets(box);
});

test("undoing a move or a rename gives each note its own secret back", async () => {
  const box = sandbox({ "memory/a.md": db(ONE, KEY), "memory/b.md": db(TWO), "other/x": "" });
  const memory = await box.open();
  const before = snapshot(box.memoryDir);
  await memory.move(["b", "a"], box.path("other"));
  expect((await memory.undo()).masked).toEqual([]);
  await memory.memoryTool({ command: "rename", old_path: "/memories/a.md", new_path: "/memories/c.md" });
  await memory.undo();
  expect(snapshot(box.memoryDir)).toEqual(before);
  expectNoSecrets(box);
});

test("outside edits to a note with a secret are recorded with the secret masked", async () => {
  const box = sandbox({ "memory/db.md": db(ONE) });
  const memory = await box.open();
  await memory.tend();
  expect(await memory.history()).toEqual([]);
  box.write({ "memory/db.md": db(TWO, "Port 6543") });
  expectNoSecrets(box);
  await memory.undo((await memory.history())[0].id);
  expect(box.read("memory/db.md")).toBe(db(TWO));
  fs.rmSync(box.path("memory/db.md"));
  await memory.undo((await memory.history())[0].id);
  expect(box.read("memory/db.md")).toBe(db("[masked]"));
  expectNoSecrets(box);
});

test("a secret in the name of a forgotten note is masked too, and the note comes back with a working link", async () => {
  const name = `password-${ONE.toLowerCase()}`;
  const box = sandbox({ [`memory/${name}.md`]: `password: ${ONE}\n`, "memory/MEMORY.md": `- [Login](${name}.md)\n` });
  const memory = await box.open();
  await memory.remember("First");
  await memory.forget(name);
  expect(await memory.history({ name })).toMatchObject([{ action: "forget" }]);
  expectNoSecrets(box);
  await memory.undo();
  expect((await memory.notes()).map((note) => note.name)).toContainEqual(expect.stringMatching(/^password-masked-/));
  expect(await memory.doctor()).toEqual([]);
});

test.each([false, true])("a note with a secret in its name is erased (forgotten first: %s)", async (forgotten) => {
  const [box, name] = [sandbox(), `password-${ONE.toLowerCase()}`];
  const memory = await box.open();
  await memory.tend();
  box.write({ [`memory/${name}.md`]: `password: ${ONE}\n` });
  if (forgotten) await memory.forget(name);
  expect((await memory.erase(name)).notes).toMatchObject([{ name }]);
  expect(await memory.history()).toEqual([]);
});

test("a writer that was killed after its journal leaves no secret in the history", async () => {
  const box = sandbox({ "memory/db.md": db(ONE) });
  const memory = await box.open();
  await memory.tend();
  const change = oldChange(box.memoryDir, "db.md", "created", { added: db(ONE).split(/(?<=\n)/) }, db(ONE));
  box.write({ "home/.carryover/swapping.json": { format: 1, steps: [], change } });
  await memory.remember("Next");
  expect(await memory.history()).toHaveLength(2);
  expectNoSecrets(box);
});

/** A change as the first release stored it. */
function oldChange(folder, name, kind, hunk, after = "") {
  const diff = { folder, path: `${folder}/${name}`, kind, result: fingerprint(after) };
  const files = [{ ...diff, hunks: [{ line: 1, removed: [], added: [], ...hunk }] }];
  return { id: kind, at: new Date().toISOString(), actor: "library", action: "forget", files };
}

describe("a history that older rules masked", () => {
  const forgotten = (folder) =>
    oldChange(folder, `old-${ONE.toLowerCase()}.md`, "deleted", { removed: db(ONE).split(/(?<=\n)/) });

  test.each([[["history"]], [["remember", "Second"]]])(
    "on disk reads as masked in a read-only home, is rewritten by %j, and still undoes",
    (command) => {
      const box = sandbox({ "memory/db.md": db(TWO) });
      box.json(["remember", "First"]);
      const change = forgotten(box.memoryDir);
      const database = openDatabase(box.path("home/.carryover/history.db"));
      database.run("INSERT INTO changes VALUES (0, ?, ?)", change.id, JSON.stringify(change));
      database.run("INSERT INTO touched VALUES (?, 0, ?)", box.memoryDir, change.files[0].path);
      database.run("UPDATE seen SET json = ? WHERE path = ?", JSON.stringify(db(TWO)), box.path("memory/db.md"));
      database.exec("PRAGMA application_id = 0");
      database.close();
      expect(box.runReadOnly(["history"], "home").stdout).toContain("- password: [masked]");
      box.json(command);
      expect(box.read("home/.carryover/history.db")).not.toMatch(SECRETS);
      expect(box.json(["history"]).map(({ actor }) => actor)).not.toContain("outside");
      expect(box.json(["undo", change.id]).masked).toEqual([expect.stringMatching(/old-masked-\w+\.md$/)]);
    },
  );

  const pool = pglitePool();
  test("in PostgreSQL does the same", async () => {
    const memory = await sandbox().open({ store: postgresStore(pool, { namespace: "acme" }) });
    await memory.remember("First");
    const change = forgotten("/carryover-store/memory");
    await pool.query(
      "INSERT INTO carryover_changes (namespace, id, folders, paths, json) VALUES ('acme', $1, $2, $3, $4)",
      [change.id, [change.files[0].folder], [change.files[0].path], JSON.stringify(change)],
    );
    expect(JSON.stringify(await memory.history())).not.toMatch(SECRETS);
    expect(JSON.stringify((await pool.query("SELECT * FROM carryover_changes")).rows)).not.toMatch(SECRETS);
    const [restored] = (await memory.undo()).masked;
    expect((await memory.note(restored)).text).toBe(db("[masked]"));
  });
});
