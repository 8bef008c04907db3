import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { machines } from "./support.ts";

const [WORK, HOME] = [{ cwd: "工作" }, { cwd: "私人" }];

/** Two projects with one default memory folder. The first has a note. */
async function namesakes() {
  const { remote, git, objects } = await machines(0);
  const box = sandbox();
  for (const { cwd } of [WORK, HOME]) box.git(["init", "-q", box.path(cwd)]);
  box.json(["remember", "Invoices are monthly", "--name", "invoices"], WORK);
  const shared = box.workspace(WORK).autoMemory.dir;
  function saveAsClaudeInHome() {
    const { id } = addSession(box, ["Hello"], { cwd: box.path(HOME.cwd) });
    box.write({ [`${shared}/dentist.md`]: `---\nmetadata:\n  originSessionId: ${id}\n---\n\nDentist on Friday\n` });
    fs.appendFileSync(`${shared}/MEMORY.md`, "- [Dentist](dentist.md) — Dentist on Friday\n");
  }
  const onBranch = (name) =>
    git(["ls-tree", "--name-only", `carryover/${name}`])
      .trim()
      .split("\n");
  return { box, remote, git, objects, shared, saveAsClaudeInHome, onBranch };
}

test("each project sends only its own notes, and receives into its own folder", async () => {
  const { box, remote, onBranch } = await namesakes();
  const laptop = sandbox({ "memory/dentist.md": "Dentist on Friday\n" });
  laptop.json(["sync", remote, "--name", "home"]);
  box.json(["sync", remote, "--name", "work"], WORK);
  expect(box.json(["sync", remote, "--name", "home"], HOME)).toMatchObject({ sent: [] });
  box.json(["remember", "Vet on Monday", "--name", "vet"], HOME);
  for (const project of [WORK, HOME]) box.json(["sync"], project);
  expect([onBranch("work"), onBranch("home")]).toEqual([
    ["MEMORY.md", "invoices.md"],
    ["MEMORY.md", "dentist.md", "vet.md"],
  ]);
});

test("a folder that becomes mixed is not sent, and the sync goes on once it is separated", async () => {
  const { box, remote, objects, saveAsClaudeInHome } = await namesakes();
  box.json(["sync", remote, "--name", "work"], WORK);
  saveAsClaudeInHome();
  for (const args of [["sync"], ["sync", "--background"], ["sync", "--dry-run"], ["sync", "--all-projects"]])
    expect(box.run(args, WORK).status).toBe(2);
  expect(box.run(["sync", "--status"], WORK).stdout).toContain("shares its memory folder");
  await (await box.open(WORK)).separate();
  expect(box.json(["sync"], WORK)).toMatchObject({ sent: [], received: [] });
  expect(objects()).not.toMatch(/dentist/i);
});

test("another project's notes that were sent before the separation leave the branch, and do not come back", async () => {
  const { box, remote, git, shared, saveAsClaudeInHome, onBranch } = await namesakes();
  // With no trace of the other project, its note looks like one of this project.
  fs.renameSync(box.path(HOME.cwd), box.path("away"));
  saveAsClaudeInHome();
  const note = box.read(`${shared}/dentist.md`);
  const transcript = `${shared}/../${/SessionId: (.*)/.exec(note)[1]}.jsonl`;
  fs.renameSync(transcript, box.path("away/transcript"));
  box.json(["sync", remote, "--name", "work"], WORK);
  expect(onBranch("work")).toContain("dentist.md");
  fs.renameSync(box.path("away/transcript"), transcript);
  fs.renameSync(box.path("away"), box.path(HOME.cwd));

  await (await box.open(WORK)).separate();
  box.json(["sync"], WORK);
  expect(onBranch("work")).toEqual(["MEMORY.md", "invoices.md"]);
  expect(git(["show", "carryover/work:MEMORY.md"])).not.toContain("Dentist");
  expect(box.json(["notes"], WORK)).toMatchObject([{ name: "invoices" }]);
  expect(box.read(`${shared}/dentist.md`)).toBe(note);
});
