// Each limit is the number of cases that the ranker gets wrong today. Lower it when the ranker improves. Raise it only
// if the larger benchmarks in checks/ show that a change is better overall.
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { NOTES, PROMPTS, QUERIES, SESSIONS } from "./relevance-set.ts";

const PASTED_LOG = Object.entries({ loader: "resolved", parser: "tokenised", linker: "emitted", watcher: "polled" })
  .flatMap(([tool, verb]) => Array.from({ length: 15 }, (_, i) => `[${tool}] ${verb} chunk_${tool}${i} in ${i + 41}ms`))
  .join("\n");

function withNotes(names = Object.keys(NOTES)) {
  const text = ([description, body]) => `---\ndescription: ${JSON.stringify(description)}\n---\n${body}\n`;
  return sandbox(Object.fromEntries(names.map((name) => [`memory/${name}.md`, text(NOTES[name])])));
}

/** Lists the prompts that missed their notes, and those that got a note that does not help. */
async function scoreRecall(memory, prompts) {
  const [missed, noisy] = [[], []];
  for (const [prompt, ...helpful] of prompts) {
    const recalled = (await memory.recall(prompt)).map(({ name }) => name);
    const label = prompt.replace(PASTED_LOG, "[log]");
    if (helpful.length > 0 && !recalled.some((name) => helpful.includes(name))) missed.push(label);
    if (recalled.some((name) => !helpful.includes(name))) noisy.push(label);
  }
  return { missed, noisy };
}

function expectAtMost(failures, limit) {
  expect(failures.length, `These failed:\n${failures.join("\n")}\n`).toBeLessThanOrEqual(limit);
}

test("search puts the right note or session first", async () => {
  const box = withNotes();
  const sessionNames = new Map(Object.entries(SESSIONS).map(([name, turns]) => [addSession(box, turns).id, name]));
  const memory = await box.open();
  const wrong = [];
  for (const [query, answer] of QUERIES) {
    const [first] = await memory.search(query);
    if ((first?.name ?? sessionNames.get(first?.sessionId)) !== answer) wrong.push(query);
  }
  expectAtMost(wrong, 6);
});

test("recall finds helpful notes and leaves out the others", async () => {
  const { missed, noisy } = await scoreRecall(await withNotes().open(), PROMPTS);
  expectAtMost(missed, 9);
  expectAtMost(noisy, 0);
});

test("recall works with only two notes", async () => {
  const kept = ["seat-holds", "staging-database"];
  const prompts = PROMPTS.map(([prompt, ...helpful]) => [prompt, ...helpful.filter((name) => kept.includes(name))]);
  const { missed, noisy } = await scoreRecall(await withNotes(kept).open(), prompts);
  expectAtMost(missed, 0);
  expectAtMost(noisy, 0);
});

test("recall finds the request before or after a pasted log", async () => {
  const prompts = PROMPTS.map(([prompt, ...helpful], i) => [
    i % 2 ? `${prompt}\n${PASTED_LOG}` : `${PASTED_LOG}\n${prompt}`,
    ...helpful,
  ]);
  const { missed, noisy } = await scoreRecall(await withNotes().open(), prompts);
  expectAtMost(missed, 16);
  expectAtMost(noisy, 0);
});
