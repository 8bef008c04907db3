import fs from "node:fs";
import { expect, test } from "vitest";
import { expectSound, facts } from "../notes/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { BRANCH, machines, syncAll, wipe } from "./support.ts";

test("a failing remote does not replace a working one, and is not offered to other projects", async () => {
  const { all, remote, git } = await machines(1, facts(1));
  const [a] = all;
  const closed = a.path("closed.git");
  a.git(["init", "-q", "--bare", closed]);
  fs.mkdirSync(`${closed}/hooks`, { recursive: true });
  fs.writeFileSync(`${closed}/hooks/pre-receive`, "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  a.edit("fact-1.md", "Fact 1", "Edited");
  for (const wrong of [`${remote}x`, closed]) {
    expect(a.run(["sync", wrong])).toMatchObject({ status: 2, stderr: expect.stringContaining("still syncs with") });
    expect(await a.memory.syncStatus()).toMatchObject({ remote, unsent: 1, failure: null });
  }
  expect(await a.sync()).toMatchObject({ conflicts: [], received: [] });
  expect(git(["show", `${BRANCH}:fact-1.md`])).toContain("Edited");
  fs.rmSync(`${closed}/hooks/pre-receive`);
  await a.sync({ remote: closed });
  expect(await a.memory.syncStatus()).toMatchObject({ remote: closed, unsent: 0 });

  const fresh = await sandbox().open();
  await expect(fresh.sync({ remote: `${remote}x`, name: "kiln" })).rejects.toThrow("Cannot reach");
  expect(await fresh.syncRemotes()).toEqual([]);
});

test.each([
  ["written afresh by an agent", { "memory/fact-1.md": "Afresh\n", "memory/MEMORY.md": "- [New](fact-1.md)\n" }],
  ["cut to nothing", { "memory/fact-1.md": "", "memory/fact-2.md": "", "memory/MEMORY.md": "" }],
])("a folder whose files were %s loses nothing", async (_, files) => {
  const { all } = await machines(2, facts(2));
  const [a, b] = all;
  wipe(a);
  a.write(files);
  expect(await a.sync()).toMatchObject({ restored: true });
  await b.sync();
  expect(Object.values(b.files()).join()).toMatch(/Fact 2\b/);
  expect(b.read("memory/fact-1.md")).toContain("Fact 1");
  expect(b.read("memory/MEMORY.md")).toContain("detail 2");
});

test("deleting one note by hand and rewriting the other is not treated as an accident", async () => {
  const { all } = await machines(2, facts(2));
  fs.rmSync(all[0].path("memory/fact-2.md"));
  all[0].write({ "memory/fact-1.md": "Rewritten\n" });
  await syncAll(all);
  expect(all[1].files()).toEqual({ "MEMORY.md": expect.not.stringContaining("fact-2"), "fact-1.md": "Rewritten\n" });
});

test("forgetting one note and replacing the other, or forgetting the last one, is not treated as an accident", async () => {
  const { all } = await machines(2, facts(2));
  const [a, b] = all;
  await a.memory.forget("fact-2");
  await a.memory.remember("Replaced", { name: "fact-1" });
  expect(await a.sync()).toMatchObject({ conflicts: [], received: [] });
  await b.memory.remember("Brand new");
  await b.sync();
  await a.memory.forget("fact-1");
  expect(await a.sync()).not.toHaveProperty("restored");
  expect(Object.keys(a.files())).toEqual(["MEMORY.md", "brand-new.md"]);
});

test.each([
  ["a save", {}, (a) => a.memory.remember("Brand new")],
  ["a save, beside notes", facts(2), (a) => a.memory.remember("Brand new")],
  ["an agent's new index", {}, (a) => a.write({ "memory/MEMORY.md": "# Kiln\n- Brand new\n" })],
])("the prose of a lost index is restored after %s", async (_, notes, write) => {
  const { all } = await machines(2, { ...notes, "memory/MEMORY.md": "# Kiln\n- Fire slowly\n- Glaze twice\n" });
  fs.rmSync(all[0].path("memory/MEMORY.md"));
  await write(all[0]);
  await syncAll(all);
  for (const words of ["Fire slowly", "Glaze twice", "Brand new"])
    expect(all[1].read("memory/MEMORY.md")).toContain(words);
});

test("prose that overflows the index only after a merge moves to a page, and survives later merges", async () => {
  const { all } = await machines(2, facts(1));
  const prose = (n) =>
    Array.from({ length: 40 }, (_, i) => `\`\`\`\nrun ${n}-${i}\n\`\`\`\nThen ${n}-${i}.\n`).join("");
  for (const [n, machine] of all.entries()) machine.edit("MEMORY.md", n ? /$/ : /^/, prose(n));
  await syncAll(all);
  for (const [n, machine] of all.entries()) await machine.memory.remember(`Shard ${n} is live`);
  await syncAll(all);
  const text = Object.values(all[0].files()).join("");
  expect([/^run /gm, /^Then /gm, /^```/gm].map((line) => text.match(line).length)).toEqual([80, 80, 160]);
  expect(all[1].files()).toEqual(all[0].files());
  expectSound(all[0].memoryDir);
});

test("the index is repaired before it is sent, so the next machine has nothing to repair", async () => {
  const { all } = await machines(2, { ...facts(250), "memory/unlisted.md": "Not in the index\n" });
  expect(all[1].files()).toEqual(all[0].files());
  expectSound(all[0].memoryDir);
});

test("an entry stays under its heading when an edit wins over its note's deletion", async () => {
  const index = "## Clay\n- [One](fact-1.md)\n\n## Glaze\n- [Two](fact-2.md)\n";
  const { all } = await machines(2, { ...facts(2), "memory/MEMORY.md": index });
  for (const [forgets, edits] of [all, all.toReversed()]) {
    await forgets.memory.forget("fact-1");
    edits.edit("fact-1.md", "Fact", "Fact, edited,");
    await syncAll(all);
    expect(all[0].read("memory/MEMORY.md")).toBe(index);
  }
});

test("listing a note puts no part of its secret into the index", async () => {
  const { all } = await machines(1, facts(1));
  const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  all[0].write({ "memory/deploy.md": `Use ${token}\n`, "memory/other.md": "Other\n" });
  expect(await all[0].sync()).toMatchObject({ held: [{ name: "deploy" }], mended: true, received: [] });
  expect(all[0].read("memory/MEMORY.md")).toContain("(deploy.md)");
  expect(all[0].read("memory/MEMORY.md")).not.toContain("ghp_");
});

test("a secret in the index or in a name is reported as such, on every run", async () => {
  const { all } = await machines(1, facts(1));
  const [a] = all;
  const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  a.edit("MEMORY.md", /^/, `Use ${token}\n`);
  for (const { held } of [await a.sync(), await a.sync(), await a.memory.syncStatus()])
    expect(held).toMatchObject([{ name: "MEMORY.md" }]);
  a.write({ [`memory/${token}.md`]: "Plain\n" });
  expect((await a.sync()).held).toContainEqual({
    name: "[masked]",
    reason: expect.stringMatching(/^its name contains/),
  });
});

test("sync reports that git is missing", () => {
  const a = sandbox();
  expect(a.run(["sync", a.path("remote.git")], { env: { PATH: a.path("none") } }).stderr).toContain("needs git");
});
