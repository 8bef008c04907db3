import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findUnreachableNotes } from "../../src/notes/index/unreachable.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { expectSound, facts, survey } from "./support.ts";

const indexLines = (box) => box.read("memory/MEMORY.md").trim().split("\n");

test.each([
  ["lines", facts(200)],
  ["characters", facts(90, { hook: (n) => `${n} ${"long ".repeat(50)}end` })],
  ["far too many lines", facts(1500)],
])("an index full of %s is folded word for word, the user is told, and undo restores it", (_, files) => {
  const box = sandbox(files);
  const before = snapshot(box.memoryDir);
  expect(box.run(["remember", "Invoices are numbered per year"]).stdout).toMatch(/older entries moved to/);
  expectSound(box.memoryDir);
  expect(indexLines(box).length).toBeLessThanOrEqual(140);
  expect(box.read("memory/MEMORY.md").trim().length).toBeLessThanOrEqual(17_500);
  expect(indexLines(box).at(-1)).toContain("Invoices");
  expect(indexLines(box).filter((line) => line.includes("MEMORY-page")).length).toBeLessThan(7);
  const pages = fs.readdirSync(box.memoryDir).filter((name) => name.startsWith("MEMORY"));
  const entries = pages
    .flatMap((name) => box.read(`memory/${name}`).split("\n"))
    .filter((line) => line.includes("[Fact"));
  expect(entries.sort()).toEqual(files["memory/MEMORY.md"].trim().split("\n").sort());
  expect(box.json(["notes"])).toHaveLength(Object.keys(files).length);
  expect(box.json(["search", "invoices"])[0].name).toBe("invoices-are-numbered-per-year");
  expect(box.json(["search", "fact 1"])[0].name).toBe("fact-1");
  box.json(["undo"]);
  expect(snapshot(box.memoryDir)).toEqual(before);
});

test.each([
  ["blank lines between entries", (links) => links.map((link) => `- ${link}\n`).join("\n")],
  ["a table", (links) => `| Note |\n| --- |\n${links.map((link) => `| ${link} |\n`).join("")}`],
  ["a quoted list", (links) => links.map((link) => `> - ${link}\n`).join("")],
  ["CR line ends", (links) => links.map((link) => `- ${link} ${"long ".repeat(25)}\r`).join("")],
  [
    "headings, CRLF and a BOM",
    (links) => `\uFEFF${links.map((link, i) => `${i % 30 ? "" : "## Part\r\nProse\r\n"}1. ${link}\r\n`).join("")}`,
  ],
])("a full index with %s is folded to 70%%, and no further", async (_, shape) => {
  const index = shape(Array.from({ length: 220 }, (_, i) => `[Fact](fact-${i + 1}.md)`));
  const box = sandbox({ ...facts(220), "memory/MEMORY.md": index });
  const memory = await box.open();
  expect((await memory.remember("New")).folding.cutLines).toBe(0);
  expectSound(box.memoryDir);
  const text = box.read("memory/MEMORY.md");
  expect(Math.max(text.split("\n").length / 200, text.length / 25_000)).toBeCloseTo(0.7, 1);
  expect(text.match(/fact-/g).length).toBeGreaterThan(60);
  await memory.undo();
  expect(box.read("memory/MEMORY.md")).toBe(index);
});

test("an entry that no page could hold stays, and its notes get entries of their own", async () => {
  const links = Array.from({ length: 100 }, (_, i) => `[${"long ".repeat(60)}](fact-${i + 1}.md)`);
  const box = sandbox({ ...facts(100), "memory/MEMORY.md": `- ${links.join(", ")}\n` });
  expect((await (await box.open()).remember("New")).folding.cutLines).toBe(1);
  expect(survey(box.memoryDir)).toEqual({ unreached: [], dead: [], overLimit: ["MEMORY.md"] });
});

test("old project notes go first, and nothing moves below 80%", async () => {
  const box = sandbox(facts(158, { type: (n) => (n <= 100 ? "feedback" : "project") }));
  const memory = await box.open();
  expect((await memory.remember("Line 159")).folding).toBeUndefined();
  const { folding } = await memory.remember("Line 160");
  const moved = [...box.read(folding.pages[0]).matchAll(/fact-(\d+)/g)].map((match) => Number(match[1]));
  expect(moved).toEqual(Array.from({ length: 21 }, (_, i) => 101 + i));
});

