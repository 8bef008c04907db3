import fs from "node:fs";
import { expect, test } from "vitest";
import { logHookRun } from "../../src/hosts/hook-log.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession } from "../support/transcripts.ts";
import { codesIn, findingsIn, memoryOf, note } from "./support.ts";

const facts = (n) => memoryOf(Object.fromEntries(Array.from({ length: n }, (_, i) => [`fact-${i}`, `Detail ${i}`])));
const codesOf = async (memory) => (await memory.doctor()).map(({ code }) => code);

test.each(["\n", "\r\n"])(
  "an index and its files that disagree are two findings, and a repair keeps the rest (%j)",
  (eol) => {
    const kept = ["## Studio", "* [Glazes](./glazes.md)  -- as  written", ""].join(eol);
    const box = sandbox({
      "memory/MEMORY.md": `${kept}- [Clay](clay.md)${eol}`,
      "memory/glazes.md": "Celadon needs reduction.",
      "memory/firing.md": "Fire to cone six.",
    });
    const before = snapshot(box.root);
    expect(JSON.parse(box.run(["doctor", "--json"]).stdout)).toMatchObject([
      { code: "dead-link", path: box.path("memory/MEMORY.md"), line: 3, message: expect.stringContaining("clay.md") },
      { code: "unlisted-note", path: box.path("memory/firing.md") },
    ]);
    expect(box.run(["doctor", "--fix"]).status).toBe(2);
    expect(box.run(["doctor", "--fix", "--dry-run"]).stdout).toContain("clay.md");
    expect(snapshot(box.root)).toEqual(before);

    const notes = snapshot(box.memoryDir);
    expect(box.json(["doctor", "--fix", "--yes"])).toEqual([]);
    expect(box.read("memory/MEMORY.md")).toBe(`${kept}- [Fire to cone](firing.md) — Fire to cone six.${eol}`);
    expect(box.run(["undo"]).status).toBe(0);
    expect(snapshot(box.memoryDir)).toEqual(notes);
  },
);

test("a link that only misspells its note is corrected, with its words kept", async () => {
  const box = sandbox({
    "memory/MEMORY.md": "- [Rules](memory/Glaze_Rules.md) — mine\n",
    "memory/glaze-rules.md": "Sieve twice.",
  });
  await (await box.open()).repair();
  expect(box.read("memory/MEMORY.md")).toBe("- [Rules](glaze-rules.md) — mine\n");
});

test.each([
  { "memory/a.md": "With no index, Claude Code makes one." },
  { ...memoryOf({ a: "See [b](b.md), [[not-yet-written]] and [style](docs/style.md)." }), "memory/b.md": "Reached." },
  {
    "memory/MEMORY.md": "Details are in `a.md`.\n\n```\n- [x](x.md)\n```\n- [Web](https://example.com/x.md)",
    "memory/a.md": "A.",
  },
  {
    "memory/MEMORY.md": "- [A](my%20notes/a.md#top)\n",
    "memory/my notes/a.md": "A.",
    "memory/logs/2025/day.md": "Log.",
  },
  { "memory/MEMORY.md": "- [Gone](gone.md)", "home/.claude/settings.json": { autoMemoryEnabled: false } },
  facts(159),
])("a healthy memory folder has no finding, case %#", async (files) => expect(await findingsIn(files)).toEqual([]));

test.each([
  [160, "index-nearly-full"],
  [200, "index-nearly-full"],
  [230, "index-overflow"],
])("an index of %i lines is %s, and is folded", async (lines, code) => {
  const memory = await sandbox(facts(lines)).open();
  expect(await codesOf(memory)).toEqual([code]);
  await memory.repair();
  expect(await memory.doctor()).toEqual([]);
  expect(await memory.notes()).toHaveLength(lines);
});

test("an index that overflows with prose is left for the user", async () => {
  const [finding, ...rest] = await findingsIn({ "memory/MEMORY.md": `Short.\n${"word ".repeat(6000)}\n` });
  expect([finding.code, finding.line, finding.repairable, rest]).toEqual(["index-overflow", 2, undefined, []]);
});

test.each([
  "---\nname: Release Steps\nowner: [ops\n---\nShip.",
  "---\ndescription: Rule: ship late\n---\nShip.",
  "---\nname: release\nShip.",
  note("Ship.", { type: "decision" }),
])("a note with bad front matter is reported, case %#", async (text) => {
  expect(await findingsIn(memoryOf({ release: text }))).toMatchObject([
    { code: "bad-front-matter", severity: "warning", path: expect.stringMatching(/release\.md$/) },
  ]);
});

test("hand-written front matter is accepted", async () => {
  const text =
    "---\nname: Release Steps\ndescription: Ship after ticket #58 closes\n# ask ops first\nbuild: 007\ntype: Project\n---\nShip.";
  expect(await codesIn(memoryOf({ release: text }))).toEqual([]);
});

test.each([
  ["倉庫", "経理", 1],
  ["my_app", "my-app", 1],
  ["kiln", "oven", 0],
])("the projects %s and %s share a folder: %i", async (one, other, shared) => {
  const box = sandbox({ [`clients/${one}/.git/HEAD`]: "", [`clients/${other}/.git/HEAD`]: "" });
  const roots = [one, other].map((name) => box.path(`clients/${name}`));
  for (const cwd of [...roots, `${roots[0]}/src`]) addSession(box, ["Hello"], { cwd });
  const findings = await (await box.open({ cwd: roots[0] })).doctor();
  expect(findings.map(({ code }) => code)).toEqual(Array(shared).fill("shared-folder"));
  for (const { message } of findings) for (const root of roots) expect(message).toContain(root);
});

test("notes that a rename left behind are reported with the relink command, and are not moved", async () => {
  const box = sandbox({ ...memoryOf({ a: "Celadon needs reduction" }), "other/.git/HEAD": "" });
  addSession(box, ["Hello"]);
  expect(await (await box.open({ cwd: "other" })).doctor()).toEqual([]);
  fs.renameSync(box.cwd, box.path("oven"));
  expect(box.json(["doctor", "--fix", "--yes"], { cwd: "oven" })).toMatchObject([
    {
      code: "moved-project",
      message: expect.stringContaining(box.cwd),
      fix: expect.stringContaining(`relink ${box.cwd}`),
    },
  ]);
  expect(box.exists("memory/a.md")).toBe(true);
});

test("a hook is reported once it has failed", async () => {
  const box = sandbox();
  const memory = await box.open();
  logHookRun(box.workspace(), "codex");
  expect(await memory.doctor()).toEqual([]);
  logHookRun(box.workspace(), "codex", { event: "SessionStart", message: "The disk is full." });
  expect(await memory.doctor()).toMatchObject([
    { code: "hook-failing", message: expect.stringContaining("disk is full") },
  ]);
});

test.each([
  ["- clay.md — which clay to buy", 1],
  ["- `clay.md`: which clay to buy", 1],
  ["[clay]: clay.md", 1],
  ["- style.md — in the project", 0],
  ["- clay.md was merged into it", 0],
])("an entry with no link can be dead too: %s", async (entry, dead) => {
  const files = { ...memoryOf({ a: "Sieve twice." }), "memory/MEMORY.md": `- a.md — sieving\n${entry}\n` };
  expect(await findingsIn(files)).toMatchObject(Array(dead).fill({ code: "dead-link", line: 2 }));
});
