import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { defaultMemoryDir, ownMemoryDir } from "../../src/workspace/auto-memory.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const [WORK, HOME] = ["工作", "私人"];
const SETTINGS = ".claude/settings.local.json";

function machine(names = [WORK, HOME]) {
  const box = sandbox();
  for (const name of names) box.git(["init", "-q", box.path(name)]);
  const where = box.workspace();
  const shared = defaultMemoryDir(where, box.path(names[0]));
  return {
    ...box,
    shared,
    own: (name) => ownMemoryDir(where, box.path(name)),
    names: (cwd) =>
      box
        .json(["notes"], { cwd })
        .map(({ name }) => name)
        .sort(),
    /** Saves a note in the shared folder as Claude Code does, in a session of the project `cwd` if there is one. */
    saveAsClaude(name, text, cwd) {
      const origin = cwd
        ? `metadata:\n  originSessionId: ${addSession(box, ["Hello"], { cwd: box.path(cwd) }).id}\n`
        : "";
      box.write({ [`${shared}/${name}.md`]: `---\nname: ${name}\ndescription: ${text}\n${origin}---\n\n${text}\n` });
      fs.appendFileSync(`${shared}/MEMORY.md`, `- [${name}](${name}.md) — ${text}\n`);
    },
  };
}

function mixedMachine() {
  const box = machine();
  box.saveAsClaude("invoices", "Invoices go to the quartermaster", WORK);
  box.saveAsClaude("dentist", "The dentist is in Marzipan Street", HOME);
  box.saveAsClaude("unsigned", "Nobody signed this one");
  return box;
}

