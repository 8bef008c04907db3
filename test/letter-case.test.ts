// `npm run test:case` runs these on a disk that ignores letter case. Some hold on both kinds of disk.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { memoryOf, note } from "./doctor/support.ts";
import { ignoresCase } from "./support/disk.ts";
import { sandbox } from "./support/sandbox.ts";
import { snapshot } from "./support/snapshot.ts";
import { addSession } from "./support/transcripts.ts";
import { machines, syncAll } from "./sync/support.ts";

const names = async (memory) => (await memory.notes()).map(({ name }) => name).sort();

test.each([
  ["repo/claude.md", "never-loaded", {}],
  ["repo/agents.md", "never-loaded", {}],
  ["repo/api/Claude.md", "never-loaded", {}],
  ["repo/.claude/Rules", "never-loaded", { "repo/.claude/Rules/a.md": "Be brief.\n" }],
  ["repo/.Claude", "letter-case", { "repo/.Claude/rules/a.md": "Be brief.\n" }],
  ["repo/.claude/Settings.json", "letter-case", { "repo/.claude/Settings.json": {} }],
  ["repo/CLAUDE.md", "broken-import", { "repo/CLAUDE.md": "@Docs/a.md\n", "repo/docs/A.md": "Be brief.\n" }],
])("doctor says once that %s depends on the disk", async (name, codeOnLinux, files) => {
  const box = sandbox(Object.keys(files).length > 0 ? files : { [name]: "Be brief.\n" });
  expect(await (await box.open()).doctor()).toMatchObject([
    {
      code: ignoresCase ? "letter-case" : codeOnLinux,
      path: expect.stringContaining(box.path(name)),
      message: expect.stringContaining("only on disks that ignore letter case"),
    },
  ]);
});

test("a note from Linux does not replace one whose name or folder differs only in case", async () => {
  const { all, commit } = await machines(2, memoryOf({ deploy: "Deploy on Fridays.", "api/port": "Port 80." }));
  all[0].write({ "memory/cache.md": note("Clear the cache.") });
  commit([
    ["100644", "Cache.md", note("Keep the cache.")],
    ["100644", "API/host.md", note("The host is kiln.")],
    ["100644", "API/Port.md", note("Port 443.")],
  ]);
  await syncAll(all);
  const texts = Object.values(all[0].files()).join("");
  for (const text of ["Fridays", "Clear the", "Keep the", "is kiln", "Port 80.", "Port 443."])
    expect(texts).toContain(text);
  expect(await all[0].sync()).toMatchObject({ sent: [], received: [] });
});

test.runIf(!ignoresCase)("two projects whose names differ only in case are not taken for one", async () => {
  const box = sandbox({ "REPO/a": "" });
  for (const cwd of [box.cwd, box.path("REPO")]) addSession(box, ["Which port?", "8080."], { cwd });
  const memory = await box.open();
  await memory.setTrust(true);
  expect(await memory.projects()).toHaveLength(2);
  await (await box.open({ cwd: "REPO" })).setTrust(false);
  expect(box.read("home/.carryover/trust.json")).toContain(box.cwd);
});

