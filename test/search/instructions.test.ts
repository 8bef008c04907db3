import { expect, test } from "vitest";
import { matchLines } from "../../src/search/lines.ts";
import { parseQuery } from "../../src/search/query.ts";
import { sandbox } from "../support/sandbox.ts";

const RULES = "# Kiln\n\n<!--\nglaze in a comment\n-->\n- Never fire glazes above cone six.\n- Use `a && b`.\n";
const places = (box, hits) => hits.map(({ path, line }) => `${path.slice(box.root.length + 1)}:${line}`);
const find = async (box, query, options = {}) => (await box.open()).search(query, { in: "instructions", ...options });

test.each([
  ["as it is", RULES],
  ["with CRLF and a byte-order mark", `\uFEFF${RULES.replaceAll("\n", "\r\n")}`],
])("finds the lines of every file that loads, saved %s", async (_, text) => {
  const box = sandbox({
    "repo/CLAUDE.md": text,
    "repo/.claude/rules/a.md": "---\npaths: glaze/**\n---\nLabel each glaze.\n",
    "repo/web/CLAUDE.md": "@more.md",
    "repo/web/more.md": "\nShow the glaze.",
    "home/.claude/CLAUDE.md": "I mix my own glaze.",
  });
  const hits = await find(box, "firing glaze");
  expect(hits[0]).toMatchObject({ kind: "instruction", scope: "project", when: "start", line: 6 });
  expect(hits[0].matches.map((range) => hits[0].excerpt.slice(...range))).toEqual(["fire", "glazes"]);
  expect(places(box, hits).sort()).toEqual([
    "home/.claude/CLAUDE.md:1",
    "repo/.claude/rules/a.md:4",
    "repo/CLAUDE.md:6",
    "repo/web/more.md:2",
  ]);
  expect(places(box, await find(box, "&&"))).toEqual(["repo/CLAUDE.md:7"]);
  expect(places(box, await find(box, 'fire "each glaze"', { limit: 1 }))).toEqual(["repo/.claude/rules/a.md:4"]);
  expect(places(box, await find(box, "lab", { prefix: true }))).toEqual(["repo/.claude/rules/a.md:4"]);
});

test("the text output shows them by default, and the JSON only when asked", () => {
  const box = sandbox({ "repo/CLAUDE.md": RULES, "memory/glaze.md": "The glaze is celadon." });
  expect(box.run(["search", "glaze"]).stdout).toMatch(/celadon.*CLAUDE\.md:6 .*\n {2}- Never fire/s);
  expect(box.json(["search", "glaze"]).map(({ kind }) => kind)).toEqual(["note"]);
  expect(box.json(["search", "glaze", "--in", "instructions"]).map(({ kind }) => kind)).toEqual(["instruction"]);
});

test("among other hits, only a few lines with most of the words are shown", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "Wedge the clay.\n".repeat(9) });
  const mixed = { in: undefined, withInstructions: true };
  expect(await find(box, "wedge clay", mixed)).toHaveLength(3);
  expect(await find(box, "clay kiln pyrometer", mixed)).toEqual([]);
  expect(await find(box, "clay kiln pyrometer")).toHaveLength(9);
});

test("a word that only the instructions have is not corrected, and a slip in one is", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "Sieve the glazer.", "memory/a.md": "Ask the glazier." });
  const hits = await find(box, "glazer", { in: undefined, withInstructions: true, correct: true });
  expect(hits.map(({ kind, corrections }) => [kind, corrections])).toEqual([["instruction", undefined]]);
  expect((await find(box, "seive", { correct: true }))[0].corrections).toEqual([{ typed: "seive", used: "sieve" }]);
});

test("secrets are masked without moving a line, and an untrusted file is left out", async () => {
  const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${"MIIEowIBAAKCAQEA".repeat(4)}\n-----END RSA PRIVATE KEY-----`;
  const box = sandbox({ "repo/CLAUDE.local.md": `${key}\nDeploy with ${token}.`, "home/diary.md": "Deploy my diary." });
  box.link("repo/CLAUDE.md", "../home/diary.md");
  const problems: string[] = [];
  const hits = await find(box, "deploy", { onProblem: (problem) => problems.push(problem) });
  expect(places(box, hits)).toEqual(["repo/CLAUDE.local.md:4"]);
  expect(hits[0].excerpt).not.toContain("ghp_");
  expect(problems).toEqual([expect.stringContaining("not trusted")]);
  expect(await find(box, token)).toEqual([]);
});

test.each([
  ["die", "The worker is dying"],
  ["sky", "Clear skies"],
  ["choose", "We chose it"],
  ["tsconfig", "Edit ts_config"],
  ["cafe", "Le Café"],
])("%s matches a line that has it in another form", (query, line) => {
  const lines = matchLines(new Map([["a", `Nothing here\n${line}`]]), parseQuery(query, {}).terms);
  expect(lines.filter(({ share }) => share > 0).map(({ text }) => text)).toEqual([line]);
});
