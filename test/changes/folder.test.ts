import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { applyPlan } from "../../src/changes/apply.ts";
import { commit } from "../../src/changes/commit.ts";
import { createMaskedDiff, revertDiff } from "../../src/changes/diff.ts";
import { openFolderStore } from "../../src/changes/folder/store.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { storeSuite } from "./store-suite.ts";

function open(files) {
  const box = sandbox(files, { git: false });
  const store = openFolderStore(box.workspace());
  onTestFinished(store.close);
  return { box, store, dir: box.memoryDir };
}

describe("the folder store", () => storeSuite(open));

test("reverting a diff gives the old text", async () => {
  const text = fc.option(fc.array(fc.constantFrom("a\n", "b\n", "c\r\n", "\n", "d")).map((lines) => lines.join("")));
  const property = fc.asyncProperty(text, text, async (before, after) => {
    fc.pre(before !== after);
    expect(revertDiff(await createMaskedDiff("/", { path: "/a", before, after }), after)).toBe(before);
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});

test("a plan without history keeps links and modes, leaves no text in the data folder, and is undone without trace", async () => {
  const { box } = open({ "dots/settings.json": "key-one" });
  fs.chmodSync(box.path("dots/settings.json"), 0o640);
  box.link("home/settings.json", "../dots/settings.json");
  const inverse = await applyPlan(box.workspace(), [
    { path: box.path("home/settings.json"), before: "key-one", after: "key-two" },
    { path: box.path("home/.host/plugins/a.js"), before: null, after: "a" },
    { path: box.path("home/.host/b.json"), before: null, after: "b" },
  ]);
  expect(box.read("dots/settings.json")).toBe("key-two");
  expect(fs.statSync(box.path("dots/settings.json")).mode & 0o777).toBe(0o640);
  expect(snapshot(box.path("home/.carryover"))).toEqual({ "write.lock": "" });
  await applyPlan(box.workspace(), inverse);
  expect(fs.readlinkSync(box.path("home/settings.json"))).toBe("../dots/settings.json");
  expect([snapshot(box.path("dots")), box.exists("home/.host")]).toEqual([{ "settings.json": "key-one" }, false]);
});

test("a file that is not UTF-8 is never rewritten", async () => {
  const { box } = open({ "repo/a.md": Buffer.from("caf\xe9", "latin1") });
  const plan = [{ path: box.path("repo/a.md"), before: box.read("repo/a.md"), after: "x" }];
  await expect(applyPlan(box.workspace(), plan)).rejects.toThrow("not valid UTF-8");
  expect(snapshot(box.cwd)).toEqual({ "a.md": "caf\xe9" });
});

test("an edit by someone who takes no lock is kept, since the plan is drafted again", async () => {
  const { box, store, dir } = open({ "memory/a.md": "one\n" });
  await commit(store, { folders: [dir], actor: "test", action: "add" }, async (draft) => {
    const text = await draft.read(box.path("memory/a.md"));
    if (text === "one\n") fs.appendFileSync(box.path("memory/a.md"), "theirs\n");
    await draft.write(box.path("memory/a.md"), `${text}ours\n`);
  });
  expect(box.read("memory/a.md")).toBe("one\ntheirs\nours\n");
});

test("a history from a newer carryover is refused, and the notes stay as they are", async () => {
  const box = sandbox();
  box.json(["remember", "One"]);
  const before = snapshot(box.memoryDir);
  const database = openDatabase(box.path("home/.carryover/history.db"));
  database.exec("PRAGMA user_version = 99");
  database.close();
  expect(box.run(["remember", "Two"])).toMatchObject({ status: 2, stderr: expect.stringContaining("newer carryover") });
  expect(snapshot(box.memoryDir)).toEqual(before);
});
