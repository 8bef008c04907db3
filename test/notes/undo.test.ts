import fs from "node:fs";
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { facts } from "./support.ts";

const names = (box) =>
  box
    .json(["notes"])
    .map(({ name }) => name)
    .sort();

test("a bare undo skips a fold, an outside edit and other writers' changes", async () => {
  const box = sandbox(facts(1));
  box.json(["remember", "Mine"]);
  await (await box.open({ actor: "mcp" })).remember("Theirs");
  await (await box.open()).remember("A program's");
  box.json(["remember", "An agent's"], { env: { CLAUDECODE: "1" } });
  const filler = facts(170);
  box.write({ ...filler, "memory/MEMORY.md": box.read("memory/MEMORY.md") + filler["memory/MEMORY.md"] });
  expect((await (await box.open({ actor: "cli" })).tend()).folding.moved).toBeGreaterThan(0);
  expect(box.json(["undo"]).undone.action).toBe("remember");
  expect(names(box).filter((name) => !name.startsWith("fact"))).toEqual(["a-programs", "an-agents", "theirs"]);
  expect(box.run(["undo"])).toMatchObject({ status: 2, stderr: expect.stringContaining("nothing to undo") });
});

test("a bare undo skips a sync, and undoing one by its id warns and asks", () => {
  const [here, there] = [sandbox(), sandbox()];
  const remote = here.path("remote.git");
  here.git(["init", "-q", "--bare", remote]);
  for (const box of [here, there]) box.git(["remote", "add", "origin", "https://example.com/shop.git"]);
  there.json(["remember", "Theirs"]);
  there.json(["sync", remote, "--yes"]);
  here.json(["remember", "Mine"]);
  here.json(["sync", remote, "--yes"]);
  here.json(["undo"]);
  expect(names(here)).toEqual(["theirs"]);
  const { id } = here.json(["history"]).find(({ action }) => action === "sync");
  expect(here.run(["undo", id])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/theirs\.md.*machines will lose/s),
  });
  expect(here.json(["undo", id, "--dry-run"]).dryRun).toBe(true);
  expect(names(here)).toEqual(["theirs"]);
  here.json(["undo", id, "--yes"]);
  expect(names(here)).toEqual([]);
});

test("an outside edit is listed at its own time, before and after it is recorded", async () => {
  needs("precise times");
  const box = sandbox(facts(1));
  const memory = await box.open();
  await memory.remember("First");
  fs.appendFileSync(box.path("memory/fact-1.md"), "Edited\n");
  await new Promise((resume) => setTimeout(resume, 20));
  await memory.remember("Second");
  const actors = async (limit) => (await memory.history({ limit })).map(({ actor }) => actor);
  fs.utimesSync(box.path("memory/fact-1.md"), new Date(), new Date(Date.parse((await memory.history())[0].at) - 5));
  for (let recorded = 0; recorded < 2; recorded++) {
    expect([await actors(), await actors(1)]).toEqual([["library", "outside", "library"], ["library"]]);
    await memory.tend();
  }
});

test("a move is not undone after the note has moved again", async () => {
  const box = sandbox({ ...facts(1), "b/x": "", "c/x": "" });
  const [a, b] = [await box.open(), await box.open({ cwd: "b" })];
  const before = snapshot(box.memoryDir);
  const first = await a.move("fact-1", box.path("b"));
  const second = await b.move("fact-1", box.path("c"));
  await expect(a.undo(first.change)).rejects.toMatchObject({ code: "conflict" });
  expect(await a.notes()).toEqual([]);
  await b.undo(second.change);
  await a.undo(first.change);
  expect(snapshot(box.memoryDir)).toEqual(before);
});

test("an outside deletion is listed below a later change", async () => {
  const box = sandbox(facts(2));
  const memory = await box.open();
  await memory.tend();
  fs.rmSync(box.path("memory/fact-1.md"));
  await memory.forget("fact-2");
  expect((await memory.history()).map(({ actor }) => actor)).toEqual(["library", "outside"]);
});

test.each([
  ["a note", "memory/fact-1.md"],
  ["a note in a subfolder", "memory/old/fact.md"],
])("a long-lived process notices at once that %s was deleted between two saves", async (_, file) => {
  const box = sandbox({ ...facts(1), [file]: "A fact\n" });
  const memory = await box.open();
  for (const text of ["One", "Two", "Three"]) await memory.remember(text);
  fs.rmSync(box.path(file));
  await memory.remember("Four");
  const changes = await memory.history({ limit: 3 });
  expect(changes.map(({ actor }) => actor)).toEqual(["library", "outside", "library"]);
  expect(changes[1].files).toMatchObject([{ kind: "deleted", path: box.path(file) }]);
});

test("a long-lived process notices a deletion after the memory folder was replaced by a copy", async () => {
  const box = sandbox(facts(1));
  const memory = await box.open();
  for (const text of ["One", "Two", "Three"]) await memory.remember(text);
  fs.renameSync(box.projectDir, box.path("replaced"));
  fs.cpSync(box.path("replaced"), box.projectDir, { recursive: true });
  fs.rmSync(box.path("memory/fact-1.md"));
  await memory.remember("Four");
  expect((await memory.history({ limit: 2 })).map(({ actor }) => actor)).toEqual(["library", "outside"]);
});

test("a bare undo skips a note that another machine has already deleted", () => {
  const [here, there] = [sandbox(), sandbox()];
  const remote = here.path("remote.git");
  here.git(["init", "-q", "--bare", remote]);
  for (const box of [here, there]) box.git(["remote", "add", "origin", "https://example.com/shop.git"]);
  const [first, second, last] = ["First", "Second", "Last"].map((text) => here.json(["remember", text]).change);
  for (const box of [here, there]) box.json(["sync", remote, "--yes"]);
  there.json(["forget", "last"]);
  for (const box of [there, here]) box.json(["sync", "--yes"]);
  expect(names(here)).toEqual(["first", "second"]);

  expect(here.run(["undo", last])).toMatchObject({ status: 2, stderr: expect.stringContaining("left to undo") });
  expect(here.json(["undo", "--dry-run"]).undone.id).toBe(second);
  expect(here.json(["undo"]).undone.id).toBe(second);
  expect(names(here)).toEqual(["first"]);
  expect(here.json(["undo"]).undone.id).toBe(first);
  expect(here.run(["undo"])).toMatchObject({ status: 2, stderr: expect.stringContaining("nothing to undo") });
});
