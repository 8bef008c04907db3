import { expect, test } from "vitest";
import { expectSound, facts } from "../notes/support.ts";
import { machines, syncAll } from "./support.ts";

const SEEDS = process.env.SYNC_SEEDS?.split(",").map(Number) ?? [1, 2];

// Each written text has a unique word, which may disappear only when a machine that has it removes it.
test.each(SEEDS)("three machines converge, lose no text and keep every note linked (seed %i)", async (seed) => {
  let state = seed * 7919;
  const below = (n) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  // With an even seed the index starts just short of folding, so that each machine folds it in its own way.
  const { all } = await machines(3, facts(seed % 2 ? 3 : 157));
  const living = new Set();
  const wordsIn = (text) => text.match(/word\d+x/g) ?? [];
  const remove = (text) => wordsIn(text).map((word) => living.delete(word));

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
    if (action === 6) {
      remove((await machine.memory.note(name)).body);
      await machine.memory.forget(name);
      continue;
    }
    if (action < 2) await machine.memory.remember(`New ${word}`);
    else if (action === 2) {
      const shared = `shared-${below(3)}`;
      if (names.includes(`${shared}.md`)) remove((await machine.memory.note(shared)).body);
      await machine.memory.remember(`Shared ${word}\n\nOne\nTwo`, { name: shared });
    } else {
      const lines = (await machine.memory.note(name)).body.trim().split("\n");
      remove(lines.splice(below(lines.length), below(2), `Line ${word}`).join());
      await machine.memory.remember(lines.join("\n"), { name });
    }
    living.add(word);
  }

  await syncAll(all);
  for (const machine of all) {
    expect(await machine.sync()).toMatchObject({ received: [], sent: [], held: [] });
    expect(machine.files()).toEqual(all[0].files());
    expectSound(machine.memoryDir);
  }
  const notes = await Promise.all((await all[0].memory.notes()).map(({ name }) => all[0].memory.note(name)));
  const kept = new Set(notes.flatMap(({ body }) => wordsIn(body)));
  expect([...living].filter((word) => !kept.has(word))).toEqual([]);
  const index = Object.entries(all[0].files()).flatMap(([name, text]) => (name.startsWith("MEMORY") ? text : []));
  const targets = index.join("").match(/\]\([^)]+\)/g);
  expect(targets.filter((target, i) => targets.indexOf(target) !== i)).toEqual([]);
});
