import fs from "node:fs";
import { expect, test } from "vitest";
import { memoryOf, note, PROJECT, TOKEN } from "../doctor/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession } from "../support/transcripts.ts";

const GLOBAL = { scope: "global" } as const;
const RULE = "Never put emoji in commit messages.";

const globalNotes = (notes) =>
  Object.fromEntries(Object.entries(memoryOf(notes)).map(([name, text]) => [`home/.claude/${name}`, text]));

/** A machine with a repository for each key, in which the given texts are remembered. */
async function projectsWith(texts: Record<string, string[]>, files = {}) {
  const box = sandbox(files);
  box.write({
    "home/.claude.json": { projects: Object.fromEntries(Object.keys(texts).map((cwd) => [box.path(cwd), {}])) },
  });
  const memories = [];
  for (const [cwd, notes] of Object.entries(texts)) {
    box.git(["init", "-q", box.path(cwd)]);
    const memory = await box.open({ cwd });
    for (const text of notes) await memory.remember(text);
    memories.push(memory);
  }
  return { box, memories };
}

const globalItems = async (memory, options = {}) =>
  (await memory.review(options)).filter(({ kind }) => kind === "global");

test("the preview of making a note global covers every project", async () => {
  const [memory] = (await projectsWith({ repo: [RULE], shop: [RULE] })).memories;
  const [{ id }] = await globalItems(memory);
  const [{ diff }] = await memory.preview([{ id }]);
  const { files } = await memory.decide([{ id, action: "approve" }]);
  expect(diff.filter(({ kind, path }) => kind === "deleted" && !path.endsWith("MEMORY.md"))).toHaveLength(2);
  expect(diff.map(({ path }) => path)).toEqual(files);
});

test("a global note is not judged by one project's files, commands or instructions", async () => {
  const notes = {
    path: "Read `src/api/gone.ts` first.",
    command: "Run `npm run deploy` last.",
    covered: RULE,
    opposed: "Always indent with tabs.",
    old: note("Meetings are on Mondays.", { modified: "2020-01-01T00:00:00Z" }),
  };
  const instructions = `- ${RULE}\n- Never indent with tabs.\n- See @missing.md\n`;
  const box = sandbox({ ...PROJECT, "repo/CLAUDE.md": instructions, ...memoryOf(notes), ...globalNotes(notes) });
  const memory = await box.open();
  expect((await memory.audit()).map(({ verdict }) => verdict)).not.toContain("KEEP");
  expect(box.json(["audit", "--global"])).toMatchObject(Array(5).fill({ verdict: "KEEP", scope: "global" }));
  expect([await memory.doctor(GLOBAL), await memory.review(GLOBAL)]).toEqual([[], []]);
});

