import { once } from "node:events";
import fs from "node:fs";
import { expect, test } from "vitest";
import { expectSound, facts } from "../notes/support.ts";
import { runAndKill } from "../support/kill.ts";
import { needs } from "../support/needs.ts";
import { BRANCH, machines, syncAll, wipe } from "./support.ts";

const script = (file, body) => {
  needs("posix");
  fs.mkdirSync(file.replace(/\/[^/]*$/, ""), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
};

test("a lost folder is restored, even after new saves, but forgetting every note is synced", async () => {
  const { all } = await machines(2, facts(3));
  const [a, b] = all;
  const before = a.files();
  wipe(a);
  expect(await a.sync()).toMatchObject({ restored: true, sent: [] });
  expect(a.files()).toEqual(before);
  wipe(a);
  await a.memory.remember("Fact 1", { name: "fact-1" });
  await a.memory.remember("Brand new");
  await syncAll(all);
  expect((await b.memory.notes()).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["fact-2", "fact-3", "brand-new"]),
  );
  await a.memory.forget((await a.memory.notes()).map(({ name }) => name));
  await syncAll(all);
  expect(await b.memory.notes()).toEqual([]);
});

test.each(["rewound", "deleted", "emptied"])("a branch that was %s deletes nothing", async (how) => {
  const { all, git, commit } = await machines(2, facts(2));
  await all[0].memory.remember("Use the blue queue");
  await syncAll(all);
  const before = all[0].files();
  if (how === "rewound") git(["update-ref", `refs/heads/${BRANCH}`, `${BRANCH}~1`]);
  if (how === "deleted") git(["update-ref", "-d", `refs/heads/${BRANCH}`]);
  if (how === "emptied") commit(Object.keys(before).map((name) => ["", name]));
  expect(await all[0].sync()).toMatchObject({ rewritten: true, received: [] });
  await syncAll(all);
  expect(all[1].files()).toEqual(before);
  expect(git(["show", `${BRANCH}:use-the-blue-queue.md`])).toContain("blue");
});

test("a machine that is far behind still finds its merge base", async () => {
  const { all, commit } = await machines(1, facts(2));
  commit([["", "fact-1.md"]]);
  for (let n = 0; n < 52; n++) commit([["100644", "fact-2.md", `Version ${n}\n`]]);
  expect(await all[0].sync()).not.toHaveProperty("rewritten");
  expect(Object.keys(all[0].files())).toEqual(["MEMORY.md", "fact-2.md"]);
});

test("offline, or with a push rejected, it says why and the next run finishes", async () => {
  const { all, remote, git } = await machines(1, facts(1));
  const [a] = all;
  await a.memory.remember("Use the blue queue");
  fs.renameSync(remote, `${remote}.away`);
  expect(a.run(["sync"])).toMatchObject({ status: 2, stderr: expect.stringContaining("Cannot reach") });
  fs.renameSync(`${remote}.away`, remote);
  script(`${remote}/hooks/pre-receive`, "echo closed for repairs; exit 1");
  await expect(a.sync()).rejects.toThrow(/Cannot push to .*closed for repairs/);
  expect(await a.memory.syncStatus()).toMatchObject({
    unsent: 2,
    failure: { message: expect.stringContaining("repairs") },
  });
  fs.rmSync(`${remote}/hooks/pre-receive`);
  await a.sync();
  expect(await a.memory.syncStatus()).toMatchObject({ unsent: 0, failure: null });
  expect(git(["show", `${BRANCH}:use-the-blue-queue.md`])).toContain("blue");
});

test("a kill after any step loses nothing, and does not turn a later edit into a conflict", async () => {
  const { all } = await machines(2, facts(2));
  const [a, b] = all;
  let at = 0;
  for (let status = null; status !== 0; at++) {
    await b.memory.remember(`Theirs ${at}`, { name: "fact-2" });
    await b.sync();
    await a.memory.remember(`Ours ${at}`, { name: "fact-1" });
    ({ status } = runAndKill(a, ["sync"], at));
    await a.memory.remember(`Later ${at}`, { name: "fact-1" });
    expect((await a.sync()).conflicts).toEqual([]);
    await b.sync();
    expect(a.files()).toEqual(b.files());
    expect([a.read("memory/fact-1.md"), a.read("memory/fact-2.md")].join()).toMatch(
      RegExp(`Later ${at}.*Theirs ${at}`, "s"),
    );
    expect(a.exists("home/.carryover/sync/scratch")).toBe(false);
  }
  expect(at).toBeGreaterThan(6);
});

test("syncs that start together, on one machine and on several, all succeed", async () => {
  const { all } = await machines(3, facts(1));
  for (const [n, machine] of all.entries()) await machine.memory.remember(`Shard ${n} is live`);
  const runs = [...all, ...all].map(async (machine) => (await once(machine.start(["sync"]), "exit"))[0]);
  expect(await Promise.all(runs)).toEqual([0, 0, 0, 0, 0, 0]);
  await syncAll(all);
  expect(await all[0].memory.notes()).toHaveLength(4);
  expectSound(all[0].memoryDir);
});

test("the user's hooks, signing and line-end settings change nothing", async () => {
  const { all } = await machines(2, facts(1));
  const [a, b] = all;
  for (const hook of ["pre-commit", "pre-push", "pre-receive", "reference-transaction"])
    script(a.path(`hooks/${hook}`), "exit 1");
  a.write({
    "home/.gitconfig": `[core]\nhooksPath=${a.path("hooks")}\nautocrlf=true\n[commit]\ngpgSign=true\n[push]\ngpgSign=true\npushOption=x\n[user]\nuseConfigOnly=true\n[safe]\nbareRepository=explicit\n`,
    "memory/crlf.md": "One\r\nTwo\r\n",
  });
  await syncAll(all);
  expect(b.read("memory/crlf.md")).toBe("One\r\nTwo\r\n");
});
