import fs from "node:fs";
import { expect, test } from "vitest";
import { facts } from "../notes/support.ts";
import { machines, syncAll } from "./support.ts";

const textOf = (machine) => Object.values(machine.files()).join("");

test.each([
  ["the only note", (a) => a.memory.remember("Order marzipan")],
  [
    "a note by the memory tool",
    (a) => a.memory.memoryTool({ command: "create", path: "/memories/a.md", file_text: "Order marzipan\n" }),
  ],
  [
    "the only lines of the index",
    (a) =>
      a.memory.memoryTool({
        command: "create",
        path: "/memories/MEMORY.md",
        file_text: "Order marzipan\nFire slowly\n",
      }),
  ],
])("undoing %s removes it from every machine", async (_, save) => {
  const { all } = await machines(2);
  const [a, b] = all;
  await save(a);
  await syncAll(all);
  expect(textOf(b)).toContain("marzipan");
  await a.memory.undo();
  expect(await a.sync()).not.toHaveProperty("restored");
  await syncAll(all);
  expect(all.map(textOf).join()).not.toContain("marzipan");
  expect(await a.sync()).toMatchObject({ sent: [], received: [] });
});

test("an undone note stays gone when another is saved before the sync, and comes back with a redo", async () => {
  const { all } = await machines(2);
  const [a, b] = all;
  await a.memory.remember("Order marzipan");
  await a.sync();
  const { change } = await a.memory.undo();
  await a.memory.remember("Fire slowly");
  await syncAll(all);
  expect(all.map(textOf).join()).not.toContain("marzipan");
  await a.memory.undo(change.id);
  await syncAll(all);
  expect(await b.memory.notes()).toHaveLength(2);
});

test("an index that was lost is restored, even after a save that was undone", async () => {
  const { all } = await machines(1, { "memory/MEMORY.md": "Fire slowly\nGlaze twice\n" });
  const [a] = all;
  fs.rmSync(a.path("memory/MEMORY.md"));
  await a.memory.remember("Order marzipan");
  await a.memory.undo();
  await a.sync();
  expect(a.read("memory/MEMORY.md")).toContain("Glaze twice");
});

test("a new memory folder deletes only what was forgotten, and replaces no text", async () => {
  const { all, git } = await machines(2, facts(5));
  const [a, b] = all;
  await a.memory.forget("fact-1");
  a.write({
    "home/.claude/settings.json": { autoMemoryDirectory: a.path("own") },
    "own/fact-2.md": a.read("memory/fact-2.md"),
    "own/fact-3.md": "Something else\n",
    "own/fact-5.md": a.read("memory/fact-5.md"),
  });
  a.json(["forget", "fact-5", "--forever", "--yes"]);
  a.json(["sync"]);
  await b.sync();
  const names = (await b.memory.notes()).map(({ name }) => name).sort();
  expect(names).toEqual(["fact-2", "fact-3", expect.stringContaining("fact-3-conflict"), "fact-4"]);
  fs.rmSync(a.path("own/fact-4.md"));
  a.json(["sync"]);
  expect(git(["ls-tree", "carryover/kiln"])).not.toContain("fact-4");
});

test("the only note is restored if it is deleted by hand, and the output names the command that deletes it", async () => {
  const { all } = await machines(2, facts(1));
  const [a, b] = all;
  fs.rmSync(a.path("memory/fact-1.md"));
  expect(a.run(["sync"]).stdout).toMatch(/looks like an accident.*`carryover forget NAME`.*created fact-1/s);
  await a.memory.forget("fact-1");
  await syncAll(all);
  expect([await a.memory.notes(), await b.memory.notes()]).toEqual([[], []]);
});

test("the only instruction file is restored if it is deleted, and the output says to empty it instead", async () => {
  const { all } = await machines(2, { "home/.claude/CLAUDE.md": "Fire slowly\n" }, { global: true });
  const [a, b] = all;
  fs.rmSync(a.path("home/.claude/CLAUDE.md"));
  expect(a.run(["sync", "--global"]).stdout).toMatch(/empty it.*created CLAUDE\.md/s);
  a.write({ "home/.claude/CLAUDE.md": "" });
  await syncAll(all);
  expect(b.read("home/.claude/CLAUDE.md")).toBe("");
});
