// Every form of index entry means the same to doctor, forget, erase, move and fold.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parseLinkedLines } from "../../src/markdown/links.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { facts } from "./support.ts";

const FORMS = {
  inline: (name, words) => `- [${words}](${name}.md "title")\n`,
  reference: (name, words) => `- [${words}][${name}]\n[${name}]: ${name}.md\n`,
  "collapsed reference": (name, words) => `- [${words}][]\n[${words.toUpperCase()}]: <./${name}.md> "title"\n`,
  "shortcut reference": (name, words) => `- [${words}] — more\n[${words}]: ${name}.md#top\n`,
  wiki: (name, words) => `- [[${name}|${words}]]\n`,
  "wiki link in a table": (name, words) => `| [[${name}\\|${words}]] | more |\n`,
  "link in a later cell": (name, words) => `| ${words} | [note](${name}.md) |\n`,
  "bare name": (name, words) => `- ${name}.md — ${words}\n`,
  "bare name as code": (name, words) => `1. **\`${name}.md\`**: ${words}\n   on two lines\n`,
  "bare name after a label": (name, words) => `* ${words}: ${name}.md\n`,
  "bare name in a table": (name, words) => `| ${name}.md | ${words} |\n`,
};
const NOTES = { "memory/pay.md": "Figures\n", "memory/rota.md": "Names\n", "other/x": "" };
const leaks = (box, words) =>
  Object.entries(snapshot(box.home)).flatMap(([file, bytes]) => (words.test(bytes) ? file : []));

describe.each(Object.entries(FORMS))("an entry written as: %s", (_, entry) => {
  const [pay, rota] = [entry("pay", "Salary is 120k"), entry("rota", "Who is on call")];

  test.each(["\n", "\r\n"])("is sound, is forgotten whole, and is erased without trace (%j)", async (eol) => {
    const saved = (text) => (eol === "\n" ? text : `\uFEFF${text.replaceAll("\n", eol)}`);
    const box = sandbox({ ...NOTES, "memory/MEMORY.md": saved(rota) });
    const memory = await box.open();
    await memory.tend();
    // The history gets the entry and its definition in separate changes.
    for (const line of pay.split(/(?<=\n)/)) {
      fs.appendFileSync(box.path("memory/MEMORY.md"), line.replace("\n", eol));
      await memory.tend();
    }
    expect(await memory.doctor()).toEqual([]);
    await memory.forget("pay");
    expect(box.read("memory/MEMORY.md")).toBe(saved(rota));
    await memory.undo();
    expect((await memory.erase("pay")).mentions).toEqual([]);
    expect(box.read("memory/MEMORY.md")).toBe(saved(rota));
    expect(leaks(box, /120k/i)).toEqual([]);
  });

  test("moves with its note, to a new name too", async () => {
    const box = sandbox({ ...NOTES, "memory/MEMORY.md": pay + rota });
    const [memory, other] = [await box.open(), await box.open({ cwd: "other" })];
    await other.remember("Theirs", { name: "pay" });
    await memory.move("pay", box.path("other"));
    expect(box.read("memory/MEMORY.md")).toBe(rota);
    expect((await other.openText("MEMORY")).text).toContain("Salary is 120k");
    expect(await other.doctor()).toEqual([]);
  });

  test("is folded to a page", async () => {
    const lines = Array.from({ length: 210 }, (_, i) => entry(`fact-${i + 1}`, `Topic ${i + 1}`));
    const box = sandbox({
      ...facts(210),
      "memory/MEMORY.md": `- README.md: keep it short\n- [[bin]] lists programs\n${lines.join("")}`,
    });
    const memory = await box.open();
    expect((await memory.tend()).folding).toMatchObject({ cutLines: 0 });
    expect(box.read("memory/MEMORY.md")).toContain("- README.md: keep it short\n- [[bin]] lists programs\n");
    expect(box.read("memory/MEMORY-page-1.md")).toMatch(/Topic 1\b/);
    expect(await memory.doctor()).toEqual([]);
  });

  test("keeps a person's words when the description changes", async () => {
    const box = sandbox({ ...NOTES, "memory/MEMORY.md": pay + rota });
    await (await box.open()).remember("New figures", { name: "pay", description: "Pay bands" });
    expect(box.read("memory/MEMORY.md")).toBe(pay + rota);
  });
});

test("erasing removes a note's text from shared lines, and names the lines that are left to check", () => {
  const index = [
    "- [Salary](pay.md) — 120k, and see [rota](rota.md)",
    "- Bonus of 99k (pay.md)",
    "Ask about [the 120k](pay.md) on Mondays.",
    "<!-- pay.md is private -->",
    "```\npay.md  # 120k\n```\n",
  ];
  const box = sandbox({ ...NOTES, "memory/MEMORY.md": index.join("\n") });
  const { stdout } = box.run(["forget", "pay", "--forever", "--yes"]);
  expect(stdout).toMatch(/MEMORY\.md:1\n.*MEMORY\.md:2\nNo other copy/);
  expect(box.read("memory/MEMORY.md")).toMatch(/^Ask about \[erased\] on Mondays\.\n.*\(rota\.md\)/s);
  expect(leaks(box, /120k|99k/)).toEqual([]);
});

