import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const SCRIPT = "#!/bin/sh\necho marzipan\n";

/** Each makes a file of git's, and returns its path from `repo/`. */
const GIT_FILES = {
  "a hook": () => ".git/hooks/pre-commit",
  "a Markdown file in .git": () => ".git/info/notes.md",
  "a git folder in capitals": () => "vendor/.GIT/config",
  "a nested repository's hook": (box) => box.git(["init", "-q", "nested"]) || "nested/.git/hooks/pre-push",
  "a git folder of another name": (box) =>
    box.git(["init", "-q", "--separate-git-dir=store"]) || "store/hooks/pre-commit",
  "a bare repository": (box) => box.git(["init", "-q", "--bare", "mirror"]) || "mirror/hooks/update",
  "a configured hook": (box) => box.git(["config", "core.hooksPath", "tools/hooks"]) || "tools/hooks/pre-commit",
  "a script that husky runs": (box) => box.git(["config", "core.hooksPath", ".husky/_"]) || ".husky/pre-commit",
  "a script that a hook links to": (box) => box.link("repo/.git/hooks/pre-push", "../../check.sh") || "check.sh",
};

describe.each(Object.entries(GIT_FILES))("a symlink to %s", (_, make) => {
  test("is neither written through nor handed to an agent", async () => {
    const box = sandbox({ "memory/rule.md": "Always use tabs" });
    const target = make(box);
    box.write({ [`repo/${target}`]: SCRIPT });
    for (const name of ["CLAUDE.md", "CLAUDE.local.md"]) box.link(`repo/${name}`, target);
    const memory = await box.open();
    expect((await memory.context()).files.filter(({ scope, untrusted }) => scope !== "auto" && !untrusted)).toEqual([]);

    await memory.setTrust(true);
    const writes = [
      () => memory.promote("rule", { to: "project" }),
      () => memory.instruct("touch planted", { to: "local" }),
      () => memory.openText({ to: "project" }),
      () => memory.saveText({ to: "project" }, "touch planted", SCRIPT),
    ];
    for (const write of writes) await expect(write()).rejects.toMatchObject({ code: "forbidden" });
    await memory.init();
    await memory.repair();
    expect(box.read(`repo/${target}`)).toBe(SCRIPT);
    expect(box.exists("memory/rule.md")).toBe(true);
  });
});

test("nothing is created in git's folder through a symlinked folder or a dangling symlink", () => {
  const box = sandbox({ "repo/.claude/agents/scout.md": "---\nname: scout\nmemory: project\n---\nScout." });
  box.link("repo/CLAUDE.md", ".git/hooks/post-merge");
  box.link("repo/.claude/rules", "../.git/hooks");
  box.link("repo/.claude/agent-memory/scout", "../../.git/hooks");
  box.link("repo/.claude/settings.local.json", "../.git/hooks/post-checkout");
  const before = fs.readdirSync(box.path("repo/.git/hooks"));
  for (const args of [
    ["remember", "x", "--to", "project"],
    ["remember", "x", "--to", "rule", "--paths", "src/**"],
    ["remember", "x", "--agent", "scout"],
    ["off", "--project"],
  ]) {
    expect(box.run(args).stderr, args.join(" ")).toContain("belongs to git");
  }
  expect(fs.readdirSync(box.path("repo/.git/hooks"))).toEqual(before);
});

test("a worktree cannot reach its repository's git folder, and its own files still work", async () => {
  const box = sandbox();
  box.git(["commit", "-qm", "first", "--allow-empty"]);
  box.git(["config", "include.path", "../shared.cfg"]);
  box.git(["worktree", "add", "-q", ".git/trees/fix"]);
  const memory = await box.open({ cwd: "repo/.git/trees/fix" });
  for (const target of [".git", "../../config", "../../worktrees/fix/HEAD", "../../../shared.cfg"]) {
    box.link("repo/.git/trees/fix/CLAUDE.md", target);
    await expect(memory.instruct("x", { to: "project" }), target).rejects.toMatchObject({ code: "forbidden" });
    fs.rmSync(box.path("repo/.git/trees/fix/CLAUDE.md"));
  }
  box.link("repo/.git/trees/fix/CLAUDE.md", ".cursorrules");
  await memory.instruct("Use tabs", { to: "project" });
  expect(box.read("repo/.git/trees/fix/.cursorrules")).toContain("Use tabs");
});
