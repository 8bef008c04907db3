import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { DAY } from "../../src/system/format.ts";
import { archiveFiles } from "../search/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const ids = (sessions) => sessions.map(({ sessionId }) => sessionId).sort();

function commit(box, subject, time, more = []) {
  box.write({ [`repo/${Math.random()}`]: subject });
  box.git(["add", "."]);
  box.git(["commit", "-q", "-m", subject, `--date=${new Date(time).toISOString()}`, ...more]);
  return String(box.git(["rev-parse", "--short", "HEAD"])).trim();
}

test("sessions are grouped by local day, with their times, branch and files", () => {
  const box = sandbox();
  const steps = [
    "Glaze the vases",
    { edit: "src/a.ts" },
    { assistant: "Done.", branch: "glaze", at: "2026-03-02T00:30:00Z" },
  ];
  addSession(box, steps, { id: "first", at: "2026-03-01T23:00:00Z" });
  addSession(box, ["Order more clay"], { id: "second", at: "2026-03-01T10:00:00Z", host: "codex" });
  expect(box.run(["sessions"], { env: { TZ: "Asia/Tokyo" } }).stdout).toContain(`Monday 2026-03-02
  08:00-09:30  first  Glaze the vases
               claude-code, on glaze
               ${path.join("src", "a.ts")}

Sunday 2026-03-01
  19:00-19:00  second  Order more clay
               codex
`);
});

test("a session that was active since yesterday is listed whole", async () => {
  const box = sandbox();
  const at = Date.now() - 3 * DAY;
  const { id } = addSession(box, ["Glaze the vases", { assistant: "Done.", at: new Date().setHours(-23) }], { at });
  addSession(box, ["Help", { edit: "a.ts" }], { parent: id, at });
  addSession(box, ["Older"], { at: new Date().setHours(-25) });
  expect(await (await box.open()).sessions({ since: "yesterday" })).toMatchObject([
    { sessionId: id, files: [box.path("repo/a.ts")] },
  ]);
});

test("`file` finds edits of a file or a folder in every worktree, although the files are gone", async () => {
  const box = sandbox({ "repo/src/kept.ts": "" });
  commit(box, "Start", 0);
  for (const name of ["live", "removed"]) box.git(["worktree", "add", "-q", box.path(name)]);
  const add = (id, cwd, edit, more) => addSession(box, ["Work", { edit, ...more }], { id, cwd: box.path(cwd) });
  add("main", "repo", "src/a.ts");
  add("live", "live", "src/a.ts");
  add("removed", "removed/src", "a.ts");
  add("nested", "repo", ".claude/worktrees/gone/src/a.ts");
  add("sibling", "repo", "src/a.tsx");
  add("deeper", "repo", "lib/src/a.ts");
  add("failed", "repo", "src/a.ts", { exit: 1 });
  const memory = await box.open({ cwd: "repo/src" });
  await memory.catchUp();
  box.git(["worktree", "remove", box.path("removed")]);
  const editors = ["live", "main", "nested", "removed"];
  expect(ids(await memory.sessions({ file: "a.ts" }))).toEqual(editors);
  expect(ids(await memory.sessions({ file: "." }))).toEqual([...editors, "sibling"]);
  expect(ids(await memory.sessions({ file: "../lib/" }))).toEqual(["deeper"]);
  expect(await memory.sessions({ file: "a.ts", limit: 1 })).toHaveLength(1);
  expect(ids(box.json(["sessions", "--file", "src/a.ts"], { cwd: "live" }))).toEqual(editors);
});

test("`commit` follows an amend and a rebase, and takes a subject alone for no evidence", async () => {
  const box = sandbox();
  const time = Date.now() - DAY;
  const base = commit(box, "Start", time - DAY);
  const hash = commit(box, "Fire", time);
  addSession(box, ["Work", { run: "git commit -m Fire", output: `[main ${hash}] Fire` }], { id: "loud", at: time });
  addSession(box, ["Work", { run: "git commit -qm Cool" }], { id: "quiet", at: time + 600_000 });
  addSession(box, ["Look", { run: "git log", output: `[main ${hash}] Fire` }], { id: "looker" });
  const memory = await box.open();
  const problems = [];
  const find = async (rev) => ids(await memory.sessions({ commit: rev, onProblem: (one) => problems.push(one) }));
  expect(await find("HEAD")).toEqual(["loud"]);
  expect(await find(base)).toEqual([]);
  expect(await find(commit(box, "Fire slowly", time, ["--amend"]))).toEqual(["loud"]);
  expect(await find(commit(box, "Cool", time + 601_000))).toEqual(["quiet"]);
  box.git(["checkout", "-q", "--detach", base]);
  commit(box, "Other work", time + 5000);
  box.git(["cherry-pick", hash]);
  expect(await find("HEAD")).toEqual(["loud"]);
  expect(problems).toEqual([]);

  for (const subject of ["Fire", "Cool"]) expect(await find(commit(box, subject, time + 3_600_000))).toEqual([]);
  expect(problems).toEqual([expect.stringContaining("loud"), expect.stringContaining("quiet")]);
  for (const rev of ["nothing", "--all", "", "HEAD\nHEAD"])
    await expect(find(rev)).rejects.toMatchObject({ code: "not-found" });
});