describe("when the default folder has another project's notes", () => {
  test.each([
    [WORK, HOME],
    ["a-b", "a/b"],
    ["a_b", "a.b"],
  ])("when %s has notes, the first write in %s gives that project its own folder, and says so", (first, second) => {
    const box = machine([first, second]);
    box.json(["remember", "Invoices are monthly"], { cwd: first });
    expect(box.names(second)).toEqual([]);
    expect(box.json(["search", "invoices"], { cwd: second })).toEqual([]);
    expect(box.exists(`${second}/${SETTINGS}`)).toBe(false);

    const { stdout, stderr } = box.run(["remember", "Dentist on Friday"], { cwd: second });
    expect(stdout).toContain("its own memory folder");
    expect(stderr).toContain(box.own(second));
    expect(JSON.parse(box.read(`${second}/${SETTINGS}`))).toEqual({ autoMemoryDirectory: box.own(second) });
    expect(box.git(["status", "--porcelain"], { cwd: second })).toBe("");
    expect([box.names(first), box.names(second)]).toEqual([["invoices-are-monthly"], ["dentist-on-friday"]]);
    const roots = box.json(["projects"]).map(({ root }) => root);
    expect(roots.sort()).toEqual([box.path(first), box.path(second)].sort());

    box.json(["forget", "--all", "--forever", "--yes"], { cwd: first });
    expect(box.names(second)).toEqual(["dentist-on-friday"]);
  });

  test("a sync sends nothing of the other project, and what it receives goes into the own folder", () => {
    const box = machine();
    box.git(["init", "-q", "--bare", box.path("remote")]);
    const sync = (cwd, ...more) => box.json(["sync", box.path("remote"), "--name", "home", ...more], { cwd });
    box.json(["remember", "Invoices are monthly"], { cwd: WORK });
    box.json(["remember", "Dentist on Friday"]);
    sync("repo");
    sync(HOME, "--dry-run");
    expect(box.exists(`${HOME}/${SETTINGS}`)).toBe(false);
    expect(sync(HOME).sent).toEqual([]);
    expect(box.read(`${HOME}/${SETTINGS}`)).toContain(box.own(HOME));
    expect([box.names(WORK), box.names(HOME)]).toEqual([["invoices-are-monthly"], ["dentist-on-friday"]]);
    expect(box.git(["log", "--all", "-p"], { cwd: "remote" })).not.toContain("nvoices");
  });

  test("a note that is moved to the project goes into its own folder", () => {
    const box = machine();
    for (const text of ["Invoices are monthly", "Dentist on Friday"]) box.json(["remember", text], { cwd: WORK });
    box.json(["move", "dentist-on-friday", "--project", box.path(HOME)], { cwd: WORK });
    expect(box.read(`${HOME}/${SETTINGS}`)).toContain(box.own(HOME));
    expect([box.names(WORK), box.names(HOME)]).toEqual([["invoices-are-monthly"], ["dentist-on-friday"]]);
  });

  test.each([
    [WORK, HOME],
    [HOME, WORK],
  ])("purge in %s deletes its folder and its history, and nothing of %s", (purged, other) => {
    const box = machine();
    const words = { [WORK]: "nougat", [HOME]: "marzipan" };
    for (const cwd of [WORK, HOME]) box.json(["remember", words[cwd]], { cwd });
    expect(box.json(["purge", "--yes"], { cwd: purged }).notes).toEqual([words[purged]]);
    expect([box.names(purged), box.names(other)]).toEqual([[], [words[other]]]);
    expect(box.read("home/.carryover/history.db")).not.toContain(words[purged]);
  });

  test.each([WORK, HOME])("relink follows %s to a new place", (moved) => {
    const box = machine();
    for (const cwd of [WORK, HOME]) box.json(["remember", cwd === moved ? "Moving" : "Staying"], { cwd });
    fs.renameSync(box.path(moved), box.path("elsewhere"));
    if (moved === HOME)
      expect(box.json(["doctor"], { cwd: "elsewhere" })).toContainEqual(
        expect.objectContaining({ target: box.path(HOME) }),
      );
    box.json(["relink", box.path(moved), "--yes"], { cwd: "elsewhere" });
    expect([box.names("elsewhere"), box.names(moved === WORK ? HOME : WORK)]).toEqual([["moving"], ["staying"]]);
  });

  test("a trusted copy of the project does not share the original's folder", () => {
    const box = machine();
    for (const cwd of [WORK, HOME]) box.json(["remember", "A first note"], { cwd });
    fs.cpSync(box.path(HOME), box.path("copy"), { recursive: true });
    box.json(["trust"], { cwd: "copy" });
    box.json(["remember", "A second note"], { cwd: "copy" });
    expect([box.names(HOME), box.names("copy")]).toEqual([["a-first-note"], ["a-second-note"]]);
  });

  test("a later project with the same slug is kept separate too", () => {
    const box = machine([WORK]);
    box.json(["remember", "Invoices are monthly"], { cwd: WORK });
    fs.mkdirSync(box.path(HOME));
    expect(box.json(["remember", "Dentist on Friday"], { cwd: HOME }).path).toContain(box.own(HOME));
  });

  test("Claude Code's notes are the other project's where only that one has sessions", () => {
    const box = machine();
    addSession(box, ["Hello"], { cwd: box.path(WORK) });
    box.saveAsClaude("invoices", "Invoices are monthly");
    expect(box.json(["remember", "Dentist on Friday"], { cwd: HOME }).path).toContain(box.own(HOME));
    expect(box.names(WORK)).toEqual(["invoices"]);
  });

  test("the memory tool moves the project, and keeps its other settings", async () => {
    const box = machine();
    box.write({ [`${HOME}/${SETTINGS}`]: '{"model": "opus"}' });
    box.json(["remember", "Invoices are monthly"], { cwd: WORK });
    const memory = await box.open({ cwd: HOME });
    expect(await memory.memoryTool({ command: "view", path: "/memories" })).not.toContain("invoices");
    await memory.memoryTool({ command: "create", path: "/memories/dentist.md", file_text: "Friday" });
    expect(JSON.parse(box.read(`${HOME}/${SETTINGS}`))).toEqual({ autoMemoryDirectory: box.own(HOME), model: "opus" });
    expect(box.names(HOME)).toEqual(["dentist"]);
  });

  test("a tracked settings file is left alone, and the note is still kept apart", () => {
    const box = machine();
    box.write({ [`${HOME}/${SETTINGS}`]: "{}" });
    box.git(["add", "-f", SETTINGS], { cwd: HOME });
    box.json(["remember", "Invoices are monthly"], { cwd: WORK });
    expect(box.run(["remember", "Dentist on Friday"], { cwd: HOME }).stderr).toContain("git rm --cached");
    expect(box.read(`${HOME}/${SETTINGS}`)).toBe("{}");
    expect([box.names(WORK), box.names(HOME)]).toEqual([["invoices-are-monthly"], ["dentist-on-friday"]]);
  });

  test("the notes survive `git clean`, and the next write restores the setting", () => {
    const box = machine();
    for (const cwd of [WORK, HOME]) box.json(["remember", "A first note"], { cwd });
    box.git(["clean", "-xfdq"], { cwd: HOME });
    expect(box.names(HOME)).toEqual(["a-first-note"]);
    box.json(["remember", "A second note"], { cwd: HOME });
    expect(box.read(`${HOME}/${SETTINGS}`)).toContain(box.own(HOME));
  });

  test("an instruction can be undone, and moves nothing", () => {
    const box = machine();
    box.json(["remember", "Invoices are monthly"], { cwd: WORK });
    box.json(["remember", "Use tabs", "--to", "project"], { cwd: HOME });
    box.json(["undo"], { cwd: HOME });
    expect(fs.readdirSync(box.path(HOME))).toEqual([".git"]);
    expect(box.run(["undo"], { cwd: HOME }).status).toBe(2);
    expect(box.names(WORK)).toEqual(["invoices-are-monthly"]);
  });
});

