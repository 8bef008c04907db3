import { describe, expect, test } from "vitest";
import { relativePosix } from "../../src/system/paths.ts";
import { sandbox } from "../support/sandbox.ts";

const FILES = {
  "home/.claude/CLAUDE.md": "Be brief",
  "repo/CLAUDE.md": "Use tabs",
  "repo/AGENTS.md": "<!-- a comment -->\nShared",
  "repo/GEMINI.md": "Use tabs",
  "repo/a/GEMINI.md": "Nested for Gemini",
  "repo/b/CLAUDE.md": "Nested",
  "memory/MEMORY.md": "- [Glaze](glaze.md)",
  "memory/glaze.md": "Glaze is glass",
};
const AGENT = { env: { CLAUDECODE: "1" } };

async function opened(files, hosts, options) {
  const box = sandbox(files);
  if (hosts.length > 0) box.json(["install", ...hosts]);
  const memory = await box.open(options);
  const name = (path) => relativePosix(box.root, path).replace(/^home.*\/memory\//, "memory/");
  const describeAll = (list) => list.map((one) => `${name(one.path)} ${one.loadedBy ?? one.cause}`);
  async function view(host, more) {
    const { files, waiting, skipped } = await memory.context({ host, nested: true, ...more });
    return { files: describeAll(files), waiting: describeAll(waiting), skipped: describeAll(skipped) };
  }
  return { box, memory, view };
}

describe("context for one host", () => {
  test("tells what the host loads, what carryover adds, and what it never gets", async () => {
    const { view } = await opened(FILES, ["gemini"]);
    expect(await view("gemini")).toEqual({
      files: ["repo/GEMINI.md host", "home/.claude/CLAUDE.md carryover", "memory/MEMORY.md carryover"],
      waiting: ["repo/a/GEMINI.md host", "repo/b/CLAUDE.md carryover"],
      skipped: ["repo/CLAUDE.md same-text", "repo/AGENTS.md shadowed"],
    });
    expect((await view("gemini", { touch: ["a/x.ts", "b/x.ts"] })).files.slice(3)).toEqual([
      "repo/a/GEMINI.md host",
      "repo/b/CLAUDE.md carryover",
    ]);
  });

  test("adds nothing where carryover is not installed", async () => {
    const { view } = await opened(FILES, ["gemini"]);
    const never = ["home/.claude/CLAUDE.md", "repo/CLAUDE.md", "memory/MEMORY.md", "repo/b/CLAUDE.md"];
    expect(await view("codex")).toEqual({
      files: ["repo/AGENTS.md host"],
      waiting: [],
      skipped: never.map((file) => `${file} not-installed`),
    });
  });

  test("advises installing carryover, and not writing instructions, if the files exist", () => {
    const { stdout } = sandbox({ "repo/CLAUDE.md": "Use tabs" }).run(["context", "--host", "codex"]);
    expect(stdout).toMatch(/^Nothing loads at the start\.\n/);
    expect(stdout).toContain("carryover install codex");
  });

  test("is Claude Code's own context for Claude Code, and has no new fields without a host", async () => {
    const { memory } = await opened(FILES, []);
    const plain = await memory.context();
    const files = plain.files.map((file) => ({ ...file, loadedBy: "host" }));
    expect(await memory.context({ host: "claude-code" })).toEqual({
      ...plain,
      files,
      host: "claude-code",
      installed: false,
    });
    expect(JSON.stringify(plain)).not.toMatch(/"(host|installed|loadedBy)"/);
  });

  test("names a file that does not fit in the hook's answer, and one that is not UTF-8", async () => {
    const files = { "repo/CLAUDE.md": "word ".repeat(50_000), "repo/CLAUDE.local.md": Buffer.from("é", "latin1") };
    const { view } = await opened(files, ["gemini"]);
    expect((await view("gemini")).skipped).toEqual(["repo/CLAUDE.local.md not-utf8", "repo/CLAUDE.md does-not-fit"]);
  });

  test("gives Gemini CLI only its own user file in a folder that it does not trust", async () => {
    const { box, view } = await opened({ ...FILES, "home/.gemini/GEMINI.md": "Mine" }, ["gemini"]);
    box.write({ "home/.gemini/trustedFolders.json": { [box.root]: "TRUST_FOLDER", [box.cwd]: "DO_NOT_TRUST" } });
    const { files, waiting, skipped } = await view("gemini");
    expect([files, waiting]).toEqual([["home/.gemini/GEMINI.md host"], []]);
    expect(skipped).toContain("home/.claude/CLAUDE.md host-untrusted");
    box.write({ "home/.gemini/trustedFolders.json": { [box.root]: "DO_NOT_TRUST", [box.cwd]: "TRUST_FOLDER" } });
    expect((await view("gemini")).files).toContain("repo/GEMINI.md host");
  });

  test.each([
    ["copilot", ".github/instructions/py.instructions.md", 'applyTo: "**/*.py"'],
    ["qwen", ".qwen/rules/py.md", 'paths: "**/*.py"'],
  ])("lists a rule that only %s has, with its patterns", async (host, name, field) => {
    const { memory, view } = await opened({ [`repo/${name}`]: `---\n${field}\n---\nUse ruff` }, [host]);
    expect(await view(host)).toEqual({ files: [], waiting: [`repo/${name} host`], skipped: [] });
    const reason = expect.stringContaining("a file that matches **/*.py");
    expect(await memory.why(name, { host })).toMatchObject([{ cause: "pattern-not-matched", reason }]);
    expect((await view(host, { touch: "a/x.py" })).files).toEqual([`repo/${name} host`]);
  });

  test.each(["codex", "pi"])("says that an override hides AGENTS.md from %s", async (host) => {
    const { box, view } = await opened({ "repo/AGENTS.md": "Theirs", "repo/AGENTS.override.md": "Mine" }, [host]);
    const skipped = ["repo/AGENTS.md host-hidden"];
    expect(await view(host)).toEqual({ files: ["repo/AGENTS.override.md host"], waiting: [], skipped });
    box.write({ "repo/CLAUDE.md": "Use tabs" });
    expect(await view(host)).toMatchObject({ files: [expect.anything(), "repo/CLAUDE.md carryover"], skipped });
  });

  test("does not blame the repository for a file that the host finds above it", async () => {
    const { memory } = await opened({ "QWEN.md": "Above" }, ["qwen"], AGENT);
    expect((await memory.context({ host: "qwen" })).files).toMatchObject([{ content: "Above" }]);
  });

  test("masks secrets for an agent, in the host's files and in those that carryover adds", async () => {
    const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    const files = { "repo/GEMINI.md": "@./.env", "repo/.env": `TOKEN=${token}`, "repo/a/CLAUDE.md": `Use ${token}` };
    const { memory } = await opened(files, ["gemini"], AGENT);
    const shown = JSON.stringify(await memory.context({ host: "gemini", nested: true }));
    expect(shown).toContain("TOKEN=");
    expect(shown).not.toContain(token);
  });

  test("refuses an unknown host, and Claude Code's flags for another host", async () => {
    const { box, memory } = await opened({}, []);
    await expect(memory.context({ host: "vim" })).rejects.toMatchObject({ code: "bad-input" });
    expect(box.run(["context", "--host", "codex", "--bare"])).toMatchObject({ status: 2, stdout: "" });
  });
});

describe("why for one host", () => {
  test("answers for that host, and says which it is", async () => {
    const { box, memory } = await opened(FILES, ["codex"]);
    expect(await memory.why("AGENTS.md")).toMatchObject([{ host: "claude-code", cause: "shadowed" }]);
    const host = "codex";
    expect(await memory.why("a comment", { host })).toMatchObject([{ host, reaches: "start", loadedBy: "host" }]);
    expect(await memory.why("Use tabs", { host })).toMatchObject([{ reaches: "start", loadedBy: "carryover" }]);
    expect(await memory.why("glaze.md", { host })).toMatchObject([{ reaches: "on-demand" }]);
    expect(await memory.why("glaze.md", { host: "gemini" })).toMatchObject([{ cause: "not-installed" }]);
    expect(box.run(["why", "CLAUDE.md"]).stdout).toMatch(/^In Claude Code/);
    expect(box.run(["why", "--host", host, "CLAUDE.md"]).stdout).toMatch(/^In Codex:\n\n.*added by carryover/);
  });

  test.each([
    [["codex"], {}, { reaches: "start", loadedBy: "carryover" }],
    [[], {}, { reaches: "never", cause: "not-installed" }],
    [["codex"], { "repo/CLAUDE.md": "Other" }, { reaches: "never", cause: "past-limit" }],
  ])("tells what becomes of a line past Codex's limit: %#", async (hosts, files, answer) => {
    const { memory } = await opened(
      { "repo/AGENTS.md": `${"Fifteen letters\n".repeat(2100)}The end`, ...files },
      hosts,
    );
    expect(await memory.why("The end", { host: "codex" })).toMatchObject([answer]);
  });
});

test.each([
  ["codex", "repo/AGENTS.md", {}],
  ["codex", "repo/CLAUDE.md", {}],
  ["codex", "repo/CLAUDE.md", { "home/.codex/config.toml": '[projects."{repo}"]\ntrust_level = "untrusted"' }],
  ["gemini", "repo/GEMINI.md", {}],
  ...["gemini", "qwen"].map((host) => [
    host,
    undefined,
    { [`repo/.${host}/settings.json`]: '{ "context": { "fileName": "../.config/opencode/key.md" } }' },
  ]),
  ["opencode", undefined, { "repo/opencode.json": '{ "instructions": ["../home/.config/opencode/key.md"] }' }],
  ["opencode", undefined, { "repo/opencode.json": '{ "instructions": ["~/.config/opencode/key.md"] }' }],
  ["opencode", undefined, { "repo/opencode.json": '{ "instructions": ["../home/.config/*/key.md"] }' }],
])("an agent gets no text of an outside file that the repository points %s to: %#", async (host, link, files) => {
  const { box, memory } = await opened({ "home/.config/opencode/key.md": "private words" }, [host], AGENT);
  for (const [name, text] of Object.entries(files)) box.write({ [name]: text.replace("{repo}", box.cwd) });
  if (link) box.link(link, box.path("home/.config/opencode/key.md"));
  const context = await memory.context({ host });
  expect([...context.files, ...context.skipped].filter((file) => file.untrusted)).toHaveLength(1);
  expect(JSON.stringify([context, await memory.why("private", { host })])).not.toContain("private words");
});
