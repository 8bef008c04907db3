// Hosts on Windows run hooks through PowerShell, Git Bash or cmd.exe. These tests use each of those that is here.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { isInstalledCommand, renderHookCommand, upgradeCommand } from "../../src/install/hook-command.ts";
import { platform } from "../../src/system/platform.ts";
import { shellArgv } from "../../src/system/shells.ts";
import { isWindows, needs } from "../support/needs.ts";
import { pretendPlatform } from "../support/platform.ts";
import { sandbox } from "../support/sandbox.ts";

const SHELLS = {
  "cmd.exe": (command) => ["cmd.exe", "/d", "/s", "/c", `"${command}"`],
  "Windows PowerShell": (command) => ["powershell.exe", "-NoProfile", "-Command", command],
  PowerShell: (command) => ["pwsh", "-NoProfile", "-Command", command],
  bash: (command) => [isWindows ? "C:/Program Files/Git/bin/bash.exe" : "bash", "-c", command],
};
const HOOK_FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  qwen: ".qwen/settings.json",
  copilot: ".copilot/hooks/carryover.json",
  cursor: ".cursor/hooks.json",
};
const ECHO = `console.log(JSON.stringify([process.argv.slice(2, 4), require("fs").readFileSync(0, "utf8")]))`;
const forWindows = (argv) => renderHookCommand(argv, "codex", platform("win32"));

describe.each(Object.keys(SHELLS))("in %s", (shell) => {
  function run(command, options = {}) {
    const [program, ...args] = SHELLS[shell](command);
    const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off", ...options.env };
    return spawnSync(program, args, {
      encoding: "utf8",
      windowsVerbatimArguments: shell === "cmd.exe",
      ...options,
      env,
    });
  }
  const isHere = run("echo here").stdout?.trim() === "here";
  const folders = ["Program Files (x86)", "Größe 試験", "it's R&D; 100% [a] #1 @ {b},c ’"];

  test.runIf(isHere).each(shell === "cmd.exe" ? folders : [...folders, "$HOME `a` “b” $(c)"])(
    "a hook under %s gets its arguments and its input",
    (folder) => {
      const box = sandbox({ [`${folder}/dist/cli.js`]: ECHO, "package.json": {} }, { git: false });
      const argv = [box.path(`${folder}/node.exe`), box.path(`${folder}/dist/cli.js`)];
      (isWindows ? fs.copyFileSync : fs.symlinkSync)(process.execPath, argv[0]);
      const { status, stdout, stderr } = run(forWindows(argv), { input: "é 鍵" });
      expect([status, stdout.trim(), stderr]).toEqual([0, '[["hook","codex"],"é 鍵"]', ""]);
      expect(upgradeCommand(`${forWindows(argv)} # mine`, "new")).toBe("new # mine");
    },
  );

  test.runIf(isHere)("a missing Node or package does not give the exit code 2, which blocks a prompt", () => {
    const { path } = sandbox({}, { git: false });
    for (const node of [process.execPath, path("gone/node.exe")]) {
      const { status, stdout } = run(forWindows([node, path("gone/cli.js")]));
      expect(stdout).toBe("");
      expect(shell === "cmd.exe" ? [1, 3, 9009] : [0]).toContain(status);
    }
  });

  test.runIf(isHere && shell.endsWith("PowerShell"))("a user's hook that exits with 2 still denies a call", () => {
    const restore = pretendPlatform("win32");
    const command = shellArgv(`& "${process.execPath}" -e "process.exit(2)"`, "powershell", {}).at(-1);
    restore();
    expect(run(command).status).toBe(2);
  });

  test.runIf(isHere)("the command that install registers with each host answers it", () => {
    needs("windows");
    const box = sandbox({ "repo/CLAUDE.md": "Brennen bei 1240 °C" });
    box.json(["install", ...Object.keys(HOOK_FILES)]);
    for (const [host, file] of Object.entries(HOOK_FILES)) {
      const [event, [entry]] = Object.entries(JSON.parse(box.read(`home/${file}`)).hooks)[0];
      const input = JSON.stringify({
        hook_event_name: event,
        session_id: host,
        cwd: box.cwd,
        workspace_roots: [box.cwd],
      });
      const { status, stdout, stderr } = run((entry.hooks?.[0] ?? entry).command, {
        input,
        cwd: box.cwd,
        env: box.env,
      });
      expect([host, status, stderr]).toEqual([host, 0, ""]);
      if (host === "codex") expect(stdout).toContain("Brennen bei 1240 °C");
    }
  });
});

test.each(["", "& "])("the command of the first release is upgraded (it starts with %j)", (start) => {
  const old = `${start}"C:/Program Files/nodejs/node.exe" "C:/a b/carryover/dist/cli.js" hook gemini; exit 0`;
  expect([isInstalledCommand(old), upgradeCommand(old, "new")]).toEqual([true, "new"]);
});

test("a session runs the user's hooks in Git Bash, or else in PowerShell, and never in cmd.exe", () => {
  needs("windows");
  const box = sandbox({ "Git/cmd/git.exe": "", "Git/bin/bash.exe": "", "wsl/bash.exe": "" }, { git: false });
  const choose = (folder, shell = "") => shellArgv("exit 2", shell, { Path: box.path(folder) })[0];
  expect(choose("Git/cmd")).toBe(box.path("Git/bin/bash.exe"));
  for (const program of [choose("Git/cmd", "powershell"), choose("wsl")]) expect(program).toMatch(/powershell\.exe$/);
});