test("where prose alone overflows, it stays, the notes stay reachable, and the user is told", () => {
  const prose = Array.from({ length: 230 }, (_, i) => (i === 196 ? "See [the glaze](glaze.md) too." : `Prose ${i}`));
  const box = sandbox({ "memory/MEMORY.md": `# Title\n\n${prose.join("\n")}\n`, "memory/glaze.md": "x" });
  for (const text of ["First", "Second", "Third"])
    expect(box.run(["remember", text]).stdout).toContain("will not load");
  expect(box.read("memory/MEMORY.md")).toContain(prose.join("\n"));
  expect(survey(box.memoryDir)).toMatchObject({ unreached: [], dead: [] });
});

test("an entry is not put inside a fence that is never closed", async () => {
  const box = sandbox({ "memory/MEMORY.md": "# Title\n\n```sh\nmake\n" });
  await (await box.open()).remember("A");
  expect(box.read("memory/MEMORY.md")).toBe("# Title\n\n- [A](a.md) — A\n\n```sh\nmake\n");
});

test("maintenance records what an agent wrote and folds the index that it filled", async () => {
  const box = sandbox(facts(3));
  const memory = await box.open();
  await memory.tend();
  box.write(facts(210));
  expect(await memory.tend()).toMatchObject({ recorded: 208, folding: { cutLines: 0 } });
  expectSound(box.memoryDir);
  expect(await memory.tend()).toMatchObject({ recorded: 0, change: undefined });
});

test("following links finds unreachable notes, and skips code and comments", async () => {
  const texts = {
    "/m/MEMORY.md":
      "- [A](./a.md#top)\n- [Gone](gone.md) `[x](code.md)`\n<!--\n- [C](c.md)\n-->\n[web](https://x.example/y.md)",
    "/m/a.md": "See [[b]] and [[later]].",
    "/m/b.md": "",
    "/m/c.md": "",
  };
  expect(await findUnreachableNotes("/m", new Map(Object.entries(texts)))).toEqual(["/m/c.md"]);
});

test("no operation adds a dead link or makes a note unreachable", async () => {
  const operations = {
    save: (memory, { n }) => memory.remember(`Note ${n} ${"word ".repeat(n % 40)}`),
    link: (memory, { n, note }) => memory.remember(`Link ${n} to [it](${note.name}.md)`),
    update: (memory, { n, note }) => memory.remember(`Text ${n}`, { name: note.name, description: `Now ${n}` }),
    forget: (memory, { note }) => memory.forget(note.name),
    erase: (memory, { note }) => memory.erase(note.name),
    promote: (memory, { note }) => memory.promote(note.name, { to: "user" }),
    move: (memory, { note }) => memory.move(note.name, "../other"),
    rename: (memory, { n, note }) =>
      memory.memoryTool({
        command: "rename",
        old_path: `/memories/${note.name}.md`,
        new_path: `/memories/${note.name}-${n}.md`,
      }),
    undo: (memory) => memory.undo(),
    async undoAny(memory, { n }) {
      const changes = await memory.history();
      return memory.undo(changes[n % changes.length]?.id);
    },
  };
  const step = fc.tuple(fc.constantFrom("save", "undoAny", "undoAny", ...Object.keys(operations)), fc.nat(999));
  const property = fc.asyncProperty(
    fc.integer({ min: 5, max: 45 }),
    fc.array(step, { minLength: 50, maxLength: 60 }),
    async (size, steps) => {
      // Long entries, so that a few notes fill the index.
      const box = sandbox({ ...facts(size, { hook: () => "long ".repeat(600) }), "other/x": "" }, { git: false });
      const memory = await box.open();
      await memory.tend();
      // With that fold out of the history, no undo can bring back the overflow that the folder came with.
      fs.rmSync(box.path("home/.carryover/history.db"));
      for (const [name, n] of steps) {
        const notes = (await memory.notes()).sort((a, b) => a.name.localeCompare(b.name));
        await operations[name](memory, { n, note: notes[n % notes.length] ?? { name: "none" } }).catch((error) => {
          if (!["conflict", "not-found"].includes(error.code)) throw error;
        });
        expectSound(box.memoryDir);
        expectSound(box.workspace({ cwd: "other" }).autoMemory.dir);
      }
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 8, endOnFailure: true });
});
