import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { snapshot } from "../support/snapshot.ts";

/** Follows links as a reader of the loaded index would. It shares no code with the product. */
export function survey(dir) {
  const names = Object.keys(snapshot(dir));
  const read = (name) => (names.includes(name) ? fs.readFileSync(path.join(dir, name), "utf8") : "");
  const linksOf = (name, text) =>
    [...text.matchAll(/\]\(([^)]+\.md)\)/g)].map((link) => path.join(path.dirname(name), decodeURIComponent(link[1])));
  const loaded = (name) => read(name).trim().split("\n").slice(0, 200).join("\n").slice(0, 25_000);
  const reached = new Set(["MEMORY.md"]);
  for (const name of reached) for (const target of linksOf(name, loaded(name))) reached.add(target);
  return {
    unreached: names.filter((name) => !reached.has(name)),
    dead: names.flatMap((name) => linksOf(name, read(name))).filter((target) => !names.includes(target)),
    overLimit: names.filter((name) => name.startsWith("MEMORY") && loaded(name) !== read(name).trim()),
  };
}

export const expectSound = (dir) => expect(survey(dir)).toEqual({ unreached: [], dead: [], overLimit: [] });

/** A memory folder with `count` notes, all listed. */
export function facts(count, { type = () => "project", hook = (n) => `detail ${n}` } = {}) {
  const numbers = Array.from({ length: count }, (_, i) => i + 1);
  const note = (n) => `---\ntype: ${type(n)}\nmodified: ${new Date(1.7e12 + n * 1000).toISOString()}\n---\nFact ${n}\n`;
  return {
    ...Object.fromEntries(numbers.map((n) => [`memory/fact-${n}.md`, note(n)])),
    "memory/MEMORY.md": numbers.map((n) => `- [Fact ${n}](fact-${n}.md) — ${hook(n)}\n`).join(""),
  };
}
