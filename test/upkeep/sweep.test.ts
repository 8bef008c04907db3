import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { machine } from "./machine.ts";

const SETTINGS = "home/.claude/settings.json";

function aged(files = {}) {
  const lasting = ["memory/a.md", "memory/../keep.txt", "memory/../data.jsonl", "home/.claude/history.jsonl"];
  const box = machine({ ...Object.fromEntries(lasting.map((name) => [name, "{}\n"])), ...files });
  for (const name of lasting) box.age(name, 400);
  return {
    box,
    old: box.session("repo", "marzipan", { days: 90 }),
    recent: box.session("repo", "nougat", { days: 2 }),
  };
}

test.each([{ cleanupPeriodDays: 0 }, { cleanupPeriodDays: -5 }, { cleanupPeriodDays: "never" }, "{ oops"])(
  "deletes nothing with the settings %j, and says why",
  (settings) => {
    const { box } = aged({ [SETTINGS]: settings });
    const before = box.snapshot("home/.claude");
    const { status, stderr } = box.run(["sweep", "--yes"]);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/Nothing was deleted.*(cleanupPeriodDays|not valid JSON)/),
    ]);
    expect(box.snapshot("home/.claude")).toEqual(before);
  },
);

test("deletes only the old transcript, and says so", () => {
  const { box, old } = aged({ [SETTINGS]: { cleanupPeriodDays: 30 } });
  const codex = box.session("repo", "fudge", { days: 90, host: "codex" });
  const { [old.path]: _, ...rest } = box.snapshot("home/.claude");
  box.found("marzipan");
  expect(box.run(["sweep"]).status).toBe(2);
  expect(box.run(["sweep", "--yes"], { env: { CLAUDECODE: "1" } }).status).toBe(2);
  expect(box.json(["sweep", "--dry-run"])).toMatchObject({ sessions: [old.id], done: false });
  expect(box.run(["sweep", "--yes"]).stdout).toMatch(
    new RegExp(`Deleted 1 session older than 30 days.*${old.id}`, "s"),
  );
  expect(box.snapshot("home/.claude")).toEqual(rest);
  expect(fs.existsSync(codex.path)).toBe(true);
  expect(box.found("marzipan")).toEqual([]);
});

test("a managed period wins, and a repository's never shortens it", () => {
  const { box, old } = aged({
    "repo/.claude/settings.json": { cleanupPeriodDays: 1 },
  });
  expect(box.json(["sweep", "--dry-run"])).toMatchObject({ days: 30, sessions: [old.id] });
  box.write({ [SETTINGS]: { cleanupPeriodDays: 1 }, "managed/managed-settings.json": { cleanupPeriodDays: 100 } });
  expect(box.json(["sweep", "--yes"])).toMatchObject({ days: 100, deletes: [] });
});

test("snapshots go with their session, or once they are old and it is gone", () => {
  const { box, old, recent } = aged({ "home/papers/thesis.md": "Mine." });
  for (const [name, days] of [
    [old.id, 90],
    [recent.id, 90],
    ["old-orphan", 90],
    ["new-orphan", 1],
  ]) {
    box.write({ [`home/.claude/file-history/${name}/a@v1`]: "" });
    box.age(`home/.claude/file-history/${name}/a@v1`, days);
  }
  box.age("home/papers/thesis.md", 400);
  box.link("home/.claude/file-history/link", box.path("home/papers"));
  box.json(["sweep", "--yes"]);
  expect(fs.readdirSync(box.path("home/.claude/file-history")).sort()).toEqual(
    [recent.id, "link", "new-orphan"].sort(),
  );
  expect(box.exists("home/papers/thesis.md")).toBe(true);
});

test("a folder that is a symlink to the outside is kept and listed", () => {
  const { box, old } = aged();
  fs.renameSync(box.projectDir, box.path("home/elsewhere"));
  box.link(box.projectDir, box.path("home/elsewhere"));
  expect(box.json(["sweep", "--yes"])).toMatchObject({ deletes: [], left: [{ path: old.path }] });
  expect(box.exists(`home/elsewhere/${path.basename(old.path)}`)).toBe(true);
});

test("archives first, and keeps what it cannot archive", async () => {
  const { box, old } = aged();
  await (await box.open()).setArchive({ on: true });
  box.write({ "home/.carryover/archive": "in the way" });
  expect(box.json(["sweep", "--yes"]).left).toEqual([{ path: old.path, reason: "it could not be archived" }]);
  fs.rmSync(box.path("home/.carryover/archive"));
  expect(box.json(["sweep", "--yes"]).sessions).toEqual([old.id]);
  expect(fs.existsSync(old.path)).toBe(false);
  expect(box.found("marzipan")).toEqual(["session"]);
});

test("a session that is resumed while the user is being asked is kept", async () => {
  const { box, old } = aged();
  const confirm = () => {
    box.age(old.path, 0);
    return true;
  };
  expect((await (await box.open()).sweep({ confirm })).deletes).toEqual([]);
  expect(fs.existsSync(old.path)).toBe(true);
});
