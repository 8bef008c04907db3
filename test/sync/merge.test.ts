import fs from "node:fs";
import { expect, test } from "vitest";
import { mergeNote } from "../../src/sync/merge/note.ts";
import { expectSound, facts } from "../notes/support.ts";
import { machines, syncAll } from "./support.ts";

const stamped = (day, body) => `---\nmodified: 2026-01-0${day}T00:00:00Z\n---\n${body}`;

test.each([
  ["neighbouring lines", "a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"],
  ["both add at the end", "a", "a\nb", "a\nc", "a\nc\nb\n"],
  ["one deletes a line", "a\nb\nc\n", "b\nc\n", "a\nb\nC\n", "b\nC\n"],
  ["CRLF and a byte-order mark", "a\nb\n", "\uFEFFA\r\nb\r\n", "a\nB\n", "\uFEFFA\r\nB\r\n"],
  ["only the stamps differ", undefined, stamped(3, "a\n"), stamped(2, "a\n"), stamped(3, "a\n")],
  ["stamps and lines", stamped(1, "a\nb\n"), stamped(2, "A\nb\n"), stamped(3, "a\nB\n"), stamped(3, "A\nB\n")],
  ["the same line", "a\n", "b\n", "c\n", undefined],
  ["two new notes", undefined, "b\n", "c\n", undefined],
  ["the same field", "---\no: a\n---\nx\n", "---\no: b\n---\nx\n", "---\no: c\n---\nx\n", undefined],
])("merging a note: %s", async (_, base, ours, theirs, merged) => {
  expect(await mergeNote(base, ours, theirs)).toBe(merged);
});

test("a conflict keeps both texts, listed and without markers", async () => {
  const { all } = await machines(2, facts(2));
  const [a, b] = all;
  a.edit("fact-1.md", "Fact 1", "Blue");
  b.edit("fact-1.md", "Fact 1", "Green");
  await a.sync();
  const [{ name, copy }] = (await b.sync()).conflicts;
  await a.sync();
  expect([(await a.memory.note(name)).body.trim(), (await a.memory.note(copy)).body.trim()]).toEqual(["Blue", "Green"]);
  expect(a.files()).toEqual(b.files());
  expectSound(a.memoryDir);
});

test("a deletion is synced, but an edit wins over it and keeps its index entry", async () => {
  const { all } = await machines(2, facts(3));
  await all[0].memory.forget(["fact-1", "fact-2"]);
  all[1].edit("fact-2.md", "Fact 2", "Edited");
  await syncAll(all);
  expect(Object.keys(all[0].files())).toEqual(["MEMORY.md", "fact-2.md", "fact-3.md"]);
  expect(all[0].read("memory/MEMORY.md")).toContain("- [Fact 2](fact-2.md) — detail 2\n");
  expectSound(all[0].memoryDir);
});

test("the index keeps its sections, its line endings and both versions of its prose", async () => {
  const index = "# Kiln\r\n\r\nIntro\r\n\r\n## User\r\n- [One](fact-1.md)\r\n\r\n## Project\r\n- [Two](fact-2.md)\r\n";
  const { all } = await machines(2, { ...facts(2), "memory/MEMORY.md": index });
  const [a, b] = all;
  await a.memory.remember("I am a potter");
  await b.memory.remember("I am left-handed");
  a.edit("MEMORY.md", "Intro", "First");
  b.edit("MEMORY.md", "Intro", "Second");
  await a.sync();
  expect((await b.sync()).conflicts).toEqual([{ name: "MEMORY.md", copy: "MEMORY.md" }]);
  expect(b.read("memory/MEMORY.md")).toMatch(
    /First\r\nSecond\r\n\r\n## User\r\n.*One.*\r\n.*potter\r\n.*handed\r\n\r\n## Project/,
  );
});

test("two full indexes merge within the limits", async () => {
  const { all } = await machines(2, facts(150));
  const others = JSON.parse(JSON.stringify(facts(150)).replaceAll("fact-", "other-"));
  const b = all[1];
  await b.memory.stopSync();
  fs.rmSync(b.memoryDir, { recursive: true });
  b.write(others);
  await b.sync({ remote: (await all[0].memory.syncRemotes())[0].address, name: "kiln" });
  await all[0].sync();
  expect(await all[0].memory.notes()).toHaveLength(300);
  expectSound(all[0].memoryDir);
});

test("names that differ only in case never end up in one folder", async () => {
  const { all } = await machines(2, facts(1));
  all[0].write({ "memory/Glaze.md": "Upper\n" });
  all[1].write({ "memory/glaze.md": "Lower\n" });
  await syncAll(all);
  const glazes = Object.entries(all[0].files()).filter(([name]) => /^glaze/i.test(name));
  expect(glazes).toEqual([
    ["Glaze.md", "Upper\n"],
    [expect.stringMatching(/^glaze-conflict-/), "Lower\n"],
  ]);
  expect(all[1].files()).toEqual(all[0].files());
});

test("received changes are in the history, and can be undone", async () => {
  const { all } = await machines(2, facts(2));
  const [a, b] = all;
  const before = b.files();
  await a.memory.remember("Use the blue queue");
  await a.memory.forget("fact-1");
  await a.sync();
  expect((await b.sync({ dryRun: true })).received).toHaveLength(3);
  expect(b.files()).toEqual(before);
  const { received, changes } = await b.sync();
  expect(received).toContainEqual({ name: "fact-1", kind: "deleted" });
  expect((await b.memory.history())[0]).toMatchObject({ id: changes[0], action: "sync" });
  await b.memory.undo(changes[0]);
  expect(b.files()).toEqual(before);
});

test.each([
  ["left open", "```sh\nls\n", "Fire slowly\n- [Glaze](glaze.md)\n"],
  ["closed", "```sh\nls\n```\n", "Fire slowly\n```\ncone 6\n```\n- [Glaze](glaze.md)\n"],
])("an addition to the index stays out of a code block that the other machine %s", async (_, theirs, ours) => {
  const index = "- [Kiln](kiln.md)\n";
  const [a, b] = (await machines(2, { "memory/kiln.md": "Cone 6\n", "memory/MEMORY.md": index })).all;
  a.write({ "memory/MEMORY.md": index + theirs });
  b.write({ "memory/MEMORY.md": index + ours, "memory/glaze.md": "Celadon\n" });
  await a.sync();
  await b.sync();
  expect(b.read("memory/MEMORY.md")).toBe(`${index}\`\`\`sh\nls\n\`\`\`\n${ours}`);
});
