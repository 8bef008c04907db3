// Windows cannot replace or delete a file that another process has open.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { expectSound } from "../notes/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

/** libuv's flag for opening a file without sharing it, as some editors and virus scanners do. */
const UNSHARED = 0x10000000;

async function holdOpen(file, ms, flags = 0) {
  const script = `require("fs").openSync(process.argv[1], ${flags}); console.log("open"); setTimeout(() => {}, ${ms})`;
  const child = spawn(process.execPath, ["-e", script, file]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  return child;
}

async function withNote() {
  const box = sandbox();
  const memory = await box.open();
  await memory.remember("Fire at dawn");
  return { box, memory };
}

test.each([0, UNSHARED])("a save waits for a reader that has the index open (flags %i)", async (flags) => {
  if (flags) needs("windows");
  const { box, memory } = await withNote();
  await holdOpen(box.path("memory/MEMORY.md"), 1000, flags);
  await memory.remember("Glaze at noon");
  expect(box.read("memory/MEMORY.md")).toMatch(/dawn.*noon/s);
  expectSound(box.memoryDir);
});

test("a note that a reader has open can be forgotten", async () => {
  const { box, memory } = await withNote();
  await holdOpen(box.path("memory/fire-at-dawn.md"), 1000);
  await memory.forget("fire-at-dawn");
  expect(await memory.notes()).toEqual([]);
});

test("if the index stays open, the save changes nothing and says why, and works once it is closed", async () => {
  needs("windows");
  const { box, memory } = await withNote();
  const before = snapshot(box.memoryDir);
  const reader = await holdOpen(box.path("memory/MEMORY.md"), 100_000);
  await expect(memory.remember("Glaze at noon")).rejects.toMatchObject({
    code: "unwritable",
    message: expect.stringContaining("MEMORY.md"),
    hint: expect.stringContaining("has it open"),
  });
  reader.kill();
  await once(reader, "exit");
  expect(snapshot(box.memoryDir)).toEqual(before);
  await memory.remember("Glaze at noon");
  expectSound(box.memoryDir);
});
