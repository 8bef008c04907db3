// The Finder names a folder `café` with a separate accent (NFD). On macOS, Claude Code records it composed (NFC).
import path from "node:path";
import { expect, test } from "vitest";
import { slug } from "../scripts/scratch.mjs";
import { pretendPlatform } from "./support/platform.ts";
import { sandbox } from "./support/sandbox.ts";
import { addSession } from "./support/transcripts.ts";

const [NFD, NFC] = ["cafe\u0301", "caf\u00e9"];
const folderOf = (box, name) => box.path(`home/.claude/projects/${slug(box.path(name))}/memory`);
const names = async (memory) => (await memory.notes()).map(({ name }) => name).sort();

/** Earlier releases named the folder on macOS as Linux does. */
async function upgradeOnMacOS(files = {}) {
  const box = sandbox({ [`${NFD}/a`]: "", ...files });
  pretendPlatform("linux");
  await (await box.open({ cwd: NFD })).remember("Use tabs");
  pretendPlatform("darwin");
  return { box, memory: await box.open({ cwd: NFD }) };
}

test("on macOS, the memory folder, approvals and sessions go by the composed form", async () => {
  pretendPlatform("darwin");
  const box = sandbox({ [`${NFD}/CLAUDE.md`]: "@../outside.md\n", "outside.md": "Be brief.\n" });
  box.write({ "home/.claude.json": { projects: { [box.path(NFC)]: { hasClaudeMdExternalIncludesApproved: true } } } });
  for (const form of [NFD, NFC])
    addSession(box, ["Fix it.", { edit: box.path(`${form}/${form}.ts`), content: "" }], { cwd: box.path(form) });
  const memory = await box.open({ cwd: NFD });
  expect(await memory.context()).toMatchObject({
    memoryDir: folderOf(box, NFC),
    files: [{}, { content: "Be brief." }],
  });
  expect(await memory.projects()).toMatchObject([{ root: box.path(NFD), sessions: 2 }]);
  expect(await memory.sessions({ file: `${NFC}.ts` })).toHaveLength(2);
});

test("notes under the other form stay in use until `relink` moves them, with their history", async () => {
  const { box, memory } = await upgradeOnMacOS();
  expect(await names(memory)).toEqual(["use-tabs"]);
  expect(await memory.doctor()).toMatchObject([{ code: "moved-project", path: folderOf(box, NFD) }]);
  await memory.relink(box.path(NFD));
  expect(await memory.notes()).toMatchObject([{ path: path.join(folderOf(box, NFC), "use-tabs.md") }]);
  expect((await memory.history()).map(({ action }) => action)).toEqual(["relink", "remember"]);
  expect(await memory.doctor()).toEqual([]);
});

test("if Claude Code has notes of its own, `relink` merges the two folders and sync keeps both", async () => {
  const { box, memory } = await upgradeOnMacOS();
  box.git(["init", "-q", "--bare", box.path("remote.git")]);
  await memory.sync({ remote: box.path("remote.git"), name: "cafe" });
  const dir = folderOf(box, NFC);
  box.write({ [`${dir}/MEMORY.md`]: "- [Port](port.md)\n", [`${dir}/port.md`]: "Port 80.\n" });
  expect(await memory.movedProjects()).toMatchObject([{ root: box.path(NFD), notes: 1 }]);
  await memory.relink(".");
  expect(await memory.sync()).toMatchObject({ received: [] });
  expect(await names(memory)).toEqual(["port", "use-tabs"]);
  await memory.undo();
  expect(box.exists(path.join(folderOf(box, NFD), "use-tabs.md"))).toBe(true);
});

test("`purge` deletes the notes under the other form too", async () => {
  const { box, memory } = await upgradeOnMacOS();
  await memory.purge();
  expect(box.exists(folderOf(box, NFD))).toBe(false);
});

test("a folder that may belong to another project is not taken over", async () => {
  const box = sandbox({ [`${NFD}/a`]: "", "cafe-/a": "" });
  pretendPlatform("darwin");
  await (await box.open({ cwd: "cafe-" })).remember("Use tabs");
  expect(await names(await box.open({ cwd: NFD }))).toEqual([]);
});

test("notes in a folder that a setting or variable names in decomposed form stay in use", async () => {
  const box = sandbox({
    "home/.claude/settings.json": { autoMemoryDirectory: `~/${NFD}` },
    [`home/${NFD}/MEMORY.md`]: "- [a](a.md)\n",
    [`home/${NFD}/a.md`]: "Port 80.\n",
    [`${NFD}/memory/b.md`]: "Be brief.\n",
  });
  expect(await names(await box.open())).toEqual(["a"]);
  const memory = await box.open({ env: { CLAUDE_CONFIG_DIR: box.path(NFD) } });
  expect(await memory.notes({ scope: "global" })).toMatchObject([{ name: "b" }]);
});

test("a note is found under either form of its name, and a new one gets the composed form", async () => {
  const memory = await sandbox({ [`memory/${NFD}.md`]: "Opens at nine.\n" }).open();
  expect(await memory.remember("Opens at ten.", { name: NFC })).toMatchObject({ name: NFD, status: "updated" });
  expect(await memory.remember("Serves tea.", { name: `${NFD}-menu` })).toMatchObject({ name: `${NFC}-menu` });
  await memory.forget([NFC, `${NFD}-menu`]);
  expect(await names(memory)).toEqual([]);
});
