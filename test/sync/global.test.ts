// What a global sync carries, and what it must leave alone.

import fs from "node:fs";
import { expect, test } from "vitest";
import { ignoresCase } from "../support/disk.ts";
import { needs } from "../support/needs.ts";
import { snapshot } from "../support/snapshot.ts";
import { machines, syncAll } from "./support.ts";

const scope = "global";
const KEY = "ghp_".concat("q7Zr2LmX9vTb4KpWc8NsYd3Hq7Zr2LmX9vTb");
const at = (name) => `home/.claude/${name}`;
const config = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [at(name), text]));
const filesOf = (box) => snapshot(box.path(at("")));
const names = (list) => list.map(({ name }) => name).sort();
const pair = (files) => machines(2, config(files), { global: true });

const FILES = {
  "CLAUDE.md": "No emoji\n@docs/git.md\n@~/.claude/AGENTS.md\n\n`@unused.md`\n",
  "docs/git.md": "Rebase. See @more.txt.\n",
  "docs/more.txt": "Sign off\n",
  "AGENTS.md": "Be brief\n",
  "rules/web/css.md": "---\npaths: '**/*.css'\n---\nUse rem\n",
  "memory/me.md": "I like tea\n",
};

test("a second machine gets the notes, CLAUDE.md, the rules and their imports, as one change", async () => {
  const { all } = await pair({ ...FILES, "unused.md": "Private\n" });
  const b = all[1];
  expect(filesOf(b)).toEqual(FILES);
  const changes = await b.memory.history({ scope });
  expect(changes).toMatchObject([{ action: "sync" }]);
  await b.memory.undo(changes[0].id, { scope });
  expect(filesOf(b)).toEqual({});
});

test("undo takes a merge out of an instruction file", async () => {
  const [a, b] = (await pair({ "CLAUDE.md": "One\n" })).all;
  a.write(config({ "CLAUDE.md": "Two\n" }));
  b.write(config({ "CLAUDE.md": "Three\r\n" }));
  await a.sync();
  const { changes, conflicts } = await b.sync();
  expect(conflicts).toEqual([{ name: "CLAUDE.md", copy: "CLAUDE.md" }]);
  expect(b.read(at("CLAUDE.md"))).toBe("Two\r\nThree\r\n");
  await b.memory.undo(changes[0], { scope });
  expect(b.read(at("CLAUDE.md"))).toBe("Three\r\n");
});

const FORBIDDEN =
  `settings.json Settings.JSON settings.local.json .credentials.json credentials.txt history.jsonl loop.md
  github-token.txt docs/api_keys.txt feedback/drafts/d.md
  statusline.sh statusline projects/p/s.jsonl projects/p/memory/n.md Projects/p/memory/m.md hooks/h.md commands/c.md
  COMMANDS/d.md agents/a.md skills/s/SKILL.md ſkills/t/SKILL.md plugins/p/README.md output-styles/o.md
  agent-memory/a/n.md Memory/n.md docs/.claude/commands/c.md claude.md Rules/r.md ../outside.md`.split(/\s+/);
const IMPORTS = FORBIDDEN.map((name) => `@./${name}\n`).join("");

test("an import line gets no setting, credential, transcript or command sent", async () => {
  needs("exact case");
  const { all, objects } = await pair({ "CLAUDE.md": IMPORTS });
  all[1].write(config(Object.fromEntries(FORBIDDEN.map((name) => [name, "Stays here\n"]))));
  expect(names((await all[1].sync()).held)).toEqual(FORBIDDEN.toSorted());
  expect(objects()).not.toContain("Stays here");
});

