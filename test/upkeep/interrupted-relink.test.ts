import fs from "node:fs";
import { expect, test } from "vitest";
import { runAndKill } from "../support/kill.ts";
import { machine } from "./machine.ts";

const RELINK = ["relink", "../kiln", "--yes"];
const OVEN = { cwd: "oven" };
const isShelvesOnly = (sent) => String(sent.map(({ name }) => name).sort()) === "MEMORY.md,shelves";

/** A synced project with two notes, an image and a session, whose folder was then renamed. */
async function renamed() {
  const box = machine();
  box.repository("kiln");
  box.git(["init", "-q", "--bare", "../remote.git"]);
  const before = await box.open({ cwd: "kiln" });
  await before.remember("Glazes need the fake clock", { name: "glazes" });
  await before.remember("Firing takes nine hours", { name: "firing" });
  await before.sync({ remote: box.path("remote.git"), name: "kiln" });
  await before.close();
  box.write({ [`${box.folderOf("kiln")}/memory/chart.png`]: Buffer.from([0xff, 0]) });
  const session = box.session("kiln", "Order marzipan", { days: 1 });
  fs.renameSync(box.path("kiln"), box.path("oven"));
  const onRemote = () =>
    box.git(["ls-tree", "--name-only", "carryover/kiln"], { cwd: "remote.git" }).trim().split("\n");
  return { box, session, onRemote };
}

/** Returns a function that puts the home and the remote back as they are now. */
function checkpoint(box) {
  const dirs = ["home", "remote.git"];
  for (const dir of dirs) fs.cpSync(box.path(dir), box.path(`saved/${dir}`), { recursive: true });
  return () => {
    for (const dir of dirs) {
      fs.rmSync(box.path(dir), { recursive: true });
      fs.cpSync(box.path(`saved/${dir}`), box.path(dir), { recursive: true });
    }
  };
}

test("a relink that is killed after any write is finished by a second run", { timeout: 600_000 }, async () => {
  const { box, session } = await renamed();
  const earlier = await box.open(OVEN);
  await earlier.remember("Shelves are numbered", { name: "shelves" });
  await earlier.close();
  const restore = checkpoint(box);

  let step = 0;
  for (; runAndKill(box, RELINK, step, OVEN).status === null; step++) {
    const memory = await box.open(OVEN);
    // A kill after the very last write leaves nothing to do.
    await memory.relink("../kiln").catch((error) => expect(error.code).toBe("not-found"));
    const state = {
      step,
      files: fs.readdirSync(box.folderOf("oven"), { recursive: true }).sort(),
      old: fs.existsSync(box.folderOf("kiln")),
      history: (await memory.history({ name: "glazes" })).map(({ action }) => action),
      sessions: (await memory.sessions()).map(({ sessionId }) => sessionId),
      synced: await memory.syncProjects(),
    };
    const files = ["MEMORY.md", "chart.png", "firing.md", "glazes.md", "shelves.md"].map((name) => `memory/${name}`);
    expect(state).toMatchObject({
      step,
      files: [`${session.id}.jsonl`, "memory", ...files].sort(),
      old: false,
      history: ["relink", "remember"],
      sessions: [session.id],
      synced: [{ project: box.path("oven"), conflicts: [], sent: expect.toSatisfy(isShelvesOnly) }],
    });
    await memory.close();
    restore();
  }
  expect(step).toBeGreaterThan(25);
});

test("relink moves the sync state even if nothing else is left at the old path", async () => {
  const { box, session } = await renamed();
  fs.rmSync(session.path);
  fs.renameSync(box.folderOf("kiln"), box.folderOf("oven"));
  box.json(RELINK, OVEN);
  expect(box.json(["sync"], OVEN)).toMatchObject({ branch: "carryover/kiln", sent: [], received: [] });
});

test("undoing a relink moves the sync state back, and redoing it moves the state again", async () => {
  const { box, onRemote } = await renamed();
  const memory = await box.open(OVEN);
  await memory.relink("../kiln");
  const { change } = await memory.undo();
  expect(await memory.syncStatus()).toBeNull();
  await memory.undo(change.id);
  expect(await memory.syncStatus()).toMatchObject({ branch: "carryover/kiln", unsent: 0 });
  expect(onRemote()).toEqual(["MEMORY.md", "firing.md", "glazes.md"]);
});

test("what was synced between a relink and its undo is not deleted from the old path", async () => {
  const { box, onRemote } = await renamed();
  const memory = await box.open(OVEN);
  await memory.relink("../kiln");
  const [relink] = await memory.history();
  await memory.remember("Shelves are numbered", { name: "shelves" });
  await memory.sync();
  await memory.undo(relink.id);
  await expect(memory.sync()).rejects.toMatchObject({ code: "not-found" });
  fs.renameSync(box.path("oven"), box.path("kiln"));
  expect(box.json(["sync"], { cwd: "kiln" })).toMatchObject({ sent: [], conflicts: [] });
  expect(onRemote()).toEqual(["MEMORY.md", "firing.md", "glazes.md", "shelves.md"]);
});

test("a project that had a sync of its own keeps it through a relink and its undo", async () => {
  const { box } = await renamed();
  const memory = await box.open(OVEN);
  await memory.sync({ remote: box.path("remote.git"), name: "oven" });
  await memory.relink("../kiln");
  expect(await memory.syncProjects({ dryRun: true })).toMatchObject([{ branch: "carryover/oven" }]);
  await memory.undo();
  expect(await memory.syncProjects()).toMatchObject([{ project: box.path("kiln") }, { branch: "carryover/oven" }]);
});

test("a sync after an undo of a relink was killed deletes nothing from the remote", { timeout: 600_000 }, async () => {
  const { box, onRemote } = await renamed();
  box.json(["remember", "Shelves are numbered"], OVEN);
  box.json(RELINK, OVEN);
  box.json(["sync"], OVEN);
  box.write({ [`${box.folderOf("oven")}/memory/unsent.md`]: "Not sent yet\n" });
  const restore = checkpoint(box);
  let step = 0;
  for (; runAndKill(box, ["undo"], step, OVEN).status === null; step++) {
    box.run(["sync"], OVEN);
    expect(onRemote(), `step ${step}`).toEqual(expect.arrayContaining(["firing.md", "glazes.md"]));
    restore();
  }
  expect(step).toBeGreaterThan(10);
});
