import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { BREAKAGES } from "./breakages.ts";

const SERVERS = '{\r\n\t// Mine\r\n\t"mcpServers": {\r\n\t\t"maps": { "command": "maps" }\r\n\t}\r\n}';

test.each([
  ["no settings", {}],
  [
    "other hooks and servers",
    {
      "home/.copilot/hooks/mine.json": { version: 1, hooks: {} },
      "home/.copilot/mcp-config.json": SERVERS,
      "home/.qwen/settings.json": SERVERS,
    },
  ],
])("installing twice adds the entries once, and uninstalling restores every byte: %s", (_, files) => {
  const box = sandbox(files);
  const before = snapshot(box.home, { folders: true });
  const changed = () => box.json(["install", "copilot", "qwen"]).hosts.flatMap((host) => host.files);
  expect([changed().length, changed().length]).toEqual([3, 0]);
  expect(box.run(["uninstall", "copilot", "qwen"]).status).toBe(0);
  expect(snapshot(box.home, { folders: true })).toEqual(before);
});

test.each([
  ["copilot", "COPILOT_HOME", "hooks/carryover.json"],
  ["qwen", "QWEN_HOME", "settings.json"],
])("the hook of %s, registered under %s, answers and fails open", (host, variable, file) => {
  needs("posix");
  const box = sandbox({ "repo/CLAUDE.local.md": "Fire at dawn" });
  const env = { ...box.env, [variable]: box.path("elsewhere") };
  box.run(["install", host], { env });
  const [{ command }] = JSON.parse(box.read(`elsewhere/${file}`)).hooks.SessionStart[0].hooks;
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.cwd });
  const run = () => spawnSync("/bin/sh", ["-c", command], { input, cwd: box.home, env, encoding: "utf8" });
  expect(run().stdout).toContain("Fire at dawn");
  BREAKAGES["the data folder is deleted"].apply(box);
  expect(run()).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(box.run(["doctor"], { env }).stdout).toContain("broken-install");
});
