import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

function synced() {
  const box = sandbox();
  box.git(["init", "-q", "--bare", box.path("remote.git")]);
  box.json(["remember", "Clay arrives on Mondays", "--name", "clay"]);
  box.json(["sync", box.path("remote.git"), "--name", "kiln"]);
  return box;
}

test("forget --forever names the copy on the remote, and the next sync does not bring the note back", () => {
  const box = synced();
  expect(box.run(["forget", "clay", "--forever", "--yes"]).stdout).toMatch(/Copies remain on .*remote\.git.*clay/s);
  box.json(["sync"]);
  expect(box.json(["notes"])).toEqual([]);
});

test("promote says that instruction files are not synced", () => {
  expect(synced().run(["promote", "clay", "--to", "user"]).stdout).toContain("Instruction files are not synced");
});

test("promote does not say so of the user's CLAUDE.md if the global files are synced", () => {
  const box = synced();
  expect(box.run(["sync", "--global", "--yes"]).status).toBe(0);
  const { stdout } = box.run(["promote", "clay", "--to", "user"]);
  expect(stdout).toContain("Moved clay");
  expect(stdout).not.toContain("not synced");
});