test("undo never reverts an instruction change by another project with the same slug", () => {
  const box = machine();
  box.json(["remember", "Use tabs", "--to", "project"], { cwd: WORK });
  expect(box.run(["undo"], { cwd: HOME }).status).toBe(2);
  expect(box.read(`${WORK}/CLAUDE.md`)).toContain("Use tabs");
});

test("a rename that keeps the slug keeps the notes", () => {
  const box = machine([WORK]);
  box.json(["remember", "Invoices are monthly"], { cwd: WORK });
  fs.renameSync(box.path(WORK), box.path(HOME));
  expect(box.json(["remember", "Dentist on Friday"], { cwd: HOME }).path).toContain(box.shared);
  expect(box.names(HOME)).toHaveLength(2);
});

test("a repository's settings gain no other folder, and no trust", () => {
  const box = machine();
  for (const cwd of [WORK, HOME]) box.json(["remember", "A private note"], { cwd });
  const forged = [
    [SETTINGS, box.own(HOME)],
    [SETTINGS, box.shared],
    [SETTINGS, `${box.own("repo")}/../../${box.own(HOME).split("/").at(-2)}/memory`],
    [".claude/settings.json", box.own("repo")],
  ];
  for (const [file, autoMemoryDirectory] of forged) {
    fs.rmSync(box.path("repo/.claude"), { recursive: true, force: true });
    box.write({ [`repo/${file}`]: { autoMemoryDirectory } });
    expect(box.run(["notes"]).stderr).toContain("carryover trust");
    expect(box.run(["remember", "Planted"]).status).toBe(2);
    box.run(["purge", "--yes"]);
  }
  expect([box.names(WORK), box.names(HOME)]).toEqual([["a-private-note"], ["a-private-note"]]);
});

