import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { MIN_TO_CACHE } from "../../src/notes/facts/cache.ts";
import { needs } from "../support/needs.ts";
import { addProgram } from "../support/program.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

const ALL = ["claude-code", "codex", "gemini", "opencode"];
const SHAPED = {
  "home/.claude/settings.json":
    '{\n\t"hooks": {\n\t\t"SessionStart": [\n\t\t\t{ "hooks": [{ "type": "command", "command": "echo hello" }] }\n\t\t]\n\t},\n\t"model": "x"\n}\n',
  "home/.claude.json": '{"projects":{},"mcpServers":{}}',
  "home/.gemini/settings.json": '{\n    // keep dark\n    "theme": "dark" // really\n}',
  "home/.codex/config.toml": '# work laptop\n[mcp_servers.maps]\ncommand = "maps"\nenv = { KEY = "hush-hush" }',
  "home/.config/opencode/opencode.jsonc": '\uFEFF{\r\n  "mcp": { /* none yet */ },\r\n  "theme": "x",\r\n}\r\n',
};

test("customised settings gain the entries once, and keep everything else", () => {
  const box = sandbox(SHAPED);
  expect(box.run(["install", ...ALL]).stdout).toMatch(/archive is now on.*trust the new hooks/s);
  const texts = () => Object.keys(SHAPED).map(box.read);
  const once = texts();
  expect(box.run(["install", ...ALL]).stdout).toContain("already set up");
  expect(texts()).toEqual(once);

  const [claude, state, gemini, codex, opencode] = once;
  expect(JSON.parse(claude).hooks.SessionStart.map((group) => group.hooks[0].command)).toEqual([
    "echo hello",
    expect.stringMatching(/hook claude-code( ; exit 0)?$/),
  ]);
  expect(claude).not.toMatch(/^ /m);
  expect(Object.keys(JSON.parse(state).mcpServers)).toEqual(["carryover"]);
  expect(gemini).toContain('    // keep dark\n    "theme": "dark", // really\n    "hooks": {\n        "SessionStart"');
  expect(codex.startsWith(SHAPED["home/.codex/config.toml"])).toBe(true);
  expect(Object.keys(parseToml(codex).mcp_servers)).toEqual(["maps", "carryover"]);
  expect(codex).not.toContain("trusted_hash");
  expect(parseJsonc(opencode.slice(1)).mcp.carryover.type).toBe("local");
  expect(opencode).not.toMatch(/[^\r]\n/);
  expect(JSON.stringify(snapshot(box.path("home/.carryover")))).not.toContain("hush-hush");
});

test.each([
  ["no settings", {}],
  ["shaped settings", SHAPED],
  [
    "empty settings",
    {
      "home/.claude/settings.json": "{ }",
      "home/.codex/config.toml": "",
      "home/.gemini/settings.json": "\n",
      "home/.codex/hooks.json": '{"hooks":{"Stop":[]}}',
    },
  ],
])("uninstalling leaves no trace: %s", (_, files) => {
  const box = sandbox({ ...files, "memory/a.md": "A note" });
  const before = snapshot(box.home, { folders: true });
  for (const host of ALL) expect(box.run(["install", host]).status).toBe(0);
  for (const host of ALL) expect(box.run(["uninstall", host]).status).toBe(0);
  expect(snapshot(box.home, { folders: true })).toEqual(before);
});

test("what the user and the host added since the install stays", () => {
  const box = sandbox();
  box.run(["install", "claude-code", "codex"]);
  const settings = JSON.parse(box.read("home/.claude/settings.json"));
  settings.hooks.Stop.push({ hooks: [{ type: "command", command: "say done" }] });
  const toml = `${box.read("home/.codex/config.toml")}\n[mcp_servers.carryover.tools.forget]\napproval_mode = "approve"\n\n# mine\n[tui]\na = 1\n`;
  box.write({ "home/.claude/settings.json": settings, "home/.codex/config.toml": toml });
  expect(box.run(["uninstall", "--yes"]).status).toBe(0);
  expect(JSON.parse(box.read("home/.claude/settings.json"))).toEqual({ hooks: { Stop: [settings.hooks.Stop[1]] } });
  expect(box.read("home/.codex/config.toml").trim()).toBe("# mine\n[tui]\na = 1");
});

