import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "../../src/system/sqlite.ts";
import { compress } from "../hosts/support.ts";
import { dropCache, filesUnder, ownBytes } from "../search/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const found = (box, options) => box.json(["search", "celadon"], options).map(({ sessionId }) => sessionId);
const AGENT = { env: { CLAUDECODE: "1" } };
const held = (box) => box.json(["archive"]).sessions;

function aged(box, days, options = {}) {
  const at = new Date(Date.now() - days * 86_400_000);
  const session = addSession(box, ["The celadon cracked", "Cool it slowly."], { at, ...options });
  fs.utimesSync(session.path, at, at);
  return session;
}

function archived(days, files = {}, options = {}) {
  const box = sandbox(files);
  const session = aged(box, days, options);
  box.json(["archive", "on"]);
  return { box, session };
}

test("a session outlives its host's clean-up, the cache, and a later change of the setting", () => {
  const { box, session } = archived(31);
  fs.rmSync(session.path);
  expect(found(box)).toEqual([session.id]);
  box.write({ "home/.claude/settings.json": { cleanupPeriodDays: 365 } });
  dropCache(box);
  expect(box.json(["sessions", session.id])).toMatchObject({
    resume: null,
    title: "The celadon cracked",
    turns: [{ role: "user" }, { role: "assistant" }],
  });
  expect([found(box), held(box)]).toEqual([[session.id], 1]);
});

test("without the archive, a session is removed with its transcript", () => {
  const box = sandbox();
  const session = aged(box, 31);
  expect(found(box)).toEqual([session.id]);
  fs.rmSync(session.path);
  expect(found(box)).toEqual([]);
  expect(ownBytes(box)).not.toContain("celadon");
});

test.each([
  ["before 30 days", 2, {}, {}],
  ["before the user's longer period", 40, { "home/.claude/settings.json": { cleanupPeriodDays: 90 } }, {}],
  ["by a host that never cleans up", 400, {}, { host: "codex" }],
])("a transcript deleted %s stays in the archive, and no agent gets it", (_, days, files, options) => {
  const { box, session } = archived(days, files, options);
  expect(held(box)).toBe(1);
  fs.rmSync(session.path);
  expect([found(box), found(box, AGENT), held(box)]).toEqual([[session.id], [], 1]);
});

test("a missing disk, another config folder and a repository's settings remove nothing", () => {
  needs("symlinks");
  const { box, session } = archived(10, {
    "other/settings.json": { cleanupPeriodDays: 1 },
    "other/projects/.keep": "",
  });
  const isKept = (options) => expect([found(box, options), held(box)]).toEqual([[session.id], 1]);
  isKept({ env: { CLAUDE_CONFIG_DIR: box.path("other") } });
  box.write({ "repo/.claude/settings.json": { cleanupPeriodDays: 1 } });
  isKept();
  fs.rmSync(box.path("repo/.claude"), { recursive: true });
  fs.rmSync(box.projectDir, { recursive: true });
  fs.symlinkSync(box.path("unmounted"), box.projectDir);
  isKept();
  fs.rmSync(box.path("home/.claude/projects"), { recursive: true });
  isKept();
});

test("a transcript that its host moves is still one session", () => {
  const { box, session } = archived(3, {}, { host: "codex" });
  box.write({ [`home/.codex/archived_sessions/${path.basename(session.path)}`]: fs.readFileSync(session.path) });
  fs.rmSync(session.path);
  expect(found(box)).toEqual([session.id]);
  expect(filesUnder(box.path("home/.carryover/archive"))).toHaveLength(1);
});

test.each([
  [{ "managed/managed-settings.json": { cleanupPeriodDays: 35 } }, 0],
  [{ "home/.claude/settings.json": { cleanupPeriodDays: 7 } }, 1],
  [{ "home/.claude/settings.json": { cleanupPeriodDays: 35 } }, 1],
  [{ "repo/.claude/settings.json": { autoMemoryEnabled: false } }, 0],
])("with %j the archive contains %i of a 40-day-old session", (files, count) => {
  expect(held(archived(40, files).box)).toBe(count);
});

