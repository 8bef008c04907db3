// Approves every `split` item in real repositories. Checks that no line is lost and that undo restores every byte, and
// prints the savings. Usage: node checks/split-real.mjs REPOS.jsonl
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openMemory } from "../dist/index.js";
import { createScratch } from "../scripts/scratch.mjs";
import { layOut, readCases } from "../test/parity/cases.mjs";

const MAX_TOKENS = { "real/zulip/zulip-flutter": 2000 };

function snapshot(dir) {
  const names = fs.readdirSync(dir, { recursive: true }).filter((name) => !name.startsWith(`.git${path.sep}`));
  return names.sort().map((name) => {
    const [file, stats] = [path.join(dir, name), fs.lstatSync(path.join(dir, name))];
    return [name, stats.isSymbolicLink() ? fs.readlinkSync(file) : stats.isFile() && fs.readFileSync(file)];
  });
}

/** Returns the tokens at the start, and every line that loads at any time. An import equals the link that replaces it. */
async function measure(memory) {
  const { files, waiting } = await memory.context({ nested: true });
  const plain = (line) => line.replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1").replaceAll("@", "");
  const lines = [...files, ...waiting].flatMap(({ content }) => content.split("\n").map((line) => plain(line).trim()));
  return { tokens: files.reduce((sum, { tokens }) => sum + tokens, 0), lines: lines.filter(Boolean).sort() };
}

async function check(test) {
  const scratch = createScratch();
  const place = layOut(test, scratch.root);
  const memory = await openMemory({ cwd: place.cwd, env: place.env });
  try {
    const [bytes, before] = [snapshot(place.cwd), await measure(memory)];
    const items = (await memory.review()).filter(({ kind }) => kind === "split");
    await memory.decide(items.map(({ id }) => ({ id, action: "approve" })));
    const after = await measure(memory);
    assert.deepEqual(after.lines, before.lines, `${test.name}: a line was lost or added.`);
    const promised = items.reduce((sum, { tokensSaved }) => sum + tokensSaved, 0);
    assert.ok(Math.abs(before.tokens - after.tokens - promised) <= items.length, `${test.name}: the saving is wrong.`);
    assert.ok(after.tokens < (MAX_TOKENS[test.name] ?? Infinity), `${test.name} starts with ${after.tokens} tokens.`);
    if (items.length > 0) await memory.undo();
    assert.deepEqual(snapshot(place.cwd), bytes, `${test.name}: undo did not restore every byte.`);
    return { items: items.length, before: before.tokens, after: after.tokens, saved: before.tokens - after.tokens };
  } finally {
    await memory.close();
    scratch.remove();
  }
}

const results = {};
for (const test of readCases(process.argv[2])) results[test.name] = await check(test);
for (const name of Object.keys(MAX_TOKENS)) assert.ok(name in results, `${name} is not in that file.`);
console.table(results);
console.log("No line was lost, and undo restored every byte.");
