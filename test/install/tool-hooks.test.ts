import fs from "node:fs";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { LAUNCHER } from "./breakages.ts";

const HOOKS = { "claude-code": "home/.claude/settings.json", codex: "home/.codex/hooks.json" };
const SERVERS = { "claude-code": "home/.claude.json", codex: "home/.codex/config.toml" };
const CURRENT = { claude: "echo '2.1.358 (Claude Code)'", codex: "mkdir $CODEX_HOME/tmp; echo codex-cli 0.177.4" };

/** A machine whose hosts are scripts that only print a version. */
async function machine(host, files = {}, programs = CURRENT) {
  needs("posix");
  const box = sandbox(files);
  for (const [name, script] of Object.entries(programs)) {
    box.write({ [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    fs.chmodSync(box.path(`bin/${name}`), 0o755);
  }
  const memory = await box.open({ env: { PATH: `${box.path("bin")}:${box.env.PATH}` } });
  const hooksOf = (event) => JSON.parse(box.read(HOOKS[host])).hooks[event].flatMap(({ hooks }) => hooks);
  return {
    ...box,
    memory,
    hooksOf,
    types: (event = "UserPromptSubmit") => hooksOf(event).map(({ type }) => type),
    install: (options) => memory.install({ hosts: [host], ...options }),
    uninstall: () => memory.uninstall({ hosts: [host] }),
    editHooks(edit) {
      const settings = JSON.parse(box.read(HOOKS[host]));
      edit(settings.hooks);
      box.write({ [HOOKS[host]]: `${JSON.stringify(settings, null, 2)}\n` });
    },
  };
}

describe.each(["claude-code", "codex"])("%s", (host) => {
  test("frequent events call the server, with a timeout and only fields that they always have", async () => {
    const box = await machine(host);
    await box.install();
    const own = {
      UserPromptSubmit: ["prompt"],
      Stop: [],
      ...(host === "codex" && { PostToolUse: ["tool_name", "tool_input"] }),
    };
    for (const [event, fields] of Object.entries(own)) {
      const [{ input, ...hook }] = box.hooksOf(event);
      expect(hook).toMatchObject({ type: "mcp_tool", server: "carryover", tool: "hook", timeout: 2 });
      const named = Object.values(input).flatMap((value) => /^\$\{(\w+)\}$/.exec(value)?.[1] ?? []);
      expect(named.filter((field) => field !== "cwd")).toEqual([
        "hook_event_name",
        "session_id",
        "transcript_path",
        ...fields,
      ]);
    }
    expect([box.types("SessionStart"), box.types("SessionEnd")]).toEqual([["command"], ["command"]]);
    expect(await box.memory.doctor()).toEqual([]);
  });

  test.each([
    ["too old", { claude: "echo '2.1.99 (Claude Code)'", codex: "echo codex-cli 0.99.0" }],
    ["of an unknown version", { claude: "echo nightly", codex: "echo 'Node 22.1.0 is needed'" }],
    ["failing", { claude: "echo 9.9.9; exit 1", codex: "echo 9.9.9; exit 1" }],
    ["not on the PATH", {}],
  ])("a host that is %s gets commands", async (_, programs) => {
    const box = await machine(host, {}, programs);
    await box.install();
    expect(box.types()).toEqual(["command"]);
  });

  test("reinstalling switches either way in place, and uninstalling restores the bytes", async () => {
    const mine = { hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: "say go" }] }] } };
    const box = await machine(host, { [HOOKS[host]]: JSON.stringify(mine, null, "\t").replaceAll("\n", "\r\n") });
    const before = snapshot(box.home, { folders: true });
    const texts = [];
    for (const commandHooks of [true, false, false, true, false]) {
      await box.install({ commandHooks });
      expect(box.types()).toEqual(["command", commandHooks ? "command" : "mcp_tool"]);
      texts.push(box.read(HOOKS[host]));
    }
    expect(new Set(texts).size).toBe(2);
    await box.uninstall();
    expect(snapshot(box.home, { folders: true })).toEqual(before);
  });

  test("the first release's command is replaced, also where it was added beside a tool hook", async () => {
    const box = await machine(host);
    await box.install();
    const current = box.read(HOOKS[host]);
    const old = { hooks: [{ type: "command", command: `/bin/sh ${box.path(LAUNCHER)} hook ${host}`, timeout: 10 }] };
    box.editHooks((hooks) => {
      hooks.UserPromptSubmit = [old];
      hooks.Stop.push(old);
    });
    await box.install();
    expect(box.read(HOOKS[host])).toBe(current);
  });

  test("a command that the user wrapped stays a command", async () => {
    const box = await machine(host);
    await box.install({ commandHooks: true });
    box.editHooks(({ Stop }) => Object.assign(Stop[0].hooks[0], { command: `${Stop[0].hooks[0].command}; say done` }));
    await box.install();
    expect([box.types(), box.types("Stop")]).toEqual([["mcp_tool"], ["command"]]);
  });

  test("the hooks name a server that the user renamed", async () => {
    const box = await machine(host);
    await box.install();
    const renamed = box.read(SERVERS[host]).replace('"carryover":', '"memory":');
    box.write({ [SERVERS[host]]: renamed.replaceAll("servers.carryover", "servers.memory") });
    await box.install();
    expect(box.hooksOf("Stop")).toMatchObject([{ server: "memory" }]);
  });
});