test("turning the archive off keeps its sessions, and permanent deletion asks first", () => {
  const { box, session } = archived(100);
  const newer = aged(box, 40);
  found(box);
  for (const { path: file } of [session, newer]) fs.rmSync(file);
  expect(box.json(["archive", "off"])).toMatchObject({ on: false, sessions: 2 });
  fs.rmSync(aged(box, 50).path);
  expect(box.run(["archive", "--keep", "60"]).status).toBe(2);
  expect(box.run(["archive", "--keep", "60", "--yes"], { env: { CLAUDECODE: "1" } }).status).toBe(2);
  expect(box.json(["archive", "--keep", "60", "--dry-run"])).toMatchObject({
    lost: [session.id],
    sessions: 2,
    keepDays: null,
  });
  expect(box.json(["archive", "--keep", "60", "--yes"])).toMatchObject({ sessions: 1, keepDays: 60 });
  expect(found(box)).toEqual([newer.id]);
  expect(box.json(["archive", "clear", "--yes"])).toMatchObject({ sessions: 0 });
  expect(ownBytes(box)).not.toContain("celadon");
});

test.each([
  ["damaged", (text) => text.slice(0, 40)],
  ["newer carryover", (text) => text.replace('"version":2', '"version":3')],
])("a copy that cannot be read is reported (%s) and left alone", (cause, spoil) => {
  const { box, session } = archived(31);
  const [copy] = filesUnder(box.path("home/.carryover/archive"));
  const spoilt = spoil(box.read(copy));
  fs.writeFileSync(copy, spoilt);
  fs.rmSync(session.path);
  dropCache(box);
  expect(box.run(["search", "celadon"])).toMatchObject({ status: 0, stderr: expect.stringContaining(cause) });
  expect(box.read(copy)).toBe(spoilt);
});

test("a transcript that Codex compresses stays in the archive until it is deleted", () => {
  const { box, session } = archived(10, {}, { host: "codex" });
  compress(session.path);
  expect([found(box), held(box)]).toEqual([[session.id], 1]);

  const other = aged(box, 1, { host: "opencode" });
  expect(found(box)).toContain(other.id);
  openDatabase(other.path).exec("DELETE FROM session");
  expect([found(box, AGENT), held(box)]).toEqual([[session.id], 2]);

  fs.rmSync(`${session.path}.zst`);
  expect([found(box, AGENT), held(box)]).toEqual([[], 2]);
});

test.each(["home/.claude/settings.json", "managed/managed-settings.json"])(
  "a negative period in %s ends nothing",
  (file) => {
    const { box, session } = archived(31);
    fs.rmSync(session.path);
    box.write({ [file]: { cleanupPeriodDays: -1 } });
    expect([found(box), held(box)]).toEqual([[session.id], 1]);
  },
);

test("a long session is archived whole, and its title is still found", () => {
  const box = sandbox();
  const at = new Date(Date.now() - 40 * 86_400_000);
  const steps = Array.from({ length: 60 }, (_, n) => `turn${n} ${"glaze kiln ".repeat(300)}end`);
  const session = addSession(box, steps, { at, title: "Celadon trials" });
  fs.utimesSync(session.path, at, at);
  box.json(["archive", "on"]);
  fs.rmSync(session.path);
  dropCache(box);
  expect(box.json(["sessions", session.id]).turns.map(({ text }) => text)).toEqual(steps);
  expect(found(box)).toEqual([session.id]);
});

test("the library does not let an agent delete a session that only the archive has", async () => {
  const { box, session } = archived(100);
  fs.rmSync(session.path);
  const memory = await box.open({ env: box.envWith(AGENT.env) });
  for (const change of [{ clear: true }, { keepDays: 60 }]) {
    expect(await memory.setArchive(change, { dryRun: true })).toEqual([session.id]);
    await expect(memory.setArchive(change)).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(await memory.archive()).toMatchObject({ sessions: 1, keepDays: null });
  expect(await memory.setArchive({ keepDays: 365 })).toEqual([]);
});