test("global notes are repaired, merged and dropped in their own folder, and undo restores them", async () => {
  const box = sandbox({
    ...globalNotes({ one: RULE, two: RULE, covered: "Always answer in British English." }),
    "home/.claude/memory/unlisted.md": note("I work on compilers."),
    "home/.claude/CLAUDE.md": "Always answer in British English.\n",
  });
  const [memory, before] = [await box.open(), snapshot(box.path("home/.claude"))];
  expect(await memory.doctor()).toEqual([]);
  expect(box.run(["doctor", "--global"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("--fix --global"),
  });
  const items = await memory.review(GLOBAL);
  expect(items.map(({ kind }) => kind)).toEqual(["fix", "drop", "merge"]);
  await memory.decide(items.map(({ id }) => ({ id, action: "approve" })));
  expect([await memory.doctor(GLOBAL), (await memory.notes(GLOBAL)).length]).toEqual([[], 2]);
  await memory.undo(undefined, GLOBAL);
  expect(snapshot(box.path("home/.claude"))).toEqual(before);
});

test("a plain doctor reports a secret in a global note, once", async () => {
  const memory = await sandbox(globalNotes({ key: note(`My token is ${TOKEN}`, { description: "A token" }) })).open();
  for (const options of [{}, { allProjects: true }, GLOBAL])
    expect(await memory.doctor(options)).toMatchObject([{ code: "secret", path: expect.stringMatching(/key\.md$/) }]);
});

test.each([{}, GLOBAL])(
  "a note of several projects becomes global in one change that undo reverts (%o)",
  async (scope) => {
    const longer = `${RULE}\n\nThey break the changelog.`;
    const { box, memories } = await projectsWith({ oven: [RULE, "Ovens are hot."], stove: [longer], grill: [RULE] });
    const [oven] = memories;
    const before = snapshot(box.path("home/.claude"));
    const [item, ...others] = await oven.review(scope);
    const copies = (await Promise.all(memories.map((memory) => memory.notes())))
      .flat()
      .filter(({ description }) => description === RULE);
    expect([item.kind, item.removes.toSorted(), others]).toEqual(["global", copies.map(({ path }) => path).sort(), []]);
    expect(item.evidence).toHaveLength(3);
    await oven.decide([{ id: item.id, action: "approve" }]);
    expect(item.removes.filter(fs.existsSync)).toEqual([]);
    const [saved, ...more] = await oven.notes(GLOBAL);
    expect([fs.readFileSync(saved.path, "utf8"), more]).toEqual([expect.stringContaining(longer), []]);
    for (const memory of memories) expect([await memory.doctor(), await memory.doctor(GLOBAL)]).toEqual([[], []]);
    await oven.undo(undefined, scope);
    expect(snapshot(box.path("home/.claude"))).toEqual(before);
  },
);

test("copies join a global note that says the same, with the user's wording", async () => {
  const { memories } = await projectsWith({ oven: [RULE], stove: [RULE] }, globalNotes({ emoji: RULE }));
  const [{ id }] = await globalItems(memories[0]);
  await memories[0].decide([{ id, action: "approve", text: "No emoji anywhere." }]);
  expect(await memories[1].notes(GLOBAL)).toMatchObject([{ name: "emoji", description: "No emoji anywhere." }]);
  expect(await memories[1].notes()).toEqual([]);
});

test("a rejection holds in every project, also after another one saves the note", async () => {
  const { memories } = await projectsWith({ oven: [RULE], stove: [RULE], grill: [] });
  const [{ id }] = await globalItems(memories[0]);
  await memories[0].decide([{ id, action: "reject" }]);
  await memories[2].remember(RULE);
  for (const memory of memories) expect(await globalItems(memory)).toEqual([]);
  expect(await memories[0].review()).toMatchObject([{ kind: "promote", reason: expect.stringContaining("--global") }]);
});

test("facts about a project, and notes that disagree, are never offered", async () => {
  const both = [
    "Never edit `src/generated/client.ts` by hand.",
    "Always keep handlers in lib/handlers and nowhere else.",
    "Always run `npm run migrate` after pulling.",
    "Never use classes in this repository.",
    "Never restart oven at night.",
    "The staging database is Postgres 15.",
    "Avoid releases until 3 March 2020.",
    "Always sign\u200b tags with care.",
  ];
  const { memories } = await projectsWith(
    {
      oven: [...both, "Always squash commits before merging."],
      stove: [...both, "Never squash commits before merging."],
    },
    { "oven/lib/handlers/a.js": "" },
  );
  for (const scope of [{}, GLOBAL]) expect(await globalItems(memories[1], { all: true, ...scope })).toEqual([]);
});

test("clones of one repository, and a project with auto memory off, do not count", async () => {
  const { box, memories } = await projectsWith({ oven: [RULE], copy: [RULE], off: [RULE] });
  for (const cwd of ["oven", "copy"]) box.git(["remote", "add", "origin", "git@example.com:me/oven.git"], { cwd });
  box.write({ "off/.claude/settings.json": { autoMemoryEnabled: false } });
  expect(await globalItems(memories[0])).toEqual([]);
  fs.rmSync(box.path("off/.claude"), { recursive: true });
  expect(await globalItems(memories[0])).toHaveLength(1);
});

test.each(["moved", "linked", "chosen"])("purging a project keeps the global notes (%s)", async (how) => {
  needs("symlinks");
  const { box, memories } = await projectsWith({ oven: [RULE], stove: [RULE] });
  const [oven, stove] = memories;
  await oven.decide([{ id: (await globalItems(oven))[0].id, action: "approve" }]);
  const { change } = await oven.remember("I work on compilers.", GLOBAL);
  const [globalDir, own] = [box.path("home/.claude/memory"), box.workspace({ cwd: "oven" }).autoMemory.dir];
  if (how === "linked") {
    fs.rmSync(own, { recursive: true });
    fs.symlinkSync(globalDir, own);
  }
  if (how === "chosen") box.write({ "home/.claude/settings.json": { autoMemoryDirectory: globalDir } });
  const before = snapshot(globalDir);
  expect((await oven.overview()).global).toEqual({ memoryDir: globalDir, notes: 2 });
  await oven.purge({ confirm: async () => true });
  await stove.sweep({ confirm: async () => true });
  expect(snapshot(globalDir)).toEqual(before);
  expect((await stove.history(GLOBAL)).map(({ id }) => id)).toContain(change);
  expect(await stove.search("emoji")).toMatchObject([{ kind: "note" }]);
});

test("purge and relink leave a memory folder that the global folder links to", async () => {
  const { box, memories } = await projectsWith({ oven: [RULE], stove: [] });
  const [oven, stove] = memories;
  box.link("home/.claude/memory", box.workspace({ cwd: "oven" }).autoMemory.dir);
  expect((await oven.purge({ confirm: async () => true })).left).toMatchObject([
    { reason: "it contains the global notes" },
  ]);
  const { id } = addSession(box, ["Hello"], { cwd: box.path("oven") });
  fs.rmSync(box.path("oven"), { recursive: true });
  expect(await stove.relink(box.path("oven"))).toMatchObject({ notes: [], sessions: [id] });
  expect(await stove.notes(GLOBAL)).toMatchObject([{ description: RULE }]);
});

test("undo brings back each copy byte for byte, whatever its line ends and its index", async () => {
  const { box, memories } = await projectsWith({ oven: [], stove: [] });
  const [oven, stove] = ["oven", "stove"].map((cwd) => box.workspace({ cwd }).autoMemory.dir);
  box.write({
    [`${oven}/emoji.md`]: `\uFEFF${note(RULE, { type: "feedback" }).replaceAll("\n", "\r\n")}`,
    [`${oven}/MEMORY.md`]: "# Notes\r\n\r\n- [Emoji](emoji.md) — none\r\n- [Style](style.md)\r\n",
    [`${oven}/style.md`]: "Ovens are grey. See [emoji](emoji.md).\n",
    [`${stove}/sub/plain.md`]: "Do not put emojis in commit messages",
  });
  const before = snapshot(box.path("home/.claude"));
  const [{ id, removes }] = await globalItems(memories[1]);
  expect(removes).toHaveLength(2);
  await memories[1].decide([{ id, action: "approve" }]);
  expect([await memories[0].doctor(), await memories[0].doctor(GLOBAL)]).toEqual([[], []]);
  await memories[1].undo();
  expect(snapshot(box.path("home/.claude"))).toEqual(before);
});

test("review --global also covers notes that this project does not have", async () => {
  const other = "I prefer short answers.";
  const { box } = await projectsWith({ oven: [RULE], stove: [RULE, other], grill: [other] });
  expect(box.json(["review", "--global", "--approve", "global", "--yes"], { cwd: "oven" }).approved).toHaveLength(2);
  expect(box.json(["notes", "--global"])).toHaveLength(2);
});