const codexServer = (line) => (box) => box.read(SERVERS.codex).replace("env_vars", `${line}\nenv_vars`);
const claudeState = (fields) => (box) => ({ ...JSON.parse(box.read(SERVERS["claude-code"])), ...fields });
test.each([
  ["codex", "switched off", codexServer("enabled = false")],
  ["codex", "limited to some tools", codexServer('enabled_tools = ["search"]')],
  ["codex", "without the variables", () => '[mcp_servers.memory]\ncommand = "carryover"\nargs = ["mcp"]\n'],
  [
    "claude-code",
    "switched off in a project",
    claudeState({ projects: { "/a": { disabledMcpServers: ["carryover"] } } }),
  ],
  [
    "claude-code",
    "of a fixed version",
    claudeState({ mcpServers: { m: { command: "npx", args: ["carryover@0.1.0", "mcp"] } } }),
  ],
])("%s gets commands again when its server is %s", async (host, _, edit) => {
  const box = await machine(host);
  await box.install();
  box.write({ [SERVERS[host]]: edit(box) });
  await box.install();
  expect(box.types()).toEqual(["command"]);
});

test("Codex's hook for the end of a session gains the timeout that the first release left out", async () => {
  const box = await machine("codex");
  await box.install();
  box.editHooks(({ SessionEnd }) => Object.assign(SessionEnd[0].hooks[0], { timeout: undefined }));
  await box.install();
  expect(box.hooksOf("SessionEnd")).toMatchObject([{ type: "command", timeout: 3 }]);
});

test("Claude Code gets commands if Cursor runs the user's own hooks from the same file", async () => {
  const box = await machine("claude-code", { "home/.cursor/mcp.json": {} });
  await box.install();
  expect(box.types()).toEqual(["mcp_tool"]);
  box.editHooks(({ Stop }) => Stop.push({ hooks: [{ type: "command", command: "say done" }] }));
  await box.install();
  expect(box.types()).toEqual(["command"]);
});

test.each([
  ["", "approve"],
  ['default_tools_approval_mode = "prompt"\n', undefined],
])(
  "Codex's server from the first release gains variables and an approval, unless the user chose one: %#",
  async (line, mode) => {
    const box = await machine("codex");
    const table = `[mcp_servers.carryover]\ncommand = "/bin/sh"\nargs = ["${box.path(LAUNCHER)}", "mcp"]\nenv_vars = ["MINE"] # mine\n${line}`;
    box.write({ [SERVERS.codex]: `model = "x"\n\n${table}\n[tui]\na = 1\n` });
    await box.install();
    const server = parseToml(box.read(SERVERS.codex)).mcp_servers.carryover;
    expect(server.env_vars).toEqual(expect.arrayContaining(["MINE", "CARRYOVER_OFFER_SESSIONS"]));
    expect(server.tools?.remember.approval_mode).toBe(mode);
    expect((await box.install()).hosts[0].files).toEqual([]);
    await box.uninstall();
    expect(box.read(SERVERS.codex)).toBe('model = "x"\n\n[tui]\na = 1\n');
  },
);
