// What a sync tells the user, and when.
import fs from "node:fs";
import { expect, test } from "vitest";
import { machines } from "./support.ts";

const token = `ghp_${"aB3dE6gH9".repeat(4)}`;

async function conflictInBackground() {
  const [a, b] = (await machines(2, { "memory/kiln.md": "Cone 6\n" })).all;
  a.edit("kiln.md", "6", "8");
  b.edit("kiln.md", "6", "10");
  await a.sync();
  const { conflicts } = await b.sync({ background: true });
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s1", cwd: b.cwd });
  return { box: b, conflicts, endTurn: () => b.run(["hook", "claude-code"], { input }).stdout };
}

test("a note's conflict in a background sync is announced, and listed until a sync has reported it", async () => {
  const { box, conflicts, endTurn } = await conflictInBackground();
  expect(conflicts).toEqual([{ name: "kiln", copy: expect.stringMatching(/^kiln-conflict-/) }]);
  expect(endTurn()).toContain("Sync found 1 conflict");
  expect(endTurn()).not.toContain("conflict");
  expect(box.run([]).stdout).toContain(`kiln: this machine's text is in ${conflicts[0].copy}`);
  expect((await box.sync()).conflicts).toEqual(conflicts);
  expect((await box.sync()).conflicts).toEqual([]);
});

test("a conflict whose copy was forgotten is not announced", async () => {
  const { box, conflicts, endTurn } = await conflictInBackground();
  await box.memory.forget([conflicts[0].copy]);
  expect(endTurn()).not.toContain("conflict");
  expect((await box.sync()).conflicts).toEqual([]);
});

test("a secret in the name of a remote file is masked", async () => {
  const { all, commit } = await machines(1, { "memory/kiln.md": "Cone 6\n" });
  commit([
    ["100644", `${token}.md`, "A note"],
    ["120000", `links/${token}.md`, "kiln.md"],
  ]);
  const synced = await all[0].sync();
  expect(synced.received).toContainEqual({ name: "[masked]", kind: "created" });
  expect(synced.refused).toHaveLength(1);
  expect(JSON.stringify(synced)).not.toContain(token);
  expect((await all[0].memory.stopSync()).notes.sort()).toEqual(["[masked]", "kiln"]);
});

test("a secret in the name of a remote folder is masked in the reason for skipping its files", async () => {
  const { all, commit } = await machines(1, { "home/.claude/CLAUDE.md": "Fire slowly\n" }, { global: true });
  all[0].write({ [`home/.claude/rules/${token}`]: "Not a folder" });
  commit([["100644", `.instructions/rules/${token}/kiln.md`, "Cone 6"]]);
  expect((await all[0].sync()).held).toEqual([
    { name: "rules/[masked]/kiln.md", reason: "rules/[masked] is a link or a file" },
  ]);
});

test("a secret in a name is masked when the remote gives it as the reason for rejecting a push", async () => {
  const { all, remote } = await machines(1, { "memory/kiln.md": "Cone 6\n" });
  fs.writeFileSync(`${remote}/hooks/pre-receive`, `#!/bin/sh\necho "Remove ${token}.md"\nexit 1\n`, { mode: 0o755 });
  all[0].edit("kiln.md", "6", "8");
  await expect(all[0].sync()).rejects.toThrow("Remove [masked].md");
});
