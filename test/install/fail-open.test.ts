// A hook never gets in the agent's way, and `install` recognises what any release registered.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { BREAKAGES, LAUNCHER } from "./breakages.ts";

const FILES = {
  "claude-code": "home/.claude/settings.json",
  codex: "home/.codex/hooks.json",
  gemini: "home/.gemini/settings.json",
};
const HOSTS = Object.keys(FILES);

const groupsOf = (box, host) => Object.values(JSON.parse(box.read(FILES[host])).hooks ?? {});
const commandsOf = (box, host) =>
  groupsOf(box, host).map((groups) => groups.flatMap(({ hooks }) => hooks.map(({ command }) => command)));
const findings = (box) => JSON.parse(box.run(["doctor", "--json"]).stdout).filter(({ code }) => /install/.test(code));
/** The hook command as the first release wrote it. */
const oldCommand = (box, host) => `/bin/sh ${box.path(LAUNCHER)} hook ${host}`;

function editGroups(box, host, edit) {
  const settings = JSON.parse(box.read(FILES[host]));
  for (const groups of Object.values(settings.hooks)) edit(groups);
  box.write({ [FILES[host]]: JSON.stringify(settings, null, 2) });
}
const editCommands = (box, host, edit) =>
  editGroups(box, host, ([{ hooks }]) => {
    hooks[0].command = edit(hooks[0].command);
  });

function runHook(box, shell = "/bin/sh") {
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.cwd });
  const options = { input, cwd: box.cwd, env: { ...box.env, PATH: "" }, encoding: "utf8" };
  return spawnSync(shell, ["-c", commandsOf(box, "codex")[0][0]], options);
}

test.each(Object.keys(BREAKAGES))(
  "%s: the hook is silent and exits 0, doctor reports it, and install repairs",
  (name) => {
    needs("posix");
    const box = sandbox({ "repo/CLAUDE.md": "Fire at 100% \\n dawn" });
    box.run(["install", "codex"]);
    BREAKAGES[name].apply(box);
    for (const shell of ["/bin/sh", "/bin/bash"])
      expect(runHook(box, shell)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(findings(box)).toMatchObject([
      { code: "broken-install", message: expect.stringMatching(BREAKAGES[name].cause) },
    ]);

    expect(box.run(["install", "codex"]).status).toBe(0);
    expect(findings(box)).toEqual([]);
    expect(JSON.parse(runHook(box).stdout).hookSpecificOutput.additionalContext).toContain("Fire at 100% \\n dawn");
  },
);

describe.each(HOSTS)("%s", (host) => {
  test.each([false, true])("an old registration is reported and upgraded in place (data folder lost: %s)", (lost) => {
    needs("posix");
    const box = sandbox();
    box.run(["install", host]);
    editGroups(box, host, (groups) => {
      groups[0].hooks[0].timeout = 77;
      groups.push({ hooks: [{ type: "command", command: "say done" }] });
    });
    const current = box.read(FILES[host]);
    editCommands(box, host, () => oldCommand(box, host));
    expect(findings(box)).toMatchObject([{ code: "old-install", path: box.path(FILES[host]) }]);
    expect(box.run([]).stdout).toMatch(new RegExp(`Problems +1 .*out of date.*carryover install ${host}`, "s"));
    if (lost) fs.rmSync(box.path("home/.carryover"), { recursive: true });

    box.run(["install", host]);
    expect([box.read(FILES[host]), findings(box)]).toEqual([current, []]);
    expect(box.json([]).problems).toEqual([]);
    box.run(["uninstall", host]);
    expect(new Set(commandsOf(box, host).flat())).toEqual(new Set(["say done"]));
  });
});

test.each([
  ["as it was written", (command) => command],
  ["with its failure ignored", (command) => `${command} 2>/dev/null || true`],
  ["behind other words", (command) => `DEBUG="a b" timeout 5 ${command} >>/tmp/log 2>&1; exit 0`],
])("a hook %s is not added again, and uninstall removes it in either form", (_, wrap) => {
  needs("posix");
  for (const [isOld, reinstall] of [
    [false, true],
    [true, true],
    [true, false],
  ]) {
    const box = sandbox();
    const before = snapshot(box.home, { folders: true });
    box.run(["install", "codex"]);
    const [[current]] = commandsOf(box, "codex");
    editCommands(box, "codex", () => wrap(isOld ? oldCommand(box, "codex") : current));
    if (reinstall) {
      box.run(["install", "codex"]);
      for (const commands of commandsOf(box, "codex")) expect(commands).toEqual([wrap(current)]);
    }
    box.run(["uninstall", "codex"]);
    expect(snapshot(box.home, { folders: true })).toEqual(before);
  }
});

test("a hook that the first release doubled becomes one again", () => {
  needs("posix");
  const box = sandbox();
  box.run(["install", "gemini"]);
  const [[current]] = commandsOf(box, "gemini");
  editCommands(box, "gemini", () => oldCommand(box, "gemini"));
  editGroups(box, "gemini", (groups) => groups.push(structuredClone(groups[0])));
  editCommands(box, "gemini", (command) => `${command} || true`);
  box.run(["install", "gemini"]);
  for (const commands of commandsOf(box, "gemini")) expect(commands).toEqual([`${current} || true`]);
});

test("the user's quotes are not broken, and their own command in the same hook survives uninstall", () => {
  needs("posix");
  const box = sandbox();
  box.run(["install", "codex"]);
  const wrapped = `bash -c '${oldCommand(box, "codex")}' && say done`;
  editCommands(box, "codex", () => wrapped);
  box.run(["install", "codex"]);
  expect(commandsOf(box, "codex")[0]).toEqual([wrapped]);
  box.run(["uninstall", "codex"]);
  expect(commandsOf(box, "codex")[0]).toEqual(["bash -c 'true' && say done"]);
});

test("a server that the user registered under another name is not added again, and stays", () => {
  const files = {
    "home/.claude.json": { mcpServers: { memory: { command: "npx", args: ["-y", "carryover@latest", "mcp"] } } },
    "home/.codex/config.toml": '[mcp_servers.memory]\ncommand = "/usr/bin/carryover"\nargs = ["mcp"]\n',
    "home/.config/opencode/opencode.json": { mcp: { memory: { type: "local", command: ["carryover", "mcp"] } } },
  };
  const box = sandbox(files);
  const before = Object.keys(files).map(box.read);
  for (const command of ["install", "uninstall"]) {
    expect(box.run([command, "claude-code", "codex", "opencode"]).status).toBe(0);
    expect(Object.keys(files).map(box.read)).toEqual(before);
  }
});

test("an installed server that the user renamed is not added again, and is removed with the launcher", () => {
  needs("posix");
  const box = sandbox();
  box.run(["install", "claude-code", "codex"]);
  box.write({
    "home/.claude.json": box.read("home/.claude.json").replace('"carryover":', '"memory":'),
    "home/.codex/config.toml": box.read("home/.codex/config.toml").replace(".carryover]", ".memory]"),
  });
  expect(box.json(["install", "claude-code", "codex"]).hosts.flatMap(({ files }) => files)).toEqual([]);
  expect(Object.keys(parseToml(box.read("home/.codex/config.toml")).mcp_servers)).toEqual(["memory"]);
  box.run(["uninstall", "claude-code", "codex"]);
  expect(["home/.claude.json", "home/.codex/config.toml"].map(box.exists)).toEqual([false, false]);
});
