import fs from "node:fs";
import { expect, test } from "vitest";
import { fingerprint } from "../../src/changes/fingerprint.ts";
import { parseBranchName } from "../../src/sync/branch-name.ts";
import { statePath } from "../../src/sync/state.ts";
import { facts } from "../notes/support.ts";
import { machines, syncAll } from "./support.ts";

const TOKEN = `ghp_${"aB3dE6gH9".repeat(4)}`;
const PART = TOKEN.slice(0, 22);

test.each([
  ["front matter", (a) => a.write({ "memory/deploy.md": `---\ndescription: Use ${TOKEN}\n---\nDeploy\n` })],
  ["a folder's name", (a) => a.write({ [`memory/${TOKEN}/deploy.md`]: "Deploy\n" })],
  ["a conflict copy", (a) => a.edit("fact-1.md", "Fact 1", `Use ${TOKEN}`)],
  ["a page of the index", (a) => a.write({ "memory/MEMORY-page-1.md": `- [One](fact-1.md) — ${TOKEN}\n` })],
  [
    "the entry of a note that was deleted by hand",
    (a) => a.edit("MEMORY.md", /$/, `- [Deploy](deploy.md) — ${PART}…\n`),
  ],
  ["a branch's name", (a) => expect(a.sync({ name: TOKEN })).rejects.toMatchObject({ code: "secret" })],
])("no secret is sent in %s", async (_, write) => {
  const { all, objects, git } = await machines(2, facts(1));
  const [a, b] = all;
  b.edit("fact-1.md", "Fact 1", "Edited");
  await b.sync();
  await write(a);
  await syncAll(all);
  expect(a.read("memory/fact-1.md")).toContain("Edited");
  expect(objects() + git(["for-each-ref"])).not.toContain("ghp_");
});

test("a secret on the remote is reported until it is fixed, even if only the detection rules changed", async () => {
  const { all, commit } = await machines(1, facts(2));
  const [a] = all;
  commit([["100644", "deploy.md", `Use ${TOKEN}\n`]]);
  const exposed = [{ name: "deploy", reason: expect.stringContaining("line 1") }];
  expect(await a.sync()).toMatchObject({ exposed });
  const file = statePath(a.workspace(), a.cwd);
  const stored = JSON.parse(a.read(file));
  fs.writeFileSync(file, JSON.stringify({ ...stored, link: { ...stored.link, secretFreeBy: 1 } }));
  for (const args of [["sync", "--status"], ["sync"], ["sync"]]) {
    const { stdout } = a.run(args);
    expect(stdout).toMatch(/now in the remote's history.*deploy: line 1.*Revoke/s);
    expect(stdout).not.toContain("ghp_");
  }
  a.edit("deploy.md", TOKEN, "the vault");
  expect(await a.sync()).toMatchObject({ exposed, sent: [{ name: "deploy" }] });
  expect([(await a.sync()).exposed, (await a.memory.syncStatus()).exposed]).toEqual([[], []]);
});

test("a branch whose name was derived from a repository called api-key can be joined by that name", async () => {
  for (let n = 0; n < 50; n++) {
    const name = `api-key-${fingerprint(String(n))}`;
    expect(await parseBranchName(name)).toBe(name);
  }
});