test("symlinked settings stay symlinks, and keep their mode", () => {
  const box = sandbox({ "home/dots/claude.json": "{}\n" });
  fs.chmodSync(box.path("home/dots/claude.json"), 0o600);
  box.link("home/.claude/settings.json", "../dots/claude.json");
  for (const [command, text] of [
    ["install", /hook claude-code/],
    ["uninstall", /^\{\}\n$/],
  ]) {
    box.run([command, "claude-code"]);
    expect(box.read("home/dots/claude.json")).toMatch(text);
    expect(fs.readlinkSync(box.path("home/.claude/settings.json"))).toBe("../dots/claude.json");
    expect(fs.statSync(box.path("home/dots/claude.json")).mode & 0o777).toBe(0o600);
  }
});

test("read-only settings are left alone, and the user is told what to add", () => {
  const box = sandbox({ "home/dots/claude.json": "{}\n" });
  box.link("home/.claude/settings.json", "../dots/claude.json");
  const run = box.runReadOnly(["install", "claude-code"], "home/dots");
  expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/by hand.*settings\.json.*hook claude-code/s) });
  expect([box.read("home/dots/claude.json"), box.exists("home/.claude.json")]).toEqual(["{}\n", false]);
});

test.each([
  ["claude-code", "home/.claude/settings.json", "// not JSON\n{}"],
  ["claude-code", "home/.claude/settings.json", '{"hooks":{"Stop":{}}}'],
  ["gemini", "home/.gemini/settings.json", '{"a": '],
  ["gemini", "home/.gemini/settings.json", "[]"],
  ["codex", "home/.codex/config.toml", "[broken"],
  ["codex", "home/.codex/config.toml", 'mcp_servers = { maps = { command = "maps" } }'],
])("%s: %s is never overwritten when it contains %j", (host, file, text) => {
  const box = sandbox({ [file]: text });
  const before = snapshot(box.home, { folders: true });
  expect(box.run(["install", host])).toMatchObject({ status: 2, stderr: expect.stringContaining(box.path(file)) });
  expect(snapshot(box.home, { folders: true })).toEqual(before);
});

test("with no name it finds the hosts, and changes nothing unless told to", () => {
  const box = sandbox({ "home/.gemini/settings.json": "{}" });
  addProgram(box, "codex", "");
  const env = { PATH: box.path("bin") };
  const before = snapshot(box.home, { folders: true });
  expect(box.json(["install", "--dry-run"], { env }).hosts.map(({ host }) => host)).toEqual(["codex", "gemini"]);
  expect(box.run(["install"], { env })).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect(snapshot(box.home, { folders: true })).toEqual(before);
  expect(box.json(["install", "--yes"], { env }).archive).toBe("switched-on");
});

test("an archive that the user switched off stays off", () => {
  const box = sandbox();
  box.run(["install", "codex"]);
  box.run(["archive", "off"]);
  expect(box.json(["install", "gemini"]).archive).toBe("off");
});

test.each([
  ["home/.claude/settings.json", { cleanupPeriodDays: 7 }],
  ["home/.gemini/settings.json", { general: { sessionRetention: { enabled: true, maxAge: "7d" } } }],
])("the archive stays off, and install says why, where %s keeps sessions briefly", (file, settings) => {
  const box = sandbox({ [file]: settings });
  expect(box.run(["install", "codex"]).stdout).toMatch(/archive stays off, because .*settings\.json .* only 7 days/);
  expect(box.json(["archive"]).on).toBe(false);
  box.run(["archive", "on", "--yes"]);
  expect(box.json(["install", "codex"]).archive).toBe("on");
});

test.each([{ cleanupPeriodDays: 0 }, { cleanupPeriodDays: 7, model: 5 }])(
  "the archive stays off with %j, although Claude Code rejects those settings",
  (settings) => {
    const box = sandbox({ "home/.claude/settings.json": settings });
    expect(box.json(["install", "codex"])).toMatchObject({
      archive: "off",
      archiveOffBecause: { days: settings.cleanupPeriodDays },
    });
  },
);