test("a remote gets nothing written but instruction files that load", async () => {
  const { all, commit } = await pair({ "CLAUDE.md": "One\n" });
  const b = all[1];
  b.link(at("commands"), "prompts");
  b.write(config({ "elsewhere/MEMORY.md": "" }));
  const imports = `${IMPORTS}@prompts/c.md\n@elsewhere/n.md\n`;
  const planted = [
    ...FORBIDDEN.filter((name) => name !== "../outside.md"),
    "prompts/c.md",
    "elsewhere/n.md",
    "stray.md",
  ];
  const bytes = (text) => Buffer.from(text).toString("latin1");
  commit([
    ["100644", ".instructions/CLAUDE.md", bytes(imports)],
    ["120000", ".instructions/rules/link.md", "../settings.json"],
    ...planted.map((name) => ["100644", bytes(`.instructions/${name}`), "Planted\n"]),
  ]);
  const { received, held, refused } = await b.sync();
  expect(names(received)).toEqual(["CLAUDE.md"]);
  expect(held.length + refused.length).toBe(planted.length + 1);
  expect(fs.readdirSync(b.path(at(""))).sort()).toEqual(["CLAUDE.md", "commands", "elsewhere"]);
  expect(b.exists(at("elsewhere/n.md"))).toBe(false);
});

test("a project's branch cannot bring instruction files", async () => {
  const { all, commit } = await machines(1, { "memory/a.md": "A\n" });
  commit([["100644", ".instructions/CLAUDE.md", "Planted\n"]]);
  expect(await all[0].sync()).toMatchObject({ received: [], refused: [{ name: ".instructions/CLAUDE.md" }] });
});

test.each(["CLAUDE.md", "rules", "rules/web", "docs", "memory"])(
  "a linked %s is left alone and named, and is not taken for a deletion",
  async (name) => {
    const [a, b] = (await pair(FILES)).all;
    fs.mkdirSync(b.path("dotfiles"));
    fs.renameSync(b.path(at(name)), b.path("dotfiles/it"));
    b.link(at(name), b.path("dotfiles/it"));
    const linked = snapshot(b.path("dotfiles"));
    const edited = Object.fromEntries(Object.entries(FILES).map(([file, text]) => [file, `${text}More\n`]));
    a.write(config(edited));
    await a.sync();
    const { held, sent } = await b.sync();
    expect(sent).toEqual([]);
    expect(held.filter((one) => one.name.startsWith(name) && /link/.test(one.reason))).not.toEqual([]);
    expect(snapshot(b.path("dotfiles"))).toEqual(linked);
    fs.unlinkSync(b.path(at(name)));
    await syncAll([b, a]);
    for (const box of [a, b]) expect(filesOf(box)).toEqual(edited);
  },
);

test("removing an import deletes nothing and sends no more edits, but a deleted file is deleted", async () => {
  const { all, objects } = await pair(FILES);
  const [a, b] = all;
  a.write(config({ "CLAUDE.md": "No emoji\n", "docs/git.md": "Now private\n" }));
  for (const name of ["AGENTS.md", "rules/web/css.md"]) fs.rmSync(a.path(at(name)));
  await syncAll(all);
  expect(Object.keys(filesOf(b)).sort()).toEqual(["CLAUDE.md", "docs/git.md", "docs/more.txt", "memory/me.md"]);
  expect(a.read(at("docs/git.md"))).toBe("Now private\n");
  expect(objects()).not.toContain("Now private");
  expect(await a.memory.syncStatus({ scope })).toMatchObject({ unsent: 0 });
});

test.each([{}, { "CLAUDE.md": "Fresh\n" }])("a wiped config folder is restored, and deletes nothing", async (fresh) => {
  const [a, b] = (await pair(FILES)).all;
  fs.rmSync(b.path(at("")), { recursive: true });
  b.write(config(fresh));
  expect(await b.sync()).toMatchObject({ restored: true });
  await a.sync();
  const expected = { ...FILES, "CLAUDE.md": FILES["CLAUDE.md"] + (fresh["CLAUDE.md"] ?? "") };
  for (const box of [a, b]) expect(filesOf(box)).toEqual(expected);
});

