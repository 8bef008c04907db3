import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openDatabase } from "../../src/system/sqlite.ts";
import { archivedText, archiveFiles, dropCache, ownBytes } from "../search/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession, HOST_NAMES } from "../support/transcripts.ts";

async function archiving() {
  const box = sandbox();
  const memory = await box.open();
  await memory.setArchive({ on: true });
  const said = async ({ id }) =>
    (await memory.session(id)).turns.flatMap(({ text, actions = [] }) => [text, ...actions]).filter(Boolean);
  return { box, memory, said };
}

describe.each(HOST_NAMES)("in %s", (host) => {
  test("a transcript that is replaced keeps its old turns, and search finds them", async () => {
    const { box, memory, said } = await archiving();
    const session = addSession(box, ["apricot jam", "Boil it."], { host, title: "Preserves" });
    await memory.catchUp();
    addSession(box, [{ user: "damson cheese", at: Date.now() + 60_000 }], { ...session, title: "Plums" });
    for (const _ of ["with the cache", "without it"]) {
      expect(await said(session)).toEqual(["apricot jam", "Boil it.", "damson cheese"]);
      for (const word of ["apricot", "damson", "preserves"])
        expect(await memory.search(word)).toMatchObject([{ sessionId: session.id, title: "Plums" }]);
      expect(new Set((await memory.session(session.id)).turns.map(({ uuid }) => uuid)).size).toBe(3);
      dropCache(box);
    }
    expect(await memory.setArchive({ clear: true }, { dryRun: true })).toEqual([session.id]);
  });

  test("a transcript that is cut, regrown and read at any point gives each turn and action once", async () => {
    const { box, memory, said } = await archiving();
    const run = { run: "npm test" };
    const steps = ["go", "On it.", run, run, { run: "make" }, "go", "Again.", run, { run: "ls" }, "stop"];
    const expected = steps.map((step) => (typeof step === "string" ? step : `$ ${step.run}`));
    const moves = fc.array(fc.tuple(fc.integer({ min: 1, max: steps.length }), fc.nat(3)), { minLength: 6 });
    for (const sample of fc.sample(moves, { seed: 7, numRuns: 5 })) {
      let [session, most] = [{ host }, 0];
      for (const [length, chance] of sample) {
        session = addSession(box, steps.slice(0, length), session);
        most = Math.max(most, length);
        if (chance === 0) dropCache(box);
        expect(await said(session)).toEqual(expected.slice(0, most));
      }
      addSession(box, steps, session);
      expect(await said(session)).toEqual(expected);
    }
    expect(await memory.setArchive({ clear: true }, { dryRun: true })).toEqual([]);
  });

  test("turns after a rewind follow the rewound ones, also with the archive off", async () => {
    const { box, memory, said } = await archiving();
    const session = addSession(box, ["one", "two", "three", "four"], { host });
    await memory.catchUp();
    const later = (text, n) => ({ user: text, uuid: `later-${n}`, at: Date.parse(session.at) + n * 60_000 });
    addSession(box, ["one", "two", later("five", 1)], session);
    await memory.catchUp();
    await memory.setArchive({ on: false });
    for (const more of [["six"], ["six", "seven"]]) {
      addSession(box, ["one", "two", ...["five", ...more].map((text, i) => later(text, i + 1))], session);
      expect(await said(session)).toEqual(["one", "two", "three", "four", "five", ...more]);
    }
    expect(archivedText(box)).not.toContain("seven");
    await memory.setArchive({ on: true });
    await memory.catchUp();
    expect(archivedText(box).match(/"text":"\w+"/g)).toHaveLength(7);
  });
});

test("a message that grows in place is one turn", async () => {
  const { box, said } = await archiving();
  const session = addSession(box, ["Why?", "Because the"], { host: "opencode" });
  await said(session);
  const database = openDatabase(session.path);
  database.exec(`UPDATE part SET data = replace(data, 'Because the', 'Because the kiln cooled'), time_updated = 1;
    UPDATE session SET time_updated = time_updated + 1`);
  database.close();
  expect(await said(session)).toEqual(["Why?", "Because the kiln cooled"]);
});

