// Where one project ends and another begins, for the commands that move and delete.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { machine } from "./machine.ts";

const HISTORY = "home/.claude/history.jsonl";
const prompt = (project) => `${JSON.stringify({ display: "hello", project })}\n`;
const stay = (...sessions) => sessions.map((session) => fs.existsSync(session.path));
const move = (box, from, to) => fs.renameSync(box.path(from), box.path(to));

test.each([
  ["plain folders", "home/顧客", "home/在庫"],
  ["cousins", "home/顧客/app", "home/在庫/app"],
  ["a folder and its parent's neighbour", "home/web/shop", "home/web-shop"],
  ["the same, the other way", "home/web-shop", "home/web/shop"],
])("purge keeps the notes that %s share, even if no session shows the sharing", (_, purged, other) => {
  const box = machine({ [`${purged}/a`]: "", [`${other}/a`]: "" });
  box.json(["remember", "Invoices are monthly"], { cwd: other });
  box.session(purged, "hello");
  const { left } = box.json(["purge", "--yes"], { cwd: purged });
  expect(left).toMatchObject([{ reason: expect.stringContaining(box.path(other)) }]);
  expect(box.json(["notes"], { cwd: other })).toHaveLength(1);
});

test("a subfolder of another repository has no memory folder, and so shares none", () => {
  const box = machine({ "repo/docs/a": "", "repo-docs/a": "" });
  box.json(["remember", "Invoices are monthly"], { cwd: "repo-docs" });
  expect(box.json(["purge", "--yes"], { cwd: "repo-docs" })).toMatchObject({ notes: [expect.any(String)], left: [] });
});

function nestedAndMovedOut() {
  const box = machine();
  box.repository("repo/plugin");
  box.json(["remember", "Plugins load last"], { cwd: "repo/plugin" });
  const sessions = ["repo", "repo/old", "repo/plugin", "repo/plugin/src"].map((dir) => box.session(dir, "hello"));
  box.write({ [HISTORY]: sessions.map(({ cwd }) => prompt(cwd)).join("") });
  move(box, "repo/plugin", "plugin");
  return { box, sessions };
}

test("purge keeps a project that was inside the repository and has moved out", () => {
  const { box, sessions } = nestedAndMovedOut();
  const { left } = box.json(["purge", "--yes"]);
  expect(stay(...sessions)).toEqual([false, false, true, true]);
  expect(left).toMatchObject([{ path: box.path("repo/plugin") }]);
  expect(box.read(HISTORY)).toBe(prompt(sessions[2].cwd) + prompt(sessions[3].cwd));
  expect(box.json(["purge", "plugin", "--yes"]).sessions).toHaveLength(2);
});

test("relink finds the sessions of a project that was inside a repository", () => {
  const { box, sessions } = nestedAndMovedOut();
  const brought = box.json(["relink", "../repo/plugin", "--yes"], { cwd: "plugin" }).sessions;
  expect(brought.sort()).toEqual([sessions[2].id, sessions[3].id].sort());
});

test.each([true, false])("relink does not take the sessions of a nested repository (git: %s)", (git) => {
  const box = machine();
  box.repository("barn/loom");
  if (git) box.repository("barn");
  const [outer, inner] = [box.session("barn", "marzipan"), box.session("barn/loom", "nougat")];
  move(box, "barn", "mill");
  expect(box.json(["relink", "../barn", "--yes"], { cwd: "mill" }).sessions).toEqual([outer.id]);
  box.json(["purge", "--yes"], { cwd: "mill" });
  expect(box.json(["relink", "../../barn/loom", "--yes"], { cwd: "mill/loom" }).sessions).toEqual([inner.id]);
});

test("transcripts follow a project through each of its moves, and a worktree's stay", () => {
  const box = machine({ "repo/src/a": "" });
  box.git(["commit", "-qm", "first", "--allow-empty"]);
  box.git(["worktree", "add", "-q", "../repo-fix"]);
  const [top, inner, beside] = ["repo", "repo/src", "repo-fix"].map((dir) => box.session(dir, "hello"));
  box.found("hello");
  for (const [from, to] of [
    ["repo", "one"],
    ["one", "two"],
    ["two", "repo"],
    ["repo", "three"],
  ]) {
    move(box, from, to);
    box.json(["relink", `../${from}`, "--yes"], { cwd: to });
    expect(box.exists(path.join(box.folderOf(to), `${top.id}.jsonl`))).toBe(true);
    expect(box.exists(path.join(box.folderOf(`${to}/src`), `${inner.id}.jsonl`))).toBe(true);
    expect(stay(beside)).toEqual([true]);
  }
});

test("purge leaves the prompts of a new project that has taken the old path", () => {
  const box = machine();
  box.session("repo", "hello");
  move(box, "repo", "moved");
  box.json(["relink", "../repo", "--yes"], { cwd: "moved" });
  box.repository("repo");
  box.write({ [HISTORY]: prompt(box.cwd) });
  expect(box.json(["purge", "--yes"], { cwd: "moved" }).prompts).toBe(0);
});

test("a session that changed folder belongs to the project that it began in", () => {
  const box = machine();
  box.repository("other");
  const [left, came] = [box.session("repo", "hello"), box.session("other", "hello")];
  const turn = ({ id }, cwd) => ({ type: "user", uuid: `${id}-9`, sessionId: id, cwd, message: { content: "more" } });
  fs.appendFileSync(left.path, `${JSON.stringify(turn(left, came.cwd))}\n`);
  fs.appendFileSync(came.path, `${JSON.stringify(turn(came, left.cwd))}\n`);
  box.json(["purge", "--yes"]);
  expect(stay(left, came)).toEqual([false, true]);
});

test("purge reports history.jsonl if an unparsable line mentions the project", () => {
  const box = machine();
  const torn = prompt(box.cwd).slice(0, -2);
  box.write({ [HISTORY]: `\uFEFF${prompt(box.cwd).trim()}\r\n${torn}\r\n` });
  expect(box.json(["purge", "--yes"])).toMatchObject({ prompts: 1, left: [{ path: box.path(HISTORY) }] });
  expect(box.read(HISTORY)).toBe(`${torn}\r\n`);
});

test.each([
  ["settings.local.json", { cleanupPeriodDays: 365 }],
  ["settings.json", { cleanupPeriodDays: "never" }],
  ["settings.json", "{ oops"],
])("sweep keeps a project's sessions where its %s has %j", (name, settings) => {
  const box = machine({ [`kept/.claude/${name}`]: settings });
  const sessions = ["kept", "repo"].map((dir) => box.session(dir, "hello", { days: 90 }));
  const { left } = box.json(["sweep", "--yes"]);
  expect(stay(...sessions)).toEqual([true, false]);
  expect(left).toEqual([{ path: sessions[0].path, reason: expect.stringContaining(name) }]);
});

test.each([0, 1])(
  "purge deletes only this project's copy of a transcript that another project also has (%i)",
  (side) => {
    const box = machine();
    box.repository("copy");
    const first = box.session("repo", "hello");
    const sessions = [first, box.session("copy", "hello", { id: first.id })];
    const { left } = box.json(["purge", sessions[side].cwd, "--yes"]);
    expect(stay(sessions[side], sessions[1 - side])).toEqual([false, true]);
    expect(left).toMatchObject([{ path: sessions[1 - side].path }]);
  },
);