describe("when the folder already has both projects' notes", () => {
  test("saving works, and each project reads only what may be its own", async () => {
    const box = mixedMachine();
    expect(box.json(["remember", "Payroll is weekly"], { cwd: WORK }).path).toContain(box.shared);
    expect(box.names(WORK)).toEqual(["invoices", "payroll-is-weekly", "unsigned"]);
    expect(box.names(HOME)).toEqual(["dentist", "unsigned"]);
    const [work, home] = [await box.open({ cwd: WORK }), await box.open({ cwd: HOME })];
    for (let round = 0; round < 3; round++) {
      expect(await home.recall("Which dentist is in Marzipan Street?")).toMatchObject([{ name: "dentist" }]);
      expect(await work.recall("Which dentist is in Marzipan Street?")).toEqual([]);
      expect(await work.search("marzipan")).toEqual([]);
    }
    expect((await work.openText("MEMORY.md")).text).not.toContain("Marzipan");
  });

  test("a text that the other project has saved is saved again, and a full index still folds", async () => {
    const box = mixedMachine();
    box.json(["remember", "Payroll is weekly"], { cwd: WORK });
    for (let n = 0; n < 200; n++) box.saveAsClaude(`filler-${n}`, `Filler ${n}`);
    const saved = box.json(["remember", "Payroll is weekly"], { cwd: HOME });
    expect(saved).toMatchObject({ status: "created", folding: expect.anything() });
    box.json(["forget", saved.name, "--forever", "--yes"], { cwd: HOME });
    expect(box.json(["doctor"], { cwd: WORK }).filter(({ severity }) => severity === "error")).toEqual([]);
    expect(box.names(WORK)).toContain("payroll-is-weekly");
  });

  test("a hook gives the agent no line from the other project", () => {
    const box = mixedMachine();
    const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.path(WORK) });
    const { stdout } = box.run(["hook", "codex"], { cwd: WORK, input });
    expect(stdout).toContain("quartermaster");
    expect(stdout).not.toContain("Marzipan");
  });

  test("nothing sends or erases its notes in bulk", () => {
    const box = mixedMachine();
    box.git(["init", "-q", "--bare", box.path("remote")]);
    for (const args of [
      ["sync", box.path("remote"), "--name", "work"],
      ["forget", "--all", "--yes"],
      ["forget", "--all", "--forever", "--yes"],
    ]) {
      expect(box.run(args, { cwd: WORK }).stderr, args.join(" ")).toContain("carryover review");
    }
    expect(fs.readdirSync(box.shared)).toHaveLength(4);
    expect(box.git(["for-each-ref"], { cwd: "remote" })).toBe("");
  });

  test("no command changes the other project's note", async () => {
    const box = mixedMachine();
    box.json(["remember", "Payroll is weekly"], { cwd: WORK });
    const before = box.read(`${box.shared}/invoices.md`);
    for (const args of [["forget", "invoices"], ["remember", "x", "--name", "invoices"], ["undo"]])
      expect(box.run(args, { cwd: HOME }).status, args[0]).toBe(2);
    const memory = await box.open({ cwd: HOME });
    const old_str = box.read(`${box.shared}/MEMORY.md`).split("\n")[0];
    const replace = memory.memoryTool({ command: "str_replace", path: "/memories/MEMORY.md", old_str, new_str: "" });
    await expect(replace).rejects.toMatchObject({ code: "conflict" });
    box.run(["doctor", "--fix", "--yes"], { cwd: HOME });
    box.json(["purge", "--yes"], { cwd: HOME });
    expect(box.read(`${box.shared}/invoices.md`)).toBe(before);
    expect(box.read(`${box.shared}/MEMORY.md`)).toMatch(/invoices\.md.*payroll/s);
  });

  test("separating moves only what is proven or claimed, and can be undone", async () => {
    const box = mixedMachine();
    box.write({ [`${HOME}/${SETTINGS}`]: '{"env": {"WORD": "nougat"}}' });
    const [work, home] = [await box.open({ cwd: WORK }), await box.open({ cwd: HOME })];
    expect(await home.separation()).toMatchObject({ own: [{ name: "dentist" }], unknown: [{ name: "unsigned" }] });
    await expect(home.separate({ claim: ["invoices"] })).rejects.toMatchObject({ code: "not-found" });

    await home.separate();
    expect([box.names(WORK), box.names(HOME)]).toEqual([["invoices", "unsigned"], ["dentist"]]);
    expect(box.git(["status", "--porcelain"], { cwd: HOME })).toBe("");
    expect(JSON.stringify(await home.history())).not.toContain("nougat");
    expect(await work.separation()).toMatchObject({ unknown: [{ name: "unsigned" }] });

    await home.undo();
    expect(JSON.parse(box.read(`${HOME}/${SETTINGS}`))).toEqual({ env: { WORD: "nougat" } });
    expect(box.names(HOME)).toEqual(["dentist", "unsigned"]);

    await home.separate();
    await home.separate({ claim: ["unsigned"] });
    expect([box.names(WORK), box.names(HOME)]).toEqual([["invoices"], ["dentist", "unsigned"]]);
    expect([await work.separation(), await home.separation()]).toEqual([null, null]);
  });
});