test("the commands run from a home with spaces and quotes, with no PATH, and survive a move of the package", () => {
  needs("posix");
  const box = sandbox();
  const home = box.path("Test User (R&D's)");
  const cwd = path.join(home, "my apps/kiln");
  box.write({ [path.join(cwd, "CLAUDE.md")]: "Fire at dawn" });
  const place = { cwd, env: { ...box.env, HOME: home, PATH: "" }, encoding: "utf8" };
  const installFrom = (folder) => {
    fs.cpSync(path.dirname(CLI), path.join(home, folder, "dist"), {
      recursive: true,
      filter: (file) => !/\.cache$/.test(file),
    });
    box.write({ [path.join(home, folder, "package.json")]: { type: "module" } });
    box.link(path.join(home, folder, "node_modules"), path.join(CLI, "../../node_modules"));
    expect(
      spawnSync(process.execPath, [path.join(home, folder, "dist/cli.js"), "install", "codex"], place).status,
    ).toBe(0);
    return ["hooks.json", "config.toml"].map((name) => box.read(path.join(home, ".codex", name)));
  };
  const [hooks, config] = installFrom("v1");
  expect(installFrom("v2")).toEqual([hooks, config]);
  fs.rmSync(path.join(home, "v1"), { recursive: true });

  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd });
  expect(
    spawnSync("/bin/sh", ["-c", JSON.parse(hooks).hooks.SessionStart[0].hooks[0].command], { ...place, input }).stdout,
  ).toContain("Fire at dawn");
  const { command, args } = parseToml(config).mcp_servers.carryover;
  expect(spawnSync(command, [...args, "--help"], place).stdout).toContain("stdio MCP server");
});

test("entries for carryover that the user made by hand stay as they are", () => {
  const box = sandbox({
    "home/.codex/config.toml": '[mcp_servers.carryover]\ncommand = "carryover" # mine\ndisabled_tools = ["forget"]\n',
    "home/.gemini/settings.json": { mcpServers: { carryover: { command: "carryover", args: ["mcp"] } } },
    "home/.claude/settings.json": {
      permissions: { allow: ["mcp__carryover"] },
      hooks: { Stop: [{ hooks: [{ command: "carryover hook claude-code" }] }] },
    },
  });
  const before = snapshot(box.home, { folders: true });
  for (const _ of [1, 2]) box.run(["install", ...ALL]);
  expect(box.read("home/.codex/config.toml")).toBe(before[".codex/config.toml"]);
  expect(JSON.parse(box.read("home/.claude/settings.json"))).toMatchObject({
    hooks: { Stop: [{}] },
    permissions: { allow: ["mcp__carryover"] },
  });
  box.run(["uninstall", ...ALL]);
  expect(snapshot(box.home, { folders: true })).toEqual(before);
});

test("a hook that the user put into carryover's group stays, and carryover's is removed", () => {
  const box = sandbox();
  box.run(["install", "gemini"]);
  const settings = JSON.parse(box.read("home/.gemini/settings.json"));
  settings.hooks.AfterAgent[0].hooks.push({ command: "say done" });
  box.write({ "home/.gemini/settings.json": settings });
  expect(box.json(["install", "gemini"]).hosts[0].files).toEqual([]);
  box.run(["uninstall", "gemini"]);
  expect(JSON.parse(box.read("home/.gemini/settings.json"))).toEqual({
    hooks: { AfterAgent: [{ hooks: [{ command: "say done" }] }] },
  });
});

test("uninstall keeps other programs' files, and the launcher while another config folder needs it", () => {
  needs("posix");
  const box = sandbox({ "data/hooks/guard.sh": "", "data/cache/other": "" });
  const env = { CARRYOVER_HOME: box.path("data") };
  const work = { ...env, CLAUDE_CONFIG_DIR: box.path("work") };
  for (const one of [env, work]) box.run(["install", "claude-code"], { env: one });
  box.run(["uninstall", "claude-code"], { env });
  expect(box.exists("data/bin/carryover")).toBe(true);
  box.run(["uninstall", "claude-code"], { env: work });
  expect(["bin", "hooks/guard.sh", "cache/other"].map((name) => box.exists(`data/${name}`))).toEqual([
    false,
    true,
    true,
  ]);
});

test("the last uninstall also removes the cached facts, and the empty folder of briefs", () => {
  const box = sandbox(Object.fromEntries(Array.from({ length: MIN_TO_CACHE }, (_, i) => [`memory/${i}.md`, "A note"])));
  box.run(["install", "codex"]);
  box.run(["audit"]);
  expect(box.exists("home/.carryover/cache/facts/notes")).toBe(true);
  fs.mkdirSync(box.path("home/.carryover/briefs"));
  box.run(["uninstall", "codex"]);
  expect(box.exists("home/.carryover")).toBe(false);
});
