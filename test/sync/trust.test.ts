import { expect, test } from "vitest";
import { recordErasedNotes as eraseFromSync } from "../../src/sync/stop-and-erase.ts";
import { facts } from "../notes/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { BRANCH, dataOf, machines, syncAll } from "./support.ts";

const TOKEN = `ghp_${"aB3dE6gH9".repeat(4)}`;

test("only regular Markdown notes are accepted from an untrusted commit", async () => {
  const { all, commit, git } = await machines(1, facts(1));
  const [a] = all;
  a.write({ "outside/keep.txt": "keep" });
  a.link("memory/out", a.path("outside"));
  const names = [
    "../up.md",
    ".git/x.md",
    ".hidden.md",
    "CLAUDE.md",
    "sub/agents.md",
    "AGENTS.override.md",
    "a\\b.md",
    "run.sh",
    "con.md",
  ];
  const hostile = [
    ...names.map((name) => ["100644", name, "text\n"]),
    ["100644", ".gitattributes", "* text eol=crlf\n"],
    ["120000", "fact-1.md", "../../keep.txt"],
    ["160000", "module.md", "1".repeat(40)],
    ["100755", "exec.md", "text\n"],
    ["100644", "huge.md", "x".repeat(2 ** 20 + 1)],
    ["100644", "latin.md", "caf\xe9\n"],
    ["100644", "nul.md", "a\0b"],
  ];
  commit([...hostile, ["100644", "sub/good.md", "Good\n"], ["100644", "out/through.md", "text\n"]]);
  const { refused, held } = await a.sync();
  expect(refused.map(({ name }) => name).sort()).toEqual(hostile.map(([, name]) => name).sort());
  expect(held.map(({ name }) => name)).toEqual(["out/through"]);
  expect(Object.keys(a.files()).filter((name) => !name.startsWith("out/"))).toEqual([
    "MEMORY.md",
    "fact-1.md",
    "sub/good.md",
  ]);
  expect([a.read("memory/sub/good.md"), snapshot(a.path("outside"))]).toEqual(["Good\n", { "keep.txt": "keep" }]);
  expect((await a.sync()).sent).toEqual([]);
  expect(git(["show", `${BRANCH}:out/through.md`])).toBe("text\n");
});

test("secrets and unsyncable files are reported and not sent, until they are fixed", async () => {
  const { all, objects } = await machines(2, facts(2));
  const [a, b] = all;
  a.write({ "memory/deploy.md": `Use ${TOKEN}\n`, "memory/CLAUDE.md": "private", "memory/sessions/one.md": "private" });
  a.edit("fact-1.md", "Fact 1", `Now ${TOKEN}`);
  a.edit(
    "MEMORY.md",
    "detail 1\n",
    `${TOKEN.slice(0, 20)}…\n- [Deploy](deploy.md) — ${TOKEN.slice(0, 20)}\nToken: ${TOKEN}\n`,
  );
  expect((await a.sync()).held.map(({ name }) => name).sort()).toEqual([
    "CLAUDE",
    "MEMORY.md",
    "deploy",
    "fact-1",
    "sessions/one",
  ]);
  await b.memory.remember("Use the blue queue");
  await syncAll(all);
  expect(objects()).not.toMatch(/ghp_|private|deploy/);
  expect(b.read("memory/MEMORY.md")).toContain("detail 1");
  expect(a.read("memory/fact-1.md")).toContain(TOKEN);
  expect(await a.memory.syncStatus()).toMatchObject({ unsent: 0 });
  a.edit("deploy.md", TOKEN, "the vault");
  a.edit("MEMORY.md", /(?<=deploy.md\) — ).*/, "vault");
  await syncAll(all);
  expect(b.read("memory/deploy.md")).toBe("Use the vault\n");
});

test("an erased note leaves no byte in carryover's data, and its copy is named and then deleted", async () => {
  const { all } = await machines(2);
  const [a, b] = all;
  const { name, path } = await a.memory.remember("Marzipan is the password hint");
  await syncAll(all);
  await a.memory.erase(name);
  expect(await eraseFromSync(a.workspace(), [path])).toMatchObject([{ branch: BRANCH, notes: [name] }]);
  await syncAll(all);
  expect(dataOf(a)).not.toMatch(/marzipan/i);
  expect(await b.memory.notes()).toEqual([]);
});

test.each(["--upload-pack=x", "ext::sh -c x", "fd::3", "odd://host/x", "ssh://-oX/x", "me@-oX:x", ""])(
  "the remote %j is refused",
  async (remote) => {
    const memory = await sandbox().open();
    await expect(memory.sync({ remote, name: "kiln" })).rejects.toMatchObject({ code: "bad-input" });
    expect(await memory.syncStatus()).toBeNull();
  },
);

test("an agent cannot set a remote, and the project's own repository is refused as one", () => {
  const box = sandbox();
  box.git(["remote", "add", "origin", box.path("code.git")]);
  expect(box.run(["sync", box.path("notes.git")], { env: { CLAUDECODE: "1" } }).stderr).toContain("an agent started");
  for (const own of [".", ".git", box.path("code")]) expect(box.run(["sync", own]).stderr).toContain("own repository");
  expect(box.json(["sync", "--status"])).toEqual({ status: null });
});

test.each(["me:Tq7-made-up", "Tq7-made-up", "me:Tq7@made-up"])("the credentials %s are never shown", (user) => {
  const box = sandbox();
  const runs = [
    ["sync", `http://${user}@127.0.0.1:1/notes`, "--name", "kiln"],
    ["sync", "--status", "--json"],
    ["sync", "--stop"],
  ];
  for (const { stdout, stderr } of runs.map((args) => box.run(args))) {
    expect(stdout + stderr).toContain("127.0.0.1");
    expect(stdout + stderr).not.toMatch(/Tq7|made-up/);
  }
});
