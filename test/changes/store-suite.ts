// What every Store must do. `open` gives `{ store, dir }`: a store, and a folder in it that is still empty.
import path from "node:path";
import { expect, test } from "vitest";
import { commit } from "../../src/changes/commit.ts";

export function storeSuite(open) {
  async function opened() {
    const { store, dir } = await open();
    const at = (name) => path.join(dir, name);
    const save = (files, folders = [dir]) =>
      commit(store, { folders, actor: "test", action: "save" }, async (draft) => {
        for (const [name, text] of Object.entries(files)) await draft.write(at(name), text);
      });
    return { store, dir, at, save };
  }

  test("an empty store has no files and no history", async () => {
    const { store, dir, at } = await opened();
    expect([await store.read(at("a.md")), await store.stat(at("a.md"))]).toEqual([null, null]);
    expect([(await store.changes(dir)).files, await store.history(dir), await store.drift(dir)]).toEqual([[], [], []]);
  });

  test.each(["", "no line end", "\uFEFFa\r\nb\r\n", "🦉 鍵 'x' \\ $1 \0 end"])("keeps %j exactly", async (text) => {
    const { store, dir, at, save } = await opened();
    await save({ "a.md": text });
    expect(await store.read(at("a.md"))).toBe(text);
    expect(await store.drift(dir)).toEqual([]);
  });

  test("lists Markdown files at any depth, with a version that follows the text", async () => {
    const { store, dir, at, save } = await opened();
    await save({ "a.md": "1", "deep/b.md": "2", "c.txt": "333" });
    const first = await store.changes(dir);
    expect(first.files.map((file) => file.path).sort()).toEqual([at("a.md"), at("deep/b.md")]);
    expect((await store.list(dir)).map((file) => file.size).sort()).toEqual([1, 1, 3]);
    const { version } = await store.stat(at("a.md"));
    await save({ "a.md": "2", "deep/b.md": null });
    const next = await store.changes(dir, first.cursor);
    expect(next.files.map((file) => file.path)).toEqual([at("a.md")]);
    expect(next.files[0].version).not.toBe(version);
    expect(next.complete || next.removed.includes(at("deep/b.md"))).toBe(true);
  });

  test("finds the files of one folder that have the same body", async () => {
    const { store, dir, at, save } = await opened();
    await save({ "a.md": "---\nx: 1\n---\nOne\r\n", "b.md": "One", "c.md": "Two" });
    await save({ "b.md": "Three" });
    const alike = (folder) => store.write((transaction) => transaction.alike(folder, "One"));
    expect([await alike(dir), await alike(at("deep"))]).toEqual([[at("a.md")], []]);
  });

  test("applies all of a plan or none, and gives its inverse", async () => {
    const { store, at, save } = await opened();
    await save({ "a.md": "1" });
    const plan = (before) => [
      { path: at("b.md"), before: null, after: "new" },
      { path: at("a.md"), before, after: "2" },
    ];
    const texts = () => Promise.all(["a.md", "b.md"].map((name) => store.read(at(name))));
    await expect(store.write((writer) => writer.apply(plan("stale")))).rejects.toMatchObject({ code: "conflict" });
    expect(await texts()).toEqual(["1", null]);
    const inverse = await store.write((writer) => writer.apply(plan("1")));
    expect(await texts()).toEqual(["2", "new"]);
    await store.write((writer) => writer.apply(inverse));
    expect(await texts()).toEqual(["1", null]);
  });

  test("writers take turns, so no update is lost", async () => {
    const { store, dir, at } = await opened();
    const add = async (draft) => draft.write(at("n.md"), String(Number(await draft.read(at("n.md"))) + 1));
    await Promise.all(
      Array.from({ length: 30 }, () => commit(store, { folders: [dir], actor: "test", action: "add" }, add)),
    );
    expect(await store.read(at("n.md"))).toBe("30");
  });

  test("a writer that may not wait is told that the store is busy", async () => {
    const { store } = await opened();
    await store.write(() =>
      expect(store.write(async () => 1, { wait: false })).rejects.toMatchObject({ code: "busy" }),
    );
    expect(await store.write(async () => 1, { wait: false })).toBe(1);
  });

  test("the history is newest first, and can be asked by folder, file, id and number", async () => {
    const { store, dir, at, save } = await opened();
    const ids = [];
    for (const files of [{ "a.md": "1\n" }, { "b.md": "1\n" }, { "a.md": "2\n" }])
      ids.push((await save(files)).change.id);
    const found = async (query, folder = dir) => (await store.history(folder, query)).map(({ id }) => ids.indexOf(id));
    expect(await found()).toEqual([2, 1, 0]);
    expect(await found({ path: at("a.md") })).toEqual([2, 0]);
    expect(await found({ id: ids[1] })).toEqual([1]);
    expect(await found({ limit: 2 })).toEqual([2, 1]);
    expect(await found({}, `${dir}-other`)).toEqual([]);
    expect((await store.history(dir))[0].files[0].hunks).toMatchObject([{ removed: ["1\n"], added: ["2\n"] }]);
  });

  test("a change can be rewritten in its position, or dropped", async () => {
    const { store, dir, at, save } = await opened();
    const { change: first } = await save({ "a.md": "1", "b.md": "1" });
    const { change: second } = await save({ "a.md": null });
    const { change: third } = await save({ "c.md": "1" });
    const rewritten = [
      { ...first, files: first.files.slice(1) },
      { ...second, files: [] },
    ];
    await store.write((writer) => writer.rewrite(rewritten, [at("a.md")]));
    expect((await store.history(dir)).map(({ id }) => id)).toEqual([third.id, first.id]);
    expect(await store.history(dir, { path: at("a.md") })).toEqual([]);
  });
}
