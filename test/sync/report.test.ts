// What a sync tells the user, and when.
import { expect, test } from "vitest";
import { machines } from "./support.ts";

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
  const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const { all, commit } = await machines(1, { "memory/kiln.md": "Cone 6\n" });
  commit([
    ["100644", `${token}.md`, "A note"],
    ["120000", `links/${token}.md`, "kiln.md"],
  ]);
  const synced = await all[0].sync();
  expect(synced.received).toContainEqual({ name: "[masked]", kind: "created" });
  expect(synced.refused).toHaveLength(1);
  expect(JSON.stringify(synced)).not.toContain(token);
});