test("an empty list names the limits that were asked for", () => {
  const { stdout } = sandbox().run(["sessions", "--since", "yesterday", "--host", "codex"]);
  expect(stdout).toContain("No past sessions of codex in that period.");
});

function addOrphan(box, id, url) {
  const session = addSession(box, ["Glaze the vases"], { id, host: "codex", cwd: box.path(`gone-${id}`) });
  const git = `"git":${JSON.stringify({ repository_url: url })},"cwd"`;
  fs.writeFileSync(session.path, fs.readFileSync(session.path, "utf8").replace('"cwd"', git));
}

test("a session of a removed worktree joins the project with its remote, even if it was first seen elsewhere", async () => {
  const box = sandbox({ "elsewhere/file": "" });
  box.git(["remote", "add", "origin", "git@example.com:pots/kiln.git"]);
  addOrphan(box, "ours", "https://user:hunter2@example.com/pots/kiln");
  addOrphan(box, "theirs", "https://example.com/other/kiln");
  const elsewhere = await box.open({ cwd: "elsewhere" });
  await elsewhere.setArchive({ on: true });
  expect(await elsewhere.sessions()).toEqual([]);
  const memory = await box.open();
  expect(await memory.search("vases")).toMatchObject([{ sessionId: "ours", project: box.cwd }]);
  for (const folder of [".codex", ".carryover/cache"]) fs.rmSync(box.path(`home/${folder}`), { recursive: true });
  expect(ids(await memory.sessions())).toEqual(["ours"]);
});

test.each([false, true])("a joined session is purged only by its own path (cache rebuilt: %s)", async (rebuild) => {
  const box = sandbox();
  box.git(["remote", "add", "origin", "https://example.com/kiln"]);
  addSession(box, ["Work"], { id: "own" });
  addOrphan(box, "orphan", "https://example.com/kiln");
  const memory = await box.open();
  await memory.setArchive({ on: true });
  expect(ids(await memory.sessions())).toEqual(["orphan", "own"]);
  if (rebuild)
    for (const folder of [".codex", ".carryover/cache"]) fs.rmSync(box.path(`home/${folder}`), { recursive: true });
  const { sessions, left } = await memory.purge();
  expect(sessions).toEqual(["own"]);
  expect(left).toContainEqual(expect.objectContaining({ path: box.path("gone-orphan") }));
  expect(archiveFiles(box)).toHaveLength(1);
  expect(await memory.purge({ path: box.path("gone-orphan") })).toMatchObject({ sessions: ["orphan"], done: true });
  expect(await memory.sessions({ allProjects: true })).toEqual([]);
  expect(archiveFiles(box)).toEqual([]);
});

test("a relative address joins a session to no project", async () => {
  const box = sandbox();
  box.git(["remote", "add", "origin", "../origin.git"]);
  addOrphan(box, "orphan", "../origin.git");
  expect(await (await box.open()).sessions()).toEqual([]);
});

test("a session of a removed worktree joins neither of two clones", async () => {
  const box = sandbox();
  box.git(["init", "-q", box.path("clone")]);
  for (const folder of ["repo", "clone"])
    box.git(["-C", box.path(folder), "remote", "add", "origin", "https://example.com/kiln"]);
  addSession(box, ["Work"], { cwd: box.path("clone") });
  addOrphan(box, "orphan", "https://example.com/kiln");
  expect(await (await box.open()).sessions()).toEqual([]);
});

test("a project's last activity is its last message, whatever the files' times are", async () => {
  const box = sandbox({ "memory/a.md": "A note" });
  const [older, newer] = ["2026-01-01T00:00:00.000Z", "2026-02-01T00:00:00.000Z"];
  fs.utimesSync(addSession(box, ["Newer"], { at: newer }).path, new Date(newer), new Date(newer));
  addSession(box, ["Older, but copied today"], { at: older });
  expect(await (await box.open()).projects()).toMatchObject([{ root: box.cwd, sessions: 2, lastActive: newer }]);
});

test("`projects` reports a store that it cannot read", async () => {
  const box = sandbox({ "home/.local/share/opencode/opencode.db": "not a database" });
  const problems = [];
  await (await box.open()).projects({ onProblem: (problem) => problems.push(problem) });
  expect(problems).toEqual([expect.stringContaining("opencode.db")]);
});

test("with `fromRoot`, a relative `file` starts at the top of the checkout", async () => {
  const box = sandbox({ "repo/src/a.ts": "" });
  addSession(box, ["Work", { edit: "a.ts" }], { id: "top" });
  addSession(box, ["Work", { edit: "src/a.ts" }], { id: "below" });
  const memory = await box.open({ cwd: box.path("repo/src") });
  expect(ids(await memory.sessions({ file: "a.ts" }))).toEqual(["below"]);
  expect(ids(await memory.sessions({ file: "a.ts", fromRoot: true }))).toEqual(["top"]);
});
