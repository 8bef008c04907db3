import fs from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openFolderStore } from "../../src/changes/folder/store.ts";
import { Caches } from "../../src/search/caches.ts";
import { recall } from "../../src/search/recall.ts";
import { findDatePhrase, parseSince } from "../../src/text/dates.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession, HOST_NAMES } from "../support/transcripts.ts";

const DAY = 86_400_000;
const names = (hits) => hits.map((hit) => hit.name ?? hit.sessionId);
const highlighted = ({ excerpt, text = excerpt, matches }) => matches.map((range) => text.slice(...range));

test("punctuation in a query is searched for, not treated as syntax", async () => {
  const memory = await sandbox({
    "memory/pin.md": "Pin @tern/tally to 4.18.2 in lib/ledger/post.ts, see retry_budget and OPS-771",
    "memory/near.md":
      "A tally of each tern: 2 of 18, or 4. Post the ledger to lib. The budget to retry is 771 for ops.",
    "memory/shell.md": "Join commands with && here",
  }).open();
  for (const query of ["@tern/tally", "4.18.2", "4.18", "lib/ledger/post.ts", "retry_budget", "retryBudget", "OPS-771"])
    expect(names(await memory.search(query))[0], query).toBe("pin");
  expect(highlighted((await memory.search("&&"))[0])).toEqual(["&&"]);
  expect(names(await memory.search("WITH"))).toEqual(["shell"]);
});

