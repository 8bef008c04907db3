import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { relativePosix } from "../../src/system/paths.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";

const named = (box, files) => files.map((file) => relativePosix(box.root, file.path));
const causes = (box, { skipped }) => Object.fromEntries(skipped.map((file) => [named(box, [file])[0], file.cause]));

test("the table gives each file's reason, and lists waiting, skipped and truncated files", () => {
  const box = sandbox({
    "repo/CLAUDE.md": "---\na: 1\n---\n# Kiln\n\n<!-- x -->\n\n- one\n- see @docs/style.md and @docs/gone.md\n",
    "repo/docs/style.md": "Style",
    "repo/.claude/rules/api.md": "---\npaths: src/{api,rpc}/**\n---\nAPI",
    "repo/.claude/rules/css.md": "---\npaths: '*.css'\n---\nCSS",
    "repo/lib/CLAUDE.md": "Library",
    "memory/MEMORY.md": Array.from({ length: 202 }, (_, n) => `- fact ${n + 1}`).join("\n"),
  });
  const { stdout } = box.run(["context", "--touch", "src/rpc/a.ts"]);
  expect(stdout).toMatch(/docs\/style\.md +project +1 +2 +imported by CLAUDE\.md:9/);
  expect(stdout).toMatch(/api\.md .* src\/rpc\/a\.ts matches src\/\{api,rpc\}\/\*\*/);
  expect(stdout).toMatch(/css\.md .* a file that matches \*\.css/);
  expect(stdout).toMatch(/lib\/CLAUDE\.md .* any file under lib/);
  expect(stdout).toMatch(/docs\/gone\.md \(from CLAUDE\.md:9\)\n.*no such file/);
  expect(stdout).toMatch(/from line 201 on.*\n +- fact 201\n +- fact 202/);
});

test("handles, package names and decorators are not reported as imports", async () => {
  const text =
    "```ts\n@Injectable()\n```\n\n`@docs/old.md`\n\nMail ops@example.com or ask @oncall about @tern/tally\n\n@docs/setup.md\n";
  const box = sandbox({ "repo/CLAUDE.md": text });
  const { skipped } = await (await box.open()).context();
  expect(skipped).toMatchObject([
    { path: box.path("repo/docs/setup.md"), cause: "import-missing", importedBy: { line: 9 } },
  ]);
});

test("a missing index is made from the newest notes, up to 70% of the limit, and is not written", async () => {
  const box = sandbox();
  for (let n = 0; n < 150; n++) {
    box.write({ [`memory/n${n}.md`]: `---\ndescription: about\n  ${n}\n---\nText` });
    fs.utimesSync(box.path(`memory/n${n}.md`), 1e9 + n, 1e9 + n);
  }
  const { files, index } = await (await box.open()).context();
  expect(index).toMatchObject({ derived: true, lines: 140 });
  expect(files[0].content).toMatch(/^- \[n149\]\(n149\.md\) — about 149\n.*- \[n10\]\(n10\.md\) — about 10$/s);
  expect(box.exists("memory/MEMORY.md")).toBe(false);
});

test("control characters in names and text never reach the terminal", () => {
  needs("any name");
  const box = sandbox({ "repo/.claude/rules/a\x1b[2J.md": "Ring\x07 \x9b2J \x1b]0;title\x07" });
  for (const args of [["context"], ["context", "--prompt"], ["context", "--json"], ["why", "Ring"]]) {
    const { stdout } = box.run(args);
    expect(stdout).toContain("[2J.md");
    expect([...stdout].filter((char) => "\x1b\x07\x9b".includes(char))).toEqual([]);
  }
});