test("an append that was interrupted at any byte is completed, and nothing is doubled", async () => {
  const { box, memory, said } = await archiving();
  const session = addSession(box, ["one", "two"]);
  await memory.catchUp();
  const [file] = archiveFiles(box);
  const before = fs.readFileSync(file);
  addSession(box, ["one", "two", "three", "four"], session);
  await memory.catchUp();
  const after = fs.readFileSync(file);
  expect(after.subarray(0, before.length)).toEqual(before);
  for (let cut = after.length - 1; cut > before.length; cut -= 23) {
    fs.writeFileSync(file, after.subarray(0, cut));
    dropCache(box);
    expect(await memory.catchUp()).toEqual({ done: true, problems: [] });
    expect(archivedText(box).match(/(?<="text":")\w+/g)).toEqual(["one", "two", "three", "four"]);
    expect(await said(session)).toEqual(["one", "two", "three", "four"]);
  }
});

test("a damaged line is reported and kept, and the rest of its file is read", async () => {
  const { box, memory, said } = await archiving();
  const session = addSession(box, ["one", "two", "three"]);
  await memory.catchUp();
  fs.rmSync(session.path);
  fs.writeFileSync(archiveFiles(box)[0], archivedText(box).replace('"two"', '"two'));
  dropCache(box);
  expect((await memory.catchUp()).problems).toEqual([expect.stringContaining("1 damaged line")]);
  expect(await said(session)).toEqual(["one", "three"]);
  expect(archivedText(box)).toContain('"two');
});

test("sweep checks the archive's files instead of trusting the cache", async () => {
  const { box, memory, said } = await archiving();
  const at = new Date(Date.now() - 40 * 86_400_000);
  const session = addSession(box, ["one", "two"], { at });
  fs.utimesSync(session.path, at, at);
  await memory.catchUp();
  fs.truncateSync(archiveFiles(box)[0], archivedText(box).length - 20);
  expect(box.json(["sweep", "--yes"]).sessions).toEqual([session.id]);
  expect(await said(session)).toEqual(["one", "two"]);
});

test.each(["purge --yes", "archive clear --yes"])("`%s` also deletes what a killed writer left", async (command) => {
  const { box, memory } = await archiving();
  addSession(box, ["xylograph"]);
  await memory.catchUp();
  await memory.setArchive({ on: false });
  const [file] = archiveFiles(box);
  fs.renameSync(file, `${file}.tmp`);
  box.json(command.split(" "));
  expect(archiveFiles(box)).toEqual([]);
});

test("clearing the archive also takes the rewound turns out of the cache", async () => {
  const { box, memory, said } = await archiving();
  const session = addSession(box, ["one", "xylograph"]);
  await memory.catchUp();
  addSession(box, ["one"], session);
  await memory.setArchive({ on: false, clear: true });
  expect(await said(session)).toEqual(["one"]);
  expect(ownBytes(box)).not.toContain("xylograph");
});

test("an archived session's project does not depend on the cache", () => {
  const box = sandbox({ "loose/notes/.keep": "" });
  box.git(["commit", "-q", "--allow-empty", "-m", "Start"]);
  box.git(["worktree", "add", "-q", "../fix"]);
  for (const folder of ["fix", "loose/notes"]) addSession(box, ["glaze"], { cwd: box.path(folder) });
  const before = box.json(["sessions", "--all-projects"]);
  expect(before.map(({ project }) => project).sort()).toEqual([box.path("loose/notes"), box.cwd]);
  expect(fs.readdirSync(box.path("home/.carryover"))).toEqual(["cache"]);
  box.json(["archive", "on"]);
  box.git(["worktree", "remove", "../fix"]);
  box.git(["init", "-q", box.path("loose")]);
  dropCache(box);
  expect(box.json(["sessions", "--all-projects"])).toEqual(before.map((session) => ({ ...session, archived: true })));
});
