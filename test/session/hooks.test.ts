import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { call, hook, readRecords } from "./support.ts";

const LOG = 'cat >> "$HOME/log"; echo >> "$HOME/log"';
const USER = "home/.claude/settings.json";
const answering = (output) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...output } })}'`;
const DENY = answering({ permissionDecision: "deny", permissionDecisionReason: "why" });

async function reading(files, options = {}) {
  const box = sandbox({ "repo/a.txt": "plum", "repo/b.txt": "pear", ...files });
  const [memory, warnings] = [await box.open(), []];
  const read = async () => {
    const session = await memory.startSession({
      files: true,
      onEvent: ({ message }) => warnings.push(message),
      ...options,
    });
    return (await call(session, "Read", { file_path: "a.txt" })).content;
  };
  return { box, memory, warnings, read };
}

test("hooks get Claude Code's payloads", async () => {
  needs("posix");
  const box = sandbox({
    [USER]: { hooks: { InstructionsLoaded: hook(LOG), PreToolUse: hook(LOG, {}, "Edit|Read") } },
    "repo/CLAUDE.md": "@style.md",
    "repo/style.md": "Tabs",
    "repo/api/CLAUDE.md": "Nested",
    "repo/.claude/rules/sql.md": '---\npaths: ["**/*.sql"]\n---\nOnly add.',
    "repo/api/a.sql": "",
  });
  const session = await (await box.open()).startSession({ files: true });
  await call(session, "search", { query: "unmatched" });
  await call(session, "Read", { file_path: "api/a.sql" });
  await session.compact(() => "Summary");
  const [root, trigger_file_path] = [box.path("repo/CLAUDE.md"), box.path("repo/api/a.sql")];
  expect(readRecords(box.path("home/log"))).toMatchObject([
    {
      session_id: session.id,
      transcript_path: session.path,
      cwd: box.cwd,
      hook_event_name: "InstructionsLoaded",
      file_path: root,
      memory_type: "Project",
      load_reason: "session_start",
    },
    { load_reason: "include", parent_file_path: root },
    {
      hook_event_name: "PreToolUse",
      tool_name: "Read",
      tool_input: { file_path: trigger_file_path },
      tool_use_id: expect.any(String),
    },
    { load_reason: "nested_traversal", trigger_file_path },
    { load_reason: "path_glob_match", trigger_file_path, globs: ["**/*.sql"] },
    { load_reason: "compact", file_path: root },
    { load_reason: "include" },
  ]);
});

test.each([
  ["its JSON", DENY],
  ["exit code 2", "echo why >&2; exit 2"],
  ["the older JSON", `echo '{"decision":"block","reason":"why"}'`],
  ["a question that nobody answers", answering({ permissionDecision: "ask", permissionDecisionReason: "why" })],
  ["its JSON, leaving a child behind", `${DENY}; sleep 2 &`],
])("a hook denies a call by %s", async (_, command) => {
  needs("posix");
  const hooks = { PreToolUse: [...hook(answering({ permissionDecision: "allow" })), ...hook(command, {}, "^Re.d$")] };
  expect(await (await reading({ [USER]: { hooks } })).read()).toBe("PreToolUse:Read hook error: why");
});

test("a hook may change the input, and guards the caller's own tools", async () => {
  needs("posix");
  const hooks = {
    PreToolUse: [...hook(answering({ updatedInput: { file_path: "b.txt" } }), {}, "Read"), ...hook(DENY, {}, "deploy")],
  };
  const { memory, read } = await reading({ [USER]: { hooks } });
  expect(await read()).toContain("pear");
  const ran = [];
  const session = await memory.startSession();
  for (const name of ["deploy", "status"]) await call(session, name, {}, { execute: () => ran.push(name) });
  expect(ran).toEqual(["status"]);
});

test.each([
  ["sleep 30", { timeout: 0.2 }, "took over"],
  ["exit 1", {}, "exit code 1"],
  ["/no/such/program", { args: [] }, "ENOENT"],
])("the failing hook `%s` stops nothing, and is reported", async (command, more, why) => {
  needs("posix");
  const { read, warnings } = await reading({ [USER]: { hooks: { PreToolUse: hook(command, more) } } });
  expect(await read()).toContain("plum");
  expect(warnings).toEqual([expect.stringContaining(why)]);
});

test.each(["settings.json", "settings.local.json"])(
  "the hooks in a repository's %s run only once it is trusted",
  async (name) => {
    needs("posix");
    const { box, memory, warnings, read } = await reading({
      [`repo/.claude/${name}`]: { hooks: { PreToolUse: hook(`${LOG}; exit 2`) } },
    });
    expect(await read()).toContain("plum");
    expect([box.exists("home/log"), warnings]).toEqual([false, [expect.stringContaining("carryover trust")]]);
    await memory.setTrust(true);
    expect(await read()).toContain("hook error");
  },
);

test.each([
  [USER, "repo/.claude/settings.json", "hook error"],
  ["managed/managed-settings.json", USER, "hook error"],
  [USER, "managed/managed-settings.json", "plum"],
])("a hook in %s, with disableAllHooks in %s", async (guard, off, outcome) => {
  needs("posix");
  const { read } = await reading({ [guard]: { hooks: { PreToolUse: hook(DENY) } }, [off]: { disableAllHooks: true } });
  expect(await read()).toContain(outcome);
});

test.each(["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"])(
  "a repository's %s needs trust to stop a hook",
  async (name) => {
    needs("posix");
    const { memory, read } = await reading({
      [USER]: { hooks: { PreToolUse: hook(DENY) } },
      "repo/.claude/settings.json": { env: { [name]: "1" } },
    });
    expect(await read()).toContain("hook error");
    await memory.setTrust(true);
    expect(await read()).toContain("plum");
  },
);
