// The store by itself, on any pool.
import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { storeSuite } from "../changes/store-suite.ts";

const DIR = "/notes";
export const create = (name, after = "text") => ({ path: `${DIR}/${name}`, before: null, after });
export const apply = (store, ...plan) => store.write((writer) => writer.apply(plan));

export function tablesSuite(pool) {
  const fresh = (namespace = randomUUID()) => postgresStore(pool, { namespace });
  storeSuite(() => ({ store: fresh(), dir: DIR }));

  test("namespaces that look alike stay separate", async () => {
    const names = ["a", "A", "a ", "a/b", "a%", "a_", "'; DROP TABLE x; --", "é", "e\u0301", "🦉", "\uFFFD", "NULL"];
    for (const name of names) await apply(fresh(name), create("a.md", name));
    for (const name of names) expect((await fresh(name).changes(DIR)).files).toMatchObject([{ text: name }]);
  });

  test.each([undefined, null, 7, "", "a\0", "\uD800", "x".repeat(1025)])("refuses namespace %#", (namespace) => {
    expect(() => postgresStore(pool, { namespace })).toThrow(/namespace must be text/);
  });

  test("a folder's name is not treated as a pattern, and names keep their odd characters", async () => {
    const store = fresh();
    const names = ["%/a.md", "%x/b.md", '%/{"c",\\}.md', "%/.hidden/d.md"];
    await apply(store, ...names.map((name) => create(name)));
    for (const files of [await store.list(`${DIR}/%`), (await store.changes(`${DIR}/%`)).files]) {
      expect(files.map(({ path }) => path)).toEqual([names[0], names[2]].map((name) => `${DIR}/${name}`));
    }
    expect(await store.read(`${DIR}/a\0.md`)).toBe(null);
  });

  test("a cursor gives only what is new, and everything after a deletion or where it is not this store's", async () => {
    const [store, other] = [fresh(), fresh()];
    await apply(other, create("a.md"));
    await apply(store, create("a.md"));
    const { cursor } = await store.changes(DIR);
    expect(await store.changes(DIR, cursor)).toEqual({ files: [], removed: [], complete: false, cursor });
    await apply(store, create("b.md"));
    expect(await store.changes(DIR, cursor)).toMatchObject({ files: [{ path: `${DIR}/b.md` }], complete: false });
    for (const foreign of [(await other.changes(DIR)).cursor, "nonsense", `${cursor}00`]) {
      expect(await store.changes(DIR, foreign)).toMatchObject({ files: { length: 2 }, complete: true });
    }
    await apply(store, { path: `${DIR}/b.md`, before: "text", after: null });
    expect(await store.changes(DIR, cursor)).toMatchObject({ files: [{ path: `${DIR}/a.md` }], complete: true });
  });

  test("work that throws leaves nothing behind", async () => {
    const store = fresh();
    const work = (writer) => writer.apply([create("a.md")]).then(() => Promise.reject(new Error("stop")));
    await expect(store.write(work)).rejects.toThrow("stop");
    expect(await store.list(DIR)).toEqual([]);
  });

  test("a failed statement is never acknowledged, even if the work caught it", async () => {
    const store = fresh();
    const written = store.write(async (writer) => {
      await writer.apply([create("a.md")]);
      await writer.apply([{ ...create("b.md"), modified: "no time" }]).catch(() => {});
    });
    await expect(written).rejects.toMatchObject({ name: "CarryoverError", code: "external" });
    expect(await store.list(DIR)).toEqual([]);
  });

  test("a newer schema is refused, even by a store that was in use before", async () => {
    const store = fresh();
    await apply(store, create("a.md"));
    await pool.query("UPDATE carryover_format SET version = 2");
    onTestFinished(() => pool.query("UPDATE carryover_format SET version = 1"));
    const refused = (call) => expect(call).rejects.toMatchObject({ code: "newer-format" });
    await refused(store.read(`${DIR}/a.md`));
    await refused(apply(store, create("b.md")));
    await pool.query("ALTER TABLE carryover_files RENAME content TO other");
    onTestFinished(() => pool.query("ALTER TABLE carryover_files RENAME other TO content"));
    await refused(store.changes(DIR));
  });
}
