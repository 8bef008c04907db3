import fs from "node:fs";
import { expect, test } from "vitest";
import { parseFields } from "../../src/markdown/yaml.ts";
import { splitNote } from "../../src/notes/split.ts";
import { expectSound, facts } from "../notes/support.ts";
import { machines, syncAll } from "./support.ts";

const SEEDS = process.env.SYNC_SEEDS?.split(",").map(Number) ?? [1, 2];

const CASES = SEEDS.flatMap((seed) => ["project", "global"].map((scope) => [scope, seed]));
const INSTRUCTIONS = ["CLAUDE.md", "rules/tests.md", "rules/web/style.md", "docs/imported.md"];

// Each written text has a unique word, which may disappear only when a machine that has it removes it.
test.each(CASES)("three machines converge, lose no text and link every note (%s, seed %i)", async (scope, seed) => {
  let state = seed * 7919;
  const below = (n) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  // With an even seed the index starts just short of folding, so that each machine folds it in its own way.
  const global = scope === "global";
  const { all } = await machines(3, global ? {} : facts(seed % 2 ? 3 : 157), { global });
  const living = new Set();
  const wordsIn = (text) => text.match(/word\d+x/g) ?? [];
  const remove = (text) => wordsIn(text).map((word) => living.delete(word));
  const instructionsOf = (machine) =>
    INSTRUCTIONS.map((name) => (machine.exists(`home/.claude/${name}`) ? machine.read(`home/.claude/${name}`) : ""));

  function changeInstructions(machine, word) {
    const i = below(INSTRUCTIONS.length);
    const [file, text] = [`home/.claude/${INSTRUCTIONS[i]}`, instructionsOf(machine)[i]];
    if (text && INSTRUCTIONS[i].startsWith("rules/") && below(5) === 0) {
      remove(text);
      return fs.rmSync(machine.path(file));
    }
    const head = i === 1 ? `---\npaths:\n  - "src/${below(3)}/**"\n---\n` : "";
    const lines = splitNote(text.replaceAll("\r", "")).body.split("\n").filter(Boolean);
    remove(lines.splice(below(lines.length + 1), below(2), `- Rule ${word}`).join());
    const body = `${lines.join("\n")}\n`;
    machine.write({ [file]: below(4) ? head + body : `\uFEFF${(head + body).replaceAll("\n", "\r\n")}` });
    machine.write({ "home/.claude/rules/imports.md": "@../docs/imported.md\n" });
    living.add(word);
  }

  for (let step = 0; step < 90; step++) {
    const machine = all[below(3)];
    const names = Object.keys(machine.files()).filter((name) => !/^(MEMORY|fact-\d{2,})/.test(name));
    const name = names[below(names.length || 1)];
    const [action, word] = [name ? below(10) : 0, `word${step}x`];
    if (action >= 7) {
      await machine.sync();
      expectSound(machine.memoryDir);
      continue;
    }
    if (global && below(2)) {
      changeInstructions(machine, word);
      continue;
    }
    if (action === 6) {
      remove((await machine.memory.note(name)).body);
      await machine.memory.forget(name, { scope });
      continue;
    }
    if (action < 2) await machine.memory.remember(`New ${word}`, { scope });
    else if (action === 2) {
      const shared = `shared-${below(3)}`;
      if (names.includes(`${shared}.md`)) remove((await machine.memory.note(shared)).body);
      await machine.memory.remember(`Shared ${word}\n\nOne\nTwo`, { name: shared, scope });
    } else {
      const lines = (await machine.memory.note(name)).body.trim().split("\n");
      remove(lines.splice(below(lines.length), below(2), `Line ${word}`).join());
      await machine.memory.remember(lines.join("\n"), { name, scope });
    }
    living.add(word);
  }

  await syncAll(all);
  for (const machine of all) {
    expect(await machine.sync()).toMatchObject({ received: [], sent: [], held: [] });
    expect(machine.files()).toEqual(all[0].files());
    expect(instructionsOf(machine)).toEqual(instructionsOf(all[0]));
    expectSound(machine.memoryDir);
  }
  const notes = await Promise.all((await all[0].memory.notes({ scope })).map(({ name }) => all[0].memory.note(name)));
  const kept = new Set([...notes.map(({ body }) => body), ...instructionsOf(all[0])].flatMap(wordsIn));
  for (const text of instructionsOf(all[0])) expect(parseFields(splitNote(text).yaml).error).toBeUndefined();
  expect([...living].filter((word) => !kept.has(word))).toEqual([]);
  const index = Object.entries(all[0].files()).flatMap(([name, text]) => (name.startsWith("MEMORY") ? text : []));
  const targets = index.join("").match(/\]\([^)]+\)/g);
  expect(targets.filter((target, i) => targets.indexOf(target) !== i)).toEqual([]);
});