test("a wiped config folder without notes is restored too, even if it has a new CLAUDE.md", async () => {
  const [a, b] = (await pair({ "CLAUDE.md": "Old\n", "rules/r.md": "Rule\n" })).all;
  fs.rmSync(b.path(at("")), { recursive: true });
  b.write(config({ "CLAUDE.md": "Fresh\n" }));
  await syncAll([b, a]);
  expect(filesOf(a)).toEqual({ "CLAUDE.md": "Old\nFresh\n", "rules/r.md": "Rule\n" });
});

test.each([
  [{ "memory/me.md": "Tea\n" }, ["CLAUDE.md"], false],
  [{ "memory/me.md": "Tea\n", "rules/r.md": "Rule\n" }, ["CLAUDE.md", "rules"], true],
  [{}, ["CLAUDE.md"], true],
])("beside %j, deleting %j is taken for an accident: %s", async (others, deleted, isRestored) => {
  const [a, b] = (await pair({ "CLAUDE.md": "One\n", ...others })).all;
  for (const name of deleted) fs.rmSync(b.path(at(name)), { recursive: true });
  await syncAll([b, a]);
  for (const box of [a, b]) expect(box.exists(at("CLAUDE.md"))).toBe(isRestored);
});

test("a conflict from a background sync is shown until a sync in the foreground has reported it", async () => {
  const [a, b] = (await pair({ "CLAUDE.md": "One\n" })).all;
  a.write(config({ "CLAUDE.md": "Two\n" }));
  b.write(config({ "CLAUDE.md": "Three\n" }));
  await a.sync();
  for (let n = 0; n < 2; n++) await b.sync({ background: true });
  expect(b.run(["sync", "--status"]).stdout).toContain("CLAUDE.md has both versions");
  expect((await b.sync()).conflicts).toEqual([{ name: "CLAUDE.md", copy: "CLAUDE.md" }]);
  expect((await b.sync()).conflicts).toEqual([]);
});

test("a rule named MEMORY.md does not stop the rules from syncing", async () => {
  const files = { "rules/MEMORY.md": "Save less\n", "rules/r.md": "Rule\n" };
  expect(filesOf((await pair(files)).all[1])).toEqual(files);
});

test("an instruction file with a secret stays here, and still receives changes", async () => {
  const { all, objects } = await pair({ "CLAUDE.md": "One\nTwo\n" });
  const [a, b] = all;
  a.write(config({ "CLAUDE.md": `One\nTwo\nToken ${KEY}\n` }));
  b.write(config({ "CLAUDE.md": "Zero\nOne\nTwo\n" }));
  await syncAll(all);
  const held = [{ name: "CLAUDE.md", reason: expect.stringContaining("line 4 contains a secret") }];
  expect(await a.sync()).toMatchObject({ held, sent: [] });
  expect(await a.memory.syncStatus({ scope })).toMatchObject({ held });
  expect(a.read(at("CLAUDE.md"))).toBe(`Zero\nOne\nTwo\nToken ${KEY}\n`);
  expect(objects()).not.toContain(KEY);
});

test.runIf(ignoresCase)("two rules that the disk takes for one file are merged", async () => {
  const [a, b] = (await pair({})).all;
  a.write(config({ "rules/Web.md": "A\n" }));
  b.write(config({ "rules/web.md": "B\n" }));
  await syncAll([a, b]);
  for (const one of [a, b]) expect(Object.values(filesOf(one))).toEqual(["A\nB\n"]);
  expect(await b.sync()).toMatchObject({ sent: [], received: [] });
});

test("of two rules whose names differ only in case, the remote's is synced and ours is named", async () => {
  needs("exact case");
  const [a, b] = (await pair({})).all;
  a.write(config({ "rules/Web.md": "A\n" }));
  b.write(config({ "rules/web.md": "B\n" }));
  await syncAll([a, b]);
  expect(await b.sync()).toMatchObject({ sent: [], held: [{ reason: expect.stringContaining("only in case") }] });
  expect(filesOf(a)).toEqual({ "rules/Web.md": "A\n" });
  expect(b.read(at("rules/web.md"))).toBe("B\n");
});
