import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { agentFile, call, hook } from "./support.ts";

const FILES = { files: true, approve: () => true };
const read = (session, file_path) => call(session, "Read", { file_path });
const write = (session, file_path) => call(session, "Write", { file_path, content: "x" });

test("deny rules keep files from the model, as Claude Code reads them", async () => {
  const denied = [".env", "sub/.env", "secrets/a", "sub/secrets/a", "top/a", "x.key", "two/b/a", "abs/a"];
  const open = ["sub/top/a", "user/a", "ok.key", "sub/two/b/a"];
  const box = sandbox(Object.fromEntries([...denied, ...open].map((name) => [`repo/${name}`, "text"])));
  const patterns = ["./.env", "secrets/**", "/top/**", "*.key", "!ok.key", "two/b/**"];
  box.write({
    "repo/.claude/settings.json": { permissions: { deny: patterns.map((pattern) => `Read(${pattern})`) } },
    "home/.claude/settings.json": {
      permissions: { deny: ["Read(/user/**)", `Read(/${box.cwd}/abs/**)`, "Edit(ok.key)"] },
    },
  });
  box.link("repo/link", ".env");
  const session = await (await box.open()).startSession(FILES);
  const refused = [];
  for (const name of [...denied, "link", ...open]) if ((await read(session, name)).isError) refused.push(name);
  expect(refused).toEqual([...denied, "link"]);
  for (const name of [".env", "ok.key"]) expect((await write(session, name)).content).toContain("denies this call");
});

test("a rule can deny a whole tool, or ask first", async () => {
  const permissions = { deny: ["deploy"], ask: ["Read(a.txt)"] };
  const box = sandbox({ "managed/managed-settings.json": { permissions }, "repo/a.txt": "plum" });
  const answers = [false, true];
  const session = await (await box.open()).startSession({ files: true, approve: () => answers.shift() });
  expect((await call(session, "deploy", {}, { execute: () => "done" })).content).toContain("denies this call");
  expect((await read(session, "a.txt")).content).toContain("did not approve");
  expect((await read(session, "a.txt")).content).toContain("plum");
});

test("a hook with `if` runs only for the calls that it names", async () => {
  needs("posix");
  const box = sandbox({
    "home/.claude/settings.json": { hooks: { PreToolUse: hook("exit 2", { if: "Edit(*.lock)" }) } },
  });
  const session = await (await box.open()).startSession(FILES);
  expect([(await write(session, "a.lock")).isError, (await write(session, "a.txt")).isError]).toEqual([true, false]);
});

test("a matcher that would run for ever stops the call", async () => {
  needs("posix");
  const box = sandbox({
    "home/.claude/settings.json": { hooks: { PreToolUse: hook("true", {}, "(.*)*(.*)*(.*)*#") } },
  });
  const session = await (await box.open()).startSession();
  expect((await call(session, "a".repeat(60), {}, { execute: () => "ran" })).content).toContain("takes too long");
});

test.each([true, false])("a plugin's hook guards a session while the plugin is on: %s", async (isOn) => {
  needs("posix");
  const box = sandbox({
    "home/.claude/settings.json": { enabledPlugins: { "guard@shop": isOn } },
    "repo/.claude/settings.json": { enabledPlugins: { "guard@shop": !isOn } },
    "guard/hooks/hooks.json": { hooks: { PreToolUse: hook('cat "$CLAUDE_PLUGIN_ROOT/why" >&2; exit 2') } },
    "guard/why": "frozen",
    "repo/a.txt": "plum",
  });
  const plugins = { "guard@shop": [{ scope: "user", installPath: box.path("guard") }] };
  box.write({ "home/.claude/plugins/installed_plugins.json": { version: 2, plugins } });
  const session = await (await box.open()).startSession(FILES);
  expect((await read(session, "a.txt")).content).toContain(isOn ? "frozen" : "plum");
});

test.each(["tools: Read, Grep", "disallowedTools: [Write, Edit]", "tools: Read\nmemory: user"])(
  "an agent with `%s` cannot change the project",
  async (fields) => {
    const box = sandbox({ "repo/.claude/agents/a.md": agentFile("reviewer", fields), "repo/a.txt": "plum" });
    const session = await (await box.open()).startSession({ ...FILES, agent: "reviewer" });
    expect([(await write(session, "a.txt")).isError, box.read("repo/a.txt")]).toEqual([true, "plum"]);
    expect((await read(session, "a.txt")).content).toContain("plum");
  },
);