test.each([
  "- Guard with [[ -n $CI ]] in scripts",
  "- [[ -f x ]] — a shell test",
  "- [[tool.mypy.overrides]] — one for each package",
  "Cargo has [[bin]] tables, and [[:alpha:]] is a class.",
  "- [[bench]] tables need a name",
  "- grid[[1, 2]] and rows[i][j] are code",
  "- Keep notes.md out of git",
  "- setup.md: read first\n- setup.md: keep current",
  "[^1]: gone.md",
])("doctor finds nothing in, and changes nothing of: %s", async (line) => {
  const box = sandbox({ "memory/MEMORY.md": `${line}\n`, "repo/setup.md": "" });
  const memory = await box.open();
  expect([await memory.doctor(), await memory.repair()]).toEqual([[], []]);
});

test("a repair removes only what its findings quote", () => {
  const kept = "- [[later]] — to be written\n<!-- carryover-ignore dead-link -->\n- [Mine](gone.md) — leave this\n\n";
  const removed = ["- [Gone](gone.md) — first line\n  second line", "- [Old][o]", "[o]: old.md"];
  const box = sandbox({ "memory/MEMORY.md": `${kept}${removed.join("\n")}\n` });
  const { stdout } = box.run(["doctor", "--fix", "--dry-run"]);
  for (const text of removed) expect(stdout).toContain(text);
  const report = box.run(["doctor", "--fix", "--yes"]).stdout;
  for (const text of removed) expect(report).toContain(text);
  expect(box.read("memory/MEMORY.md")).toBe(kept);
});

test("a corrected link keeps its alias, section and title", async () => {
  const index = (name) =>
    `| [[${name}#pager\\|On call]] | read |\n- [Rota](${name}.md#rota "Who")\n- [Both][a]\n\n[a]: ${name}.md\n`;
  const box = sandbox({ "memory/MEMORY.md": index("On_Call"), "memory/on-call.md": "Names\n" });
  await (await box.open()).repair();
  expect(box.read("memory/MEMORY.md")).toBe(index("on-call"));
});

test.each([
  [["a", "b", "c"], "\n"],
  [["c", "b", "a"], "\n"],
  [["b", "a", "c"], ""],
])("promotions of %j that are undone oldest first put each entry under its own heading", async (names, gap) => {
  const sections = [
    `## Build\n${gap}- [A](a.md)\n- [B](b.md)\n`,
    `## Test\n${gap}- [C](c.md)\n`,
    "## Other\n- [D](d.md)\n",
  ];
  const notes = Object.fromEntries([..."abcd"].map((name) => [`memory/${name}.md`, `Rule ${name}\n`]));
  const box = sandbox({ ...notes, "memory/MEMORY.md": sections.join("\n"), "repo/CLAUDE.md": "- First\n" });
  const memory = await box.open();
  const changes = [];
  for (const name of names) changes.push((await memory.promote(name, { to: "project" })).change);
  for (const change of changes) await memory.undo(change);
  const entriesIn = (text) => text.split("## ").map((section) => section.split("\n").filter(Boolean).sort());
  expect(entriesIn(box.read("memory/MEMORY.md"))).toEqual(entriesIn(sections.join("\n")));
});

test("an index that is not UTF-8 keeps its bytes, and the note is saved with a warning", async () => {
  const index = Buffer.from("- [Caf\xe9](pay.md)\n", "latin1");
  const box = sandbox({ ...NOTES, "memory/MEMORY.md": index });
  const saved = await (await box.open()).remember("Ship on Mondays");
  expect(saved.warning).toMatch(/MEMORY\.md is not valid UTF-8/);
  expect(box.read(saved.path)).toContain("Ship on Mondays");
  expect(fs.readFileSync(box.path("memory/MEMORY.md"))).toEqual(index);
});

test.each(["[", "[[", "[a]", "[a](", "a.md ", "`", "[a][", "| ", "_"])(
  "a long line of %j is read in linear time",
  (piece) => {
    const start = performance.now();
    parseLinkedLines(`[a]: a.md\n- ${piece.repeat(100_000 / piece.length)}]`, { bareNames: true });
    expect(performance.now() - start).toBeLessThan(3000);
  },
);

test.each([
  ["- [Pay](pay.md) — the\nsalary is 120k\n", 1],
  ["### pay.md\n\nSalary is 120k\n\n### Others\n", 2],
  ["- Salary is 120k: @pay.md\n", 1],
  ["- [Salary is 120k](Pay.md)\n", 1],
])("erasing lists the line that it leaves of %j", (entry, line) => {
  const box = sandbox();
  box.write({ ...NOTES, "memory/MEMORY.md": `${entry}- [Rota](rota.md)\nAsk first\n` });
  const { mentions } = box.json(["forget", "pay", "--forever", "--yes"]);
  expect(mentions).toEqual([{ path: box.path("memory/MEMORY.md"), line }]);
  expect(box.read("memory/MEMORY.md").split("\n")[line - 1]).toContain("120k");
});
