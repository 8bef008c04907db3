import fs from "node:fs";
import { expect, test } from "vitest";
import { machine } from "./machine.ts";

function synced(dir) {
  const box = machine();
  box.repository(dir);
  box.git(["init", "-q", "--bare", "../remote.git"]);
  box.json(["remember", "The marzipan is in the attic", "--name", "attic"], { cwd: dir });
  box.session(dir, "hello");
  box.json(["sync", box.path("remote.git"), "--name", "sweets"], { cwd: dir });
  const onRemote = () => box.git(["ls-tree", "-r", "--name-only", "carryover/sweets"], { cwd: "remote.git" });
  const statusIn = async (cwd) => (await box.open({ cwd })).syncStatus();
  return { box, onRemote, statusIn };
}

test("purge stops the sync, and names the copies that stay on the remote", async () => {
  const { box, onRemote, statusIn } = synced("quince");
  const left = [{ path: box.path("remote.git"), reason: expect.stringMatching(/carryover\/sweets.*attic/) }];
  expect(box.json(["purge", "--dry-run"], { cwd: "quince" })).toMatchObject({ left });
  expect(await statusIn("quince")).not.toBeNull();

  expect(box.json(["purge", "--yes"], { cwd: "quince" })).toMatchObject({ left });
  expect(await statusIn("quince")).toBeNull();
  expect(onRemote()).toContain("attic.md");
  for (const word of ["marzipan", "quince"]) expect(box.holding(word), word).toEqual([]);
});

test("purging one session leaves the sync on", async () => {
  const { box, statusIn } = synced("quince");
  box.json(["purge", "--yes", "--session", box.session("quince", "hello").id]);
  expect(await statusIn("quince")).not.toBeNull();
});

test.each([
  ["with its notes", () => {}],
  ["while its notes stay in a shared folder", (box) => box.repository("old_name")],
])("the sync follows a relink %s, and the remote loses nothing", async (_, prepare) => {
  const { box, onRemote, statusIn } = synced("old-name");
  prepare(box);
  fs.renameSync(box.path("old-name"), box.path("new"));
  box.json(["relink", "../old-name", "--dry-run"], { cwd: "new" });
  expect(await statusIn("new")).toBeNull();

  box.json(["relink", "../old-name", "--yes"], { cwd: "new" });
  box.json(["remember", "The nougat is in the cellar", "--name", "cellar"], { cwd: "new" });
  box.json(["sync"], { cwd: "new" });
  expect(onRemote()).toMatch(/attic\.md.*cellar\.md/s);
});
