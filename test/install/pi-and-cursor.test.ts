import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession } from "../support/transcripts.ts";
import { BREAKAGES } from "./breakages.ts";

const HOOKS = "home/.cursor/hooks.json";
const SERVERS = '{\r\n\t"mcpServers": {\r\n\t\t"maps": { "command": "maps" }\r\n\t}\r\n}';
const OWN_HOOK = { command: "say done" };

test.each([
  ["no settings", {}],
  [
    "other hooks and servers",
    {
      [HOOKS]: { version: 1, hooks: { stop: [OWN_HOOK] } },
      "home/.cursor/mcp.json": SERVERS,
      "home/.pi/agent/mcp.json": SERVERS,
    },
  ],
  ["only a version", { [HOOKS]: '{ "version": 1 }' }],
  ["hooks with no version", { [HOOKS]: { hooks: { stop: [OWN_HOOK] } } }],
])("installing twice adds the entries once, and uninstalling restores every byte: %s", (_, files) => {
  const box = sandbox(files);
  const before = snapshot(box.home, { folders: true });
  expect(box.run(["install", "pi", "cursor"]).status).toBe(0);
  expect(box.json(["install", "pi", "cursor"]).hosts.flatMap((host) => host.files)).toEqual([]);
  expect(JSON.parse(box.read(HOOKS))).toMatchObject({
    version: 1,
    hooks: { postToolUse: [{ command: expect.stringMatching(/hook cursor$/) }] },
  });
  expect(box.run(["uninstall", "pi", "cursor"]).status).toBe(0);
  expect(snapshot(box.home, { folders: true })).toEqual(before);
});

test("a hook that the user has added since keeps the version that Cursor needs", () => {
  const box = sandbox();
  box.run(["install", "cursor"]);
  const settings = JSON.parse(box.read(HOOKS));
  settings.hooks.stop.push(OWN_HOOK);
  box.write({ [HOOKS]: settings });
  box.run(["uninstall", "cursor"]);
  expect(JSON.parse(box.read(HOOKS))).toEqual({ version: 1, hooks: { stop: [OWN_HOOK] } });
});

test("uninstall leaves what the user wrote in a host that carryover was never installed in", () => {
  const mcpServers = { carryover: { command: "npx", args: ["-y", "carryover", "mcp"] } };
  const box = sandbox({ [HOOKS]: { version: 1 }, "home/.cursor/mcp.json": { mcpServers } });
  const before = snapshot(box.home);
  expect(box.json(["uninstall", "--yes"])).toEqual([]);
  expect(snapshot(box.home)).toEqual(before);
});

test("Cursor's registered hook answers, and fails open when carryover is missing", () => {
  needs("posix");
  const box = sandbox({ "repo/CLAUDE.local.md": "Fire at dawn" });
  box.run(["install", "cursor"]);
  const [{ command }] = JSON.parse(box.read(HOOKS)).hooks.sessionStart;
  const input = JSON.stringify({ hook_event_name: "sessionStart", conversation_id: "c", workspace_roots: [box.cwd] });
  const run = () => spawnSync("/bin/sh", ["-c", command], { input, cwd: box.home, env: box.env, encoding: "utf8" });
  expect(JSON.parse(run().stdout)).toEqual({ additional_context: expect.stringContaining("Fire at dawn") });
  BREAKAGES["the data folder is deleted"].apply(box);
  expect(run()).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(box.run(["doctor"]).stdout).toContain("broken-install");
});

test("a long turn in a transcript with no times is no evidence that Cursor's hooks have stopped", () => {
  const box = sandbox();
  box.run(["install", "cursor"]);
  const send = (name) =>
    box.run(["hook", "cursor"], { input: JSON.stringify({ hook_event_name: name, workspace_roots: [box.cwd] }) });
  send("beforeSubmitPrompt");
  const logs = fs.readdirSync(box.path("home/.carryover/hooks")).map((name) => `home/.carryover/hooks/${name}`);
  for (const file of [HOOKS, ...logs]) fs.utimesSync(box.path(file), 1000, 1000);
  addSession(box, ["Fix the kiln", "Done."], { host: "cursor", asLog: true });
  expect(box.run(["doctor"]).stdout).toContain("hook-not-running");
  send("stop");
  expect(box.run(["doctor"]).stdout).not.toContain("hook-not-running");
});
