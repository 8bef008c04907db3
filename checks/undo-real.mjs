// Checks that saving notes and undoing those saves leaves each real memory folder byte for byte as it was.
// Usage: node checks/undo-real.mjs REPOS.jsonl
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openMemory } from "../dist/index.js";
import { createScratch } from "../scripts/scratch.mjs";
import { readCases } from "../test/parity/cases.mjs";

function snapshot(dir) {
  const names = fs.readdirSync(dir, { recursive: true }).sort();
  return names.map((name) => [name, name.endsWith(".md") ? fs.readFileSync(path.join(dir, name)) : null]);
}

/** Tries one save, and then enough saves to fold any index. */
async function check(files) {
  const scratch = createScratch();
  const memory = await openMemory(scratch);
  try {
    scratch.write(files);
    const before = snapshot(scratch.memoryDir);
    for (const saves of [1, 170]) {
      for (let n = 0; n < saves; n++) await memory.remember(`Invoice series ${n} is numbered per year`);
      assert.notDeepEqual(snapshot(scratch.memoryDir), before);
      for (let n = 0; n < saves; n++) await memory.undo();
      assert.deepEqual(snapshot(scratch.memoryDir), before);
    }
  } finally {
    await memory.close();
    scratch.remove();
  }
}

let folders = 0;
for (const { name, files } of readCases(process.argv[2])) {
  for (const index of Object.keys(files).filter((file) => file.endsWith("/MEMORY.md"))) {
    const dir = index.slice(0, -"MEMORY.md".length);
    const inside = Object.entries(files).filter(([file]) => file.startsWith(dir));
    await check(Object.fromEntries(inside.map(([file, text]) => [`memory/${file.slice(dir.length)}`, text]))).catch(
      (cause) => {
        throw new Error(`${name}: ${dir} was not restored`, { cause });
      },
    );
    folders++;
  }
}
assert.ok(folders > 0, "There is no memory folder in that file.");
console.log(`${folders} of ${folders} memory folders are restored byte for byte.`);