describe.runIf(ignoresCase)("on a disk that ignores case", () => {
  test("a file that loads is not also skipped, and `why` agrees", async () => {
    const box = sandbox({ "repo/claude.md": "Be brief.\n", "repo/api/claude.md": "Use REST.\n" });
    const memory = await box.open();
    expect(await memory.context()).toMatchObject({ files: [{ path: box.path("repo/CLAUDE.md") }], skipped: [] });
    expect(await memory.why("claude.md")).toMatchObject([{ reaches: "start" }]);
    expect(await memory.why("api/claude.md")).toMatchObject([{ path: box.path("repo/api/CLAUDE.md") }]);
  });

  test("a file with two spellings is checked once, and given to another host once", async () => {
    const box = sandbox({
      "repo/CLAUDE.md": "@a.md\n@A.md\n",
      "repo/a.md": "Always run the linter before a commit.\n",
    });
    expect(await (await box.open()).doctor()).toMatchObject([{ code: "letter-case", line: 2 }]);
    const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.cwd });
    expect(box.run(["hook", "codex"], { input }).stdout.match(/run the linter/g)).toHaveLength(1);
  });

  test("a project is one project under every spelling, even once it is deleted", async () => {
    const box = sandbox(memoryOf({ deploy: "Deploy on Fridays." }));
    for (const dir of ["repo", "REPO", "gone", "Gone"])
      addSession(box, ["Fix it.", { edit: box.path(`${dir}/${dir}.ts`), content: "" }], { cwd: box.path(dir) });
    for (const cwd of ["repo", "Repo"]) {
      const memory = await box.open({ cwd });
      expect((await memory.projects()).map(({ sessions }) => sessions)).toEqual([2, 2]);
      expect(await memory.sessions()).toHaveLength(2);
      expect(await memory.sessions({ file: "rePo.ts" })).toHaveLength(2);
      expect(await memory.doctor()).toEqual([]);
      await expect(memory.move("deploy", box.path("REPO"))).rejects.toThrow(/same memory folder/);
    }
    expect((await (await box.open({ cwd: "Repo" })).purge()).sessions).toHaveLength(2);
  });

  test("trust that was given under one spelling holds, and can be revoked, under another", async () => {
    const box = sandbox({ "repo/.claude/settings.json": { autoMemoryDirectory: "~/notes" } });
    const [memory, other] = [await box.open(), await box.open({ cwd: "REPO" })];
    await memory.setTrust(true);
    expect(await other.notes()).toEqual([]);
    await other.setTrust(false);
    await expect(memory.notes()).rejects.toThrow(/chooses the memory folder/);
  });

  test.each([
    ["remember", (memory) => memory.remember("Deploy on Mondays.", { name: "DEPLOY" }), ["Deploy"]],
    ["forget", (memory) => memory.forget("deploy"), []],
    ["the memory tool", (memory) => memory.memoryTool({ command: "delete", path: "/memories/DEPLOY.md" }), []],
    ["move", (memory) => memory.move("deploy", { scope: "global" }), []],
  ])("%s keeps the index and the history right for a name in another case", async (_, change, left) => {
    const box = sandbox(memoryOf({ Deploy: "Deploy on Fridays." }));
    const [memory, before] = [await box.open(), snapshot(box.memoryDir)];
    await change(memory);
    expect(await names(memory)).toEqual(left);
    expect(Object.values(snapshot(box.home)).join("")).not.toMatch(/deploy\.md|DEPLOY\.md/);
    await memory.undo();
    expect(snapshot(box.memoryDir)).toEqual(before);
  });

  test("a new, moved or restored note never replaces one in another case", async () => {
    const box = sandbox({
      ...memoryOf({ "Use-Tabs": "Indent Go." }),
      "home/.claude/memory/USE-TABS.md": note("Go on."),
    });
    const memory = await box.open();
    expect((await memory.remember("Use tabs")).name).toMatch(/^use-tabs-/);
    const moved = await memory.move("use-tabs", { scope: "global" });
    expect(box.read("home/.claude/memory/USE-TABS.md")).toContain("Go on.");
    box.write({ "memory/use-TABS.md": note("Newer.") });
    await expect(memory.undo(moved.change)).rejects.toThrow(/changed again later/);
    expect(box.read("memory/use-TABS.md")).toContain("Newer.");
  });

  test("memory.md is the index, and not a note", async () => {
    const box = sandbox({ "memory/memory.md": "- [a](a.md)\n", "memory/a.md": note("Port 80.") });
    const memory = await box.open();
    expect(await names(memory)).toEqual(["a"]);
    expect(await memory.doctor()).toMatchObject([{ code: "letter-case", path: box.path("memory/memory.md") }]);
    await expect(memory.forget("memory")).rejects.toThrow(/no note/);
    await memory.remember("Use tabs");
    expect(box.read("memory/MEMORY.md")).toMatch(/a\.md.*use-tabs\.md/s);
    await memory.forget("a");
    expect((await memory.history())[0].files).toHaveLength(2);
    expect(box.read("memory/MEMORY.md")).not.toContain("a.md");
    await memory.undo();
    expect(await names(memory)).toEqual(["a", "use-tabs"]);
  });

  test("a link in another case is corrected, and the note is not listed twice", async () => {
    const box = sandbox({ "memory/MEMORY.md": "- [Port](Port.md)\n", "memory/port.md": note("Port 80.") });
    const memory = await box.open();
    expect(await memory.doctor()).toMatchObject([{ code: "letter-case", line: 1 }]);
    await memory.repair();
    expect(box.read("memory/MEMORY.md")).toBe("- [Port](port.md)\n");
  });

  test("a file that cannot be synced is not replaced under another spelling", async () => {
    const { all, commit } = await machines(1, memoryOf({ deploy: "Deploy on Fridays." }));
    all[0].write({ "memory/Menu.md": Buffer.from("caf\xe9", "latin1") });
    commit([["100644", "menu.md", note("Tea.")]]);
    await all[0].sync();
    expect(fs.readFileSync(all[0].path("memory/Menu.md"), "latin1")).toBe("caf\xe9");
  });
});