test("no query fails, and every match range is inside a well-formed excerpt", async () => {
  const box = sandbox();
  const texts = fc.sample(fc.string({ unit: "grapheme", minLength: 1, maxLength: 400 }), { seed: 1, numRuns: 20 });
  box.write(Object.fromEntries(texts.map((text, i) => [`memory/n${i}.md`, text])));
  const memory = await box.open();
  const piece = fc.tuple(fc.constantFrom(...texts), fc.nat(20)).map(([text, from]) => text.slice(from, from + 9));
  const odd = fc.constantFrom('"', "NEAR(a b)", "*", "\0", "__proto__", "\\", "a".repeat(100_000), "_");
  const query = fc.oneof(piece, odd, fc.string({ unit: "binary" }));
  const property = fc.asyncProperty(query, fc.boolean(), async (text, prefix) => {
    for (const { excerpt, matches, score } of await memory.search(text, { prefix })) {
      expect(excerpt.isWellFormed() && excerpt.length < 320 && score > 0).toBe(true);
      expect(matches.every(([from, to]) => from >= 0 && from < to && to <= excerpt.length)).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["上线前请先清空缓存", "缓存"],
  ["上线前请先清空缓存", "存"],
  ["請求書の締め日は月末です", "締め日"],
  ["배포는 화요일에만 한다", "화요일"],
  ["배포는 화요일에만 한다", "화요일".normalize("NFD")],
  ["Тесты идут ночью", "ТЕСТЫ"],
  ["Das Café an der Straße", "cafe strasse"],
  ["We call parseHttpDate twice", "http date"],
  ["We call parseHttpDate twice", "parsehttpdate"],
  ["Pushed to github", "GitHub"],
  ["The build broke while migrating", "breaking migrations"],
  ["🦉🦉", "🦉"],
])("%s is found by %s, and nothing else is", async (text, query) => {
  const others = ["先存在", "日め", "한 요리"].filter((other) => !other.includes(query));
  const box = sandbox({ "memory/own.md": text, ...Object.fromEntries(others.map((t, i) => [`memory/o${i}.md`, t])) });
  const hits = await (await box.open()).search(query);
  expect(hits).toMatchObject([{ kind: "note", name: "own", path: box.path("memory/own.md"), excerpt: text }]);
  expect(hits[0].matches.length).toBeGreaterThan(0);
});

test("each keystroke finds the word that is being typed", async () => {
  const memory = await sandbox({
    "memory/a.md": "Keep running the migrations",
    "memory/b.md": "Something else",
  }).open();
  for (const word of ["running", "migrations"]) {
    for (let length = 2; length <= word.length; length++)
      expect((await memory.search(word.slice(0, length), { prefix: true })).map(highlighted)).toEqual([[word]]);
  }
  expect(await memory.search("migr")).toEqual([]);
});

test('with prefix "if-unknown", only a last word that matches nothing is completed', async () => {
  const memory = await sandbox({
    "memory/a.md": "The port has to be open",
    "memory/b.md": "A beautiful portal",
  }).open();
  const typing = (text) => memory.search(text, { prefix: "if-unknown" });
  for (const text of ["port", "to be", "open port", "beau ", "open_port"])
    expect((await typing(text)).map(({ name }) => name)).toEqual(text === "beau " ? [] : ["a"]);
  expect(await typing("beau")).toMatchObject([{ name: "b", completed: true }]);
  expect(await memory.search("port", { prefix: 1 })).toHaveLength(2);
});

test("prose in MEMORY.md is searched, but its entries are not", async () => {
  const memory = await sandbox({
    "memory/MEMORY.md": "# Studio\n- [Clay](clay.md) — stoneware\nFire on Mondays.\n",
  }).open();
  expect(names(await memory.search("fire"))).toEqual(["MEMORY"]);
  expect(await memory.search("stoneware")).toEqual([]);
  expect(await memory.recall("fire on mondays")).toEqual([]);
});

test("sessions of every host are found, filtered and shown with the command that resumes them", () => {
  const box = sandbox({ "memory/glaze.md": "Celadon needs a slow cooling" });
  const filler = Array.from({ length: 6 }, (_, i) => `Unrelated remark ${i}`);
  const ids = HOST_NAMES.map(
    (host, i) =>
      addSession(box, [...filler, "Why did the celadon crack?", "Cooling."], { host, at: Date.now() - i * 10 * DAY })
        .id,
  );
  const hits = box.json(["search", "celadon"]);
  expect(names(hits).sort()).toEqual([...ids, "glaze"].sort());
  expect(hits.find(({ host }) => host === "codex").passages).toMatchObject([
    { role: "user", text: "Why did the celadon crack?" },
  ]);
  expect(names(box.json(["search", "celadon", "--host", "gemini"]))).toEqual([ids[2]]);
  expect(names(box.json(["search", "celadon", "--in", "sessions", "--since", "15d"]))).toEqual(ids.slice(0, 2));
  expect(box.json(["search", "celadon", "--limit", "2"])).toHaveLength(2);
  expect(box.run(["search", "celadon"]).stdout).toContain(`claude --resume ${ids[0]}`);
  expect(box.run(["search", "nothing-like-it"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Nothing found"),
  });
  expect(box.run(["search", "celadon", "--since", "soon"])).toMatchObject({ status: 2, stdout: "" });
});

test("a date in a query favours that period, and a date by itself lists the period", async () => {
  const box = sandbox();
  const [, yesterday, march] = [Date.now(), Date.now() - DAY, "2024-03-15T12:00:00Z"].map(
    (at) => addSession(box, ["Fix the flaky kiln test"], { at }).id,
  );
  const memory = await box.open();
  expect(names(await memory.search("flaky test yesterday"))[0]).toBe(yesterday);
  expect(names(await memory.search("flaky test in March 2024"))[0]).toBe(march);
  expect(names(await memory.search("what did we do yesterday?"))).toEqual([yesterday]);
});

test.each([
  ["last week", [2026, 2, 2], [2026, 2, 9]],
  ["in May", [2025, 4, 1], [2025, 5, 1]],
  ["on 3rd Feb, 2024", [2024, 1, 3], [2024, 1, 4]],
  ["2025-12-31", [2025, 11, 31], [2026, 0, 1]],
  ["2025/12/31", [2025, 11, 31], [2026, 0, 1]],
  ["last March", [2025, 2, 1], [2025, 3, 1]],
  ["in February last year", [2025, 1, 1], [2025, 2, 1]],
  ["the day before yesterday", [2026, 2, 9], [2026, 2, 10]],
  ["a few days ago", [2026, 2, 6], [2026, 2, 10]],
  ["last weekend", [2026, 2, 7], [2026, 2, 9]],
  ["two months ago", [2026, 0, 1], [2026, 1, 1]],
  ["last Wednesday", [2026, 2, 4], [2026, 2, 5]],
])("%s is a period", (query, from, to) => {
  const now = new Date(2026, 2, 11, 15);
  expect(findDatePhrase(`the fix ${query}`, now)).toMatchObject({ from: +new Date(...from), to: +new Date(...to) });
  expect(parseSince(query, now)).toBe(+new Date(...from));
  expect(findDatePhrase("it may march on port 2024", now)).toBeUndefined();
});

test.each([
  "this may fail",
  "python 3 may break",
  "CVE-2024-12",
  "the last day of a period",
  "2026-02-31",
  "2026-13-45",
])("%s is not a period", (query) => {
  expect(findDatePhrase(query)).toBeUndefined();
  expect(() => parseSince(query)).toThrow("is not a time");
});

test("hours, and a time within a day, are periods", () => {
  const now = new Date(2026, 2, 11, 15);
  expect(findDatePhrase("the last 3 hours", now).from).toBe(+new Date(2026, 2, 11, 12));
  expect(findDatePhrase("failed at 2026-03-04T10:00:00Z", now).from).toBe(+new Date(2026, 2, 4));
  expect(findDatePhrase("on 3 may we fixed it", now).from).toBe(+new Date(2025, 4, 3));
});

test("projects that share a folder do not see each other's sessions", () => {
  const box = sandbox();
  const [first, second] = ["倉庫", "経理"].map((name) => {
    fs.mkdirSync(box.path(`${name}/.git`), { recursive: true });
    return addSession(box, ["Count the pallets"], { cwd: box.path(name) });
  });
  expect(names(box.json(["search", "pallets"], { cwd: "倉庫" }))).toEqual([first.id]);
  expect(names(box.json(["sessions"], { cwd: "経理" }))).toEqual([second.id]);
  expect(box.json(["search", "pallets"])).toEqual([]);
  expect(box.json(["search", "pallets", "--all-projects"])).toHaveLength(2);
});

test("with auto memory off no note is read, and the user is told", async () => {
  const box = sandbox({ "memory/a.md": "marzipan", "repo/.claude/settings.json": { autoMemoryEnabled: false } });
  const { stdout, stderr } = box.run(["search", "marzipan", "--all-projects", "--json"]);
  expect([JSON.parse(stdout), stderr]).toEqual([[], expect.stringContaining("Auto memory is off")]);
  expect(await (await box.open()).recall("marzipan")).toEqual([]);
  expect(box.json(["projects"])).toMatchObject([{ root: box.cwd, memoryOn: false, notes: 0 }]);
});

test("a prompt recalls the relevant notes, with masked bodies, and most prompts recall none", async () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const box = sandbox({
    "memory/invoices.md": `---\ndescription: Invoices are numbered per year\ntype: project\n---\nFirst part.\n\nUse ${token}\n`,
    "memory/style.md": "Run the tests before each commit, and update the docs",
  });
  const memory = await box.open();
  expect(await memory.recall("why is this invoice number wrong?")).toMatchObject([
    { name: "invoices", type: "project", body: "First part.\n\nUse [masked]\n" },
  ]);
  for (const prompt of ["", "yes", "update the first file", "what year is it in Lisbon?"])
    expect(await memory.recall(prompt), prompt).toEqual([]);
});

test("recall covers every memory folder that it is given, and no other", async () => {
  const box = sandbox({
    "a/kiln.md": "The kiln cools overnight",
    "b/glaze.md": "Celadon glaze cracks when it is thick",
    "b/MEMORY.md": "Celadon glaze cracks",
  });
  const workspace = box.workspace();
  const caches = new Caches(workspace, false);
  onTestFinished(() => caches.close());
  const [a, b] = ["a", "b"].map((dir) => ({ store: openFolderStore(workspace), dir: box.path(dir) }));
  expect(names(await recall(caches, [a, b], "does the kiln cool overnight?"))).toEqual(["kiln"]);
  expect(names(await recall(caches, [a, b], "the celadon glaze cracks"))).toEqual(["glaze"]);
  expect(await recall(caches, [a], "the celadon glaze cracks")).toEqual([]);
});

test("a hit shows another passage in place of one that repeats an earlier one", async () => {
  const box = sandbox();
  const plan = (end) =>
    `The celadon plan: sieve it twice, dip each pot for three seconds, wipe its foot and fire ${end}`;
  addSession(box, ["Plan it", plan("today"), "Again", plan("today"), "Later", plan("tomorrow"), "Is celadon green?"]);
  const [{ passages }] = await (await box.open()).search("celadon");
  expect(passages.map(({ text }) => text.slice(0, 16)).sort()).toEqual(["Is celadon green", "The celadon plan"]);
});
