import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";

test("Claude Code follows a project to its own memory folder from the root, a subfolder and a worktree", async () => {
  const box = sandbox({ "私人/src/a.ts": "" });
  for (const name of ["工作", "私人"]) box.git(["init", "-q", box.path(name)]);
  box.git(["commit", "-qm", "first", "--allow-empty"], { cwd: "私人" });
  box.git(["worktree", "add", "-q", "../fix"], { cwd: "私人" });
  box.json(["remember", "The nougat is fired twice"], { cwd: "工作" });
  box.json(["remember", "The marzipan is chilled"], { cwd: "fix" });

  for (const folder of ["私人", "私人/src", "fix", "工作"]) {
    const { requests } = await runClaudeCode({ cwd: box.path(folder), env: box.env });
    const sent = JSON.stringify(requests.at(-1));
    const loaded = ["nougat is fired", "marzipan is chilled"].filter((words) => sent.includes(words));
    expect(loaded, folder).toEqual([folder === "工作" ? "nougat is fired" : "marzipan is chilled"]);
  }
});

test("a note that Claude Code writes into a shared folder is known to be its project's", async () => {
  const box = sandbox();
  for (const name of ["工作", "私人"]) box.git(["init", "-q", box.path(name)]);
  const saved = box.json(["remember", "The nougat is fired twice"], { cwd: "工作" });
  const file_path = saved.path.replace(/[^/]+$/, "dentist.md");
  const content = "---\nname: dentist\ndescription: The dentist\nmetadata:\n  type: user\n---\n\nFridays.\n";
  await runClaudeCode({
    cwd: box.path("私人"),
    env: box.env,
    replies: [{ tool: "Write", input: { file_path, content } }],
  });
  const memory = await box.open({ cwd: "私人" });
  expect(await memory.separation()).toMatchObject({ own: [{ name: "dentist" }], unknown: [] });
  expect(box.json(["notes"], { cwd: "工作" })).toMatchObject([{ name: saved.name }]);
});

test("purge leaves no file that Claude Code named after the project's session", async () => {
  const box = sandbox();
  const { events } = await runClaudeCode({ cwd: box.cwd, env: box.env, args: ["--debug"] });
  const named = () =>
    fs.readdirSync(box.path("home/.claude"), { recursive: true }).filter((name) => name.includes(events[0].session_id));
  expect(named().join()).toContain("debug/");
  box.json(["purge", "--yes"]);
  expect(named()).toEqual([]);
});
