import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

test("a UTF-16 note without a byte-order mark never enters the history, where its password could not be masked", () => {
  const box = sandbox();
  box.json(["remember", "Fire at cone six"]);
  box.write({ "memory/db.md": Buffer.from("password = q7Lm2Xv9Tz4Rb8Kc\n", "utf16le") });
  box.json(["remember", "Glaze on Mondays"]);
  expect(box.run(["forget", "db"]).stderr).toContain("not valid UTF-8");
  const stored = Object.values(snapshot(box.path("home/.carryover"))).join("");
  expect(stored).toContain("Glaze on Mondays");
  expect(stored.replace(/\0|\\u0000/g, "")).not.toContain("q7Lm2Xv9");
  box.json(["forget", "db", "--forever", "--yes"]);
  expect(box.exists("memory/db.md")).toBe(false);
});

test("a dangling link that goes up from a linked folder leads where the system would follow it", () => {
  const box = sandbox();
  box.git(["init"]);
  box.link("repo/tools", ".git/hooks");
  box.link("repo/CLAUDE.md", "tools/../hooks/pre-commit");
  expect(box.run(["remember", "Fire at cone six", "--to", "project"]).stderr).toContain("belongs to git");
  expect(fs.readdirSync(box.cwd).sort()).toEqual([".git", "CLAUDE.md", "tools"]);
});

test("erasing is refused while the index, which may hold the note's words, cannot be read", () => {
  const index = Buffer.from("\uFEFF- [Salary is 120k](pay.md)\n", "utf16le");
  const box = sandbox({ "memory/pay.md": "Figures\n", "memory/MEMORY.md": index });
  expect(box.run(["forget", "pay", "--forever", "--yes"]).stderr).toContain("MEMORY.md is not valid UTF-8");
  expect(box.exists("memory/pay.md")).toBe(true);
});