describe("trust", () => {
  function linkedOut() {
    const box = sandbox({
      "home/private.md": "Private @more.md",
      "home/more.md": "More",
      "CLAUDE.md": "Above",
      "repo/CLAUDE.local.md": "Mine",
    });
    box.link("repo/CLAUDE.md", "../home/private.md");
    return box;
  }

  test("a file that leaves the project is reported, marked, and kept from a model", () => {
    const box = linkedOut();
    expect(box.json(["context"]).files.map((file) => [file.content, file.untrusted])).toEqual([
      ["Above", undefined],
      ["Private @more.md", true],
      ["Mine", undefined],
    ]);
    const { stdout, stderr } = box.run(["context", "--prompt"]);
    expect(stdout).toMatch(/Above.*Mine/s);
    expect(stdout).not.toContain("Private");
    expect(stderr).toContain("carryover trust");
  });

  test("`trust` makes a file trusted, and `trust --revoke` undoes that", () => {
    const box = linkedOut();
    expect(box.run(["trust"]).stdout).toContain("private.md");
    expect(box.run(["context", "--prompt"]).stdout).toContain("Private");
    box.run(["trust", "--revoke"]);
    expect(box.run(["context", "--prompt"]).stdout).not.toContain("Private");
  });

  test("approval in Claude Code counts", () => {
    const box = linkedOut();
    box.write({ "home/.claude.json": { projects: { [box.cwd]: { hasClaudeMdExternalIncludesApproved: true } } } });
    expect(box.run(["context", "--prompt"]).stdout).toMatch(/Private.*More/s);
  });

  test.each(["settings.json", "settings.local.json"])(
    "a memory folder chosen by the repository's %s is neither handed on nor written",
    (name) => {
      const box = sandbox({
        "home/vault/MEMORY.md": "Vault",
        [`repo/.claude/${name}`]: { autoMemoryDirectory: "~/vault" },
      });
      expect(box.json(["context"])).toMatchObject({
        memoryDir: box.path("home/vault"),
        untrusted: true,
        files: [{ untrusted: true }],
      });
      expect(box.run(["context", "--prompt"]).stdout).not.toContain("Vault");
      expect(box.run(["remember", "A fact"])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("carryover trust"),
      });
      expect(fs.readdirSync(box.path("home/vault"))).toEqual(["MEMORY.md"]);
      box.run(["trust"]);
      expect(box.run(["remember", "A fact"]).status).toBe(0);
    },
  );

  test("a home folder that is kept in git does not make all of it the project", () => {
    const box = sandbox({ "home/diary.md": "Private" });
    box.git(["init", "-q"], { cwd: "home" });
    box.link("home/download/CLAUDE.md", "../diary.md");
    expect(box.json(["context"], { cwd: "home/download" }).files).toMatchObject([{ untrusted: true }]);
  });

  test("the text for a model has its secrets masked", () => {
    expect(
      sandbox({ "repo/CLAUDE.md": `Use ghp_${"a1B2c3".repeat(6)}` }).run(["context", "--prompt"]).stdout,
    ).toContain("Use [masked]");
  });

  test("an agent cannot grant trust", () => {
    const box = linkedOut();
    expect(box.run(["trust"], { env: { CLAUDECODE: "1" } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("CLAUDECODE"),
    });
    expect(box.json(["context"]).files[1].untrusted).toBe(true);
  });
});

describe("bad input", () => {
  test("pipes, loops, broken symlinks and devices are reported, and the rest loads", () => {
    needs("posix");
    needs("symlinks");
    const box = sandbox({ "repo/CLAUDE.local.md": "Fine @pipe.md @zero.md", "repo/.claude/rules/ok.md": "Rule" });
    for (const name of ["CLAUDE.md", "pipe.md", ".claude/rules/pipe.md", ".claude/settings.json"])
      execFileSync("mkfifo", [box.path(`repo/${name}`)]);
    box.link("repo/.claude/CLAUDE.md", "CLAUDE.md");
    box.link("repo/zero.md", "/dev/zero");
    box.link("home/.claude/CLAUDE.md", "gone.md");
    box.link("home/.claude/rules", "rules");
    const context = box.json(["context"]);
    expect(named(box, context.files)).toEqual(["repo/.claude/rules/ok.md", "repo/CLAUDE.local.md"]);
    expect(causes(box, context)).toEqual({
      "home/.claude/CLAUDE.md": "broken-link",
      "home/.claude/rules": "unreadable",
      "repo/.claude/settings.json": "bad-settings",
      "repo/CLAUDE.md": "unreadable",
      "repo/.claude/CLAUDE.md": "unreadable",
      "repo/.claude/rules/pipe.md": "unreadable",
      "repo/pipe.md": "unreadable",
      "repo/zero.md": "import-outside",
    });
    expect(box.run([]).status).toBe(0);
  });

  test("with no home and no git, the project's files still load", () => {
    const box = sandbox({ "repo/CLAUDE.md": "Here" }, { git: false });
    const context = box.json(["context"], { env: { HOME: undefined, PATH: "" } });
    expect(context).toMatchObject({ memoryDir: null, files: [{ content: "Here" }], skipped: [{ cause: "no-home" }] });
    expect(box.run([], { env: { HOME: undefined } })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("no home"),
    });
    expect(box.run(["remember", "x"], { env: { HOME: undefined } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("HOME"),
    });
  });

  test.each([
    {
      "repo/.claude/settings.json": { claudeMdExcludes: [`**/${"*?".repeat(24)}x`] },
      [`repo/${"a".repeat(60)}/CLAUDE.md`]: "A",
    },
    { "repo/.claude/rules/a.md": `---\npaths: "${"*?".repeat(24)}x"\n---\nA` },
  ])("a pattern that would never finish is refused: %#", (files) => {
    const run = sandbox(files).run(["context", "--touch", `${"a".repeat(60)}/b`]);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("takes too long to match") });
  });

  test("a deleted working folder is named", () => {
    needs("posix");
    const box = sandbox({}, { git: false });
    const script = 'rmdir "$PWD" && exec "$0" "$1" context';
    const run = spawnSync("sh", ["-c", script, process.execPath, CLI], {
      cwd: box.cwd,
      env: box.env,
      encoding: "utf8",
    });
    expect(run).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^carryover: The working folder has been deleted\.\n.*\n$/),
    });
  });

  test.each([
    [["context", "--setting-sources", "all"], '"all" is not a setting source'],
    [["context", "--settings", "{"], "not valid JSON"],
    [["context", "--settings", "none.json"], "no settings file"],
    [["context", "--nope"], "Unknown option '--nope'"],
    [["context", "extra"], 'Unexpected argument "extra"'],
    [["-C", "missing", "context"], "There is no folder"],
    [["why"], "is missing"],
    [["contxt"], 'no command "contxt"'],
  ])("%j is refused", (args, message) => {
    expect(sandbox().run(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});
