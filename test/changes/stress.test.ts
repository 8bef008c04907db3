import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { expectSound } from "../notes/support.ts";
import { sandbox } from "../support/sandbox.ts";

const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

/** A process that saves `count` notes, and prints each one's name once it is saved. */
function writer(box, id, count) {
  const script = `
    import fs from "node:fs";
    const memory = await (await import("${LIBRARY}")).openMemory();
    for (let n = 0; n < ${count}; n++) fs.writeSync(1, (await memory.remember("Writer ${id} note " + n)).name + "\\n");`;
  return spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: box.cwd, env: box.env });
}

test("8 processes that each save 100 notes end with 800, all reachable", async () => {
  const box = sandbox();
  const errors = await Promise.all(Array.from({ length: 8 }, (_, id) => text(writer(box, id, 100).stderr)));
  expect(errors.join("")).toBe("");
  expect(box.json(["notes"])).toHaveLength(800);
  expectSound(box.memoryDir);
});

test("after 200 kills in mid-save, no acknowledged note is missing and no file is torn", async () => {
  const box = sandbox();
  const acknowledged = [];
  async function killWriters(lane) {
    for (let id = lane; id < 200; id += 2) {
      const child = writer(box, id, Infinity);
      let names = "";
      child.stdout.on("data", (chunk) => {
        if (!names) setTimeout(() => child.kill("SIGKILL"), (id * 7) % 11);
        names += chunk;
      });
      expect((await once(child, "close"))[1]).toBe("SIGKILL");
      acknowledged.push(...names.trim().split("\n"));
    }
  }
  await Promise.all([0, 1].map(killWriters));
  box.json(["remember", "Writer 200 note 0"]);
  const notes = box.json(["notes"]);
  expect(notes.map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged));
  for (const { path, description } of notes) expect(box.read(path).endsWith(`\n---\n\n${description}\n`)).toBe(true);
  expect(box.json(["history"])).toHaveLength(notes.length);
  expectSound(box.memoryDir);
});
