// Two names that differ only in letter case or Unicode form are one file on many disks, so no command creates such a pair.
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const namesOf = async (memory, options) => (await memory.notes(options)).map(({ name }) => name).sort();

test.each([
  ["Deploy", "deploy"],
  ["Ops/Deploy", "ops/deploy"],
])("`remember` replaces the note %s when it is given the name %s", async (stored, name) => {
  const memory = await sandbox({ [`memory/${stored}.md`]: "Deploy on Monday\n" }).open();
  await expect(memory.remember("Deploy on Friday", { name, replace: false })).rejects.toMatchObject({
    code: "conflict",
  });
  expect(await memory.remember("Deploy on Friday", { name })).toMatchObject({ name: stored, status: "updated" });
  expect(await namesOf(memory)).toEqual([stored]);
});

test("a new note goes into the folder that exists in another case", async () => {
  const memory = await sandbox({ "memory/Ops/deploy.md": "Deploy on Monday\n" }).open();
  expect(await memory.remember("Back up daily", { name: "ops/backup" })).toMatchObject({ name: "Ops/backup" });
});

test("a name that is derived from the text avoids another note's name in any case", async () => {
  const box = sandbox({ "memory/Use-Pnpm.md": "Never run npm here\n" });
  const memory = await box.open();
  await memory.remember("Use pnpm");
  expect(await namesOf(memory)).toEqual(["Use-Pnpm", expect.stringMatching(/^use-pnpm-\w{6}$/)]);
  expect(box.read("memory/Use-Pnpm.md")).toBe("Never run npm here\n");
});

test("a process that has saved before sees the names that were there and those that came since", async () => {
  const box = sandbox({ "memory/Use-Pnpm.md": "Never run npm here\n" });
  const memory = await box.open();
  for (const day of ["Monday", "Tuesday", "Friday", "Sunday"]) await memory.remember(`Back up on ${day}`);
  box.write({ "memory/Use-Tabs.md": "Never indent with spaces\n" });
  expect((await memory.remember("Use tabs")).name).toMatch(/^use-tabs-\w{6}$/);
  expect((await memory.remember("Use pnpm")).name).toMatch(/^use-pnpm-\w{6}$/);
});

test("a moved note is renamed if a different note has its name in another case", async () => {
  const box = sandbox({ "memory/deploy.md": "On Friday\n", "home/.claude/memory/Deploy.md": "On Monday\n" });
  box.json(["move", "deploy", "--global"]);
  const names = await namesOf(await box.open(), { scope: "global" });
  expect(names).toEqual(["Deploy", expect.stringMatching(/^deploy-\w{6}$/)]);
});

test.each([
  { command: "create", path: "/memories/deploy.md", file_text: "On Friday\n" },
  { command: "rename", old_path: "/memories/kiln.md", new_path: "/memories/deploy.md" },
])("the memory tool's $command refuses a name that exists in another case", async (command) => {
  const memory = await sandbox({ "memory/Deploy.md": "On Monday\n", "memory/kiln.md": "Cone 6\n" }).open();
  await expect(memory.memoryTool(command)).rejects.toThrow("already exists");
  expect(await namesOf(memory)).toEqual(["Deploy", "kiln"]);
});

test("a new rule does not take the name of a rule for other paths in another case", async () => {
  const box = sandbox({ "repo/.claude/rules/Tests.md": '---\npaths: ["test/**"]\n---\nUse Vitest\n' });
  const memory = await box.open();
  const saving = memory.instruct("Use tabs", { to: "rule", paths: ["src/**"], name: "tests" });
  await expect(saving).rejects.toThrow("is a rule for other paths");
});
