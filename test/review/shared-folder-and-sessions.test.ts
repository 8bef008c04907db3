import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession } from "../support/transcripts.ts";
import { comparable } from "./support.ts";

const AS_AGENT = { env: { CLAUDECODE: "1" } };

test("review separates a mixed folder, and moves a note of unknown origin only by its id", async () => {
  const box = sandbox();
  const [work, home] = ["工作", "私人"].map((cwd) => ({ cwd }));
  for (const { cwd } of [work, home]) box.git(["init", "-q", box.path(cwd)]);
  const shared = box.workspace(work).autoMemory.dir;
  const noteFrom = ({ cwd }, text) =>
    `---\nmetadata:\n  originSessionId: ${addSession(box, ["Hello"], { cwd: box.path(cwd) }).id}\n---\n${text}\n`;
  box.write({
    [`${shared}/invoices.md`]: noteFrom(work, "Invoices are monthly"),
    [`${shared}/dentist.md`]: noteFrom(home, "Dentist on Friday"),
    [`${shared}/unsigned.md`]: "Water the ferns\n",
    [`${shared}/MEMORY.md`]: ["invoices", "dentist", "unsigned"].map((name) => `- [${name}](${name}.md)\n`).join(""),
  });
  const namesIn = (project) => box.json(["notes"], project).map(({ name }) => name);
  expect(box.json(["review"], home)).toMatchObject([{ kind: "separate", evidence: ["dentist"] }, { kind: "claim" }]);
  expect(box.run(["review", "--approve", "claim", "--yes"], home).status).toBe(2);

  box.write({ "私人/.claude/settings.local.json": '{"env":{"DB_LOGIN":"marzipan"}}' });
  const memory = await box.open(home);
  const before = snapshot(box.path("私人"));
  const [separation, claimed] = await memory.preview((await memory.review()).map(({ id }) => ({ id })));
  expect(snapshot(box.path("私人"))).toEqual(before);
  expect(JSON.stringify([separation, claimed])).not.toContain("marzipan");
  expect(claimed.diff).toContainEqual(
    expect.objectContaining({ path: expect.stringContaining("unsigned.md"), kind: "deleted" }),
  );
  box.json(["review", "--approve", "separate", "--yes"], home);
  // The history leaves out the line that makes git ignore the settings.
  const recorded = separation.diff.filter(({ path }) => !path.endsWith("exclude"));
  expect(comparable(recorded)).toEqual(comparable(box.json(["history"], home)[0].files));
  expect(namesIn(home)).toEqual(["dentist"]);
  const [claim, ...rest] = box.json(["review"], home);
  expect([claim.kind, rest]).toEqual(["claim", []]);
  box.json(["review", "--approve", claim.id, "--yes"], home);
  expect([namesIn(home).sort(), namesIn(work)]).toEqual([["dentist", "unsigned"], ["invoices"]]);
});

test("review asks a person whether to keep or erase a session that vanished early", () => {
  const box = sandbox();
  const [kept, erased] = ["porcelain", "stoneware"].map((clay) => addSession(box, [`Which cone for ${clay}?`, "Ten."]));
  box.json(["archive", "on"]);
  for (const { path } of [kept, erased]) fs.rmSync(path);
  const foundByAgent = () => box.json(["search", "cone"], AS_AGENT).map(({ sessionId }) => sessionId);
  expect(foundByAgent()).toEqual([]);
  expect(box.json(["review"], AS_AGENT)).toEqual([]);

  const queue = box.json(["review"]);
  const idFor = ({ id }) => queue.find(({ kind, title }) => kind === "erase" && title.includes(id)).id;
  expect(box.run(["review", "--approve", idFor(erased), "--yes"], AS_AGENT).status).toBe(2);
  box.json(["review", "--approve", idFor(erased), "--reject", idFor(kept), "--yes"]);
  expect(Object.values(snapshot(box.path("home/.carryover"))).join("")).not.toContain("stoneware");
  fs.rmSync(box.path("home/.carryover/cache"), { recursive: true });
  expect(foundByAgent()).toEqual([kept.id]);
  expect(box.json(["review", "--all"])).toEqual([]);
});

test("an erasure names the archive's file, and keeping a session can be taken back", async () => {
  const box = sandbox();
  const session = addSession(box, ["Which cone for porcelain?", "Ten."]);
  box.json(["archive", "on"]);
  fs.rmSync(session.path);
  const memory = await box.open();
  const [item] = await memory.review();
  const [{ diff }] = await memory.preview([{ id: item.id }]);
  expect(diff.map(({ path, kind }) => [fs.existsSync(path), kind])).toEqual([[true, "deleted"]]);
  await memory.decide([{ id: item.id, action: "reject" }]);
  await memory.reopen(item.id);
  fs.rmSync(box.path("home/.carryover/cache"), { recursive: true });
  expect([box.json(["review"]), box.json(["search", "cone"], AS_AGENT)]).toEqual([[item], []]);
});
