import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";

const NOTE = {
  "memory/MEMORY.md": "- [Glaze](glaze.md) — index-line\n",
  "memory/glaze.md": "---\ndescription: Glaze firing tests need the fake clock\n---\nUse the hourglass.",
};
const PROMPT = { prompt: "Why do the glaze firing tests hang without the fake clock?" };
const RULE = { "repo/.claude/rules/api.md": "---\npaths: src/**\n---\npath-rule", "repo/src/a b.ts": "" };
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;

const eventFor = (box, name, fields) =>
  JSON.stringify({ hook_event_name: name, session_id: "s1", cwd: box.cwd, ...fields });

function hooked(host, files) {
  const box = sandbox(files);
  function send(name, fields = {}, options = {}) {
    const { status, stdout, stderr } = box.run(["hook", host], { input: eventFor(box, name, fields), ...options });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    const answer = stdout ? JSON.parse(stdout) : {};
    return { ...answer, context: answer.hookSpecificOutput?.additionalContext ?? "" };
  }
  return { ...box, send };
}

describe("the start", () => {
  test("Claude Code gets nothing, since it loads it all", () => {
    expect(hooked("claude-code", { ...NOTE, "repo/CLAUDE.md": "Rule" }).send("SessionStart")).toEqual({ context: "" });
  });

  test("Codex gets masked files, the index and guidance at the start and after compaction, but not on resume", () => {
    const { send } = hooked("codex", { ...NOTE, "repo/CLAUDE.md": `Deploy with ${TOKEN}` });
    const { context, ...rest } = send("SessionStart", { source: "startup" });
    expect(context).toMatch(/Deploy with \[masked\].*index-line.*type user/s);
    expect(Object.keys(rest)).toEqual(["hookSpecificOutput"]);
    expect(send("SessionStart", { source: "resume" }).context).toBe("");
    expect(send("SessionStart", { source: "compact" }).context).toBe(context);
  });

  test.each([
    ["codex", "SessionStart", { "repo/AGENTS.md": "own\r\n", "repo/CLAUDE.md": "own\n" }],
    [
      "codex",
      "SessionStart",
      { "repo/CLAUDE.md": "own", "home/.codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]' },
    ],
    ["gemini", "BeforeAgent", { "repo/CLAUDE.md": "own", "repo/GEMINI.md": "@./CLAUDE.md" }],
    [
      "gemini",
      "BeforeAgent",
      { "repo/AGENTS.md": "own", "home/.gemini/settings.json": '// mine\n{"context":{"fileName":["AGENTS.md"]}}' },
    ],
    ["codex", "SessionStart", { "repo/AGENTS.md": "<!-- made -->\nown", "repo/CLAUDE.md": "<!-- made -->\nown" }],
    ["opencode", "SessionStart", { "repo/CLAUDE.md": "own", "home/.claude/CLAUDE.md": "own" }],
  ])("%s is not given what it reads itself: %#", (host, event, files) => {
    const { context } = hooked(host, { ...files, "repo/.claude/rules/r.md": "lacking" }).send(event);
    expect(context).toContain("lacking");
    expect(context).not.toMatch(/^own$/m);
  });

  test("files over the size limit are left out whole, and their paths are listed", () => {
    const box = hooked("codex", { "repo/CLAUDE.md": "鍵".repeat(3400), "repo/CLAUDE.local.md": "small" });
    const { context } = box.send("SessionStart");
    expect(Buffer.byteLength(context)).toBeLessThanOrEqual(10_000);
    expect(context).toContain(`do not fit here. Read them before you go on:\n- ${box.path("repo/CLAUDE.md")}`);
    expect([context.includes("鍵"), context.includes("small")]).toEqual([false, true]);
    box.run(["install", "codex"]);
    expect(box.send("SessionStart").context).toContain("鍵".repeat(3400));
  });

  test("Codex gets the rest of a file that it truncates", () => {
    const { context } = hooked("codex", { "repo/AGENTS.md": `First\n${"Fifteen letters\n".repeat(2100)}Last\n` }).send(
      "SessionStart",
    );
    expect(context).toMatch(/It goes on:\)\n(Fifteen letters\n){53}Last/);
    expect(context).not.toContain("First");
  });

  test("instructions are still sent when the host's own files loop or cannot be read", () => {
    const box = hooked("gemini", {
      "repo/CLAUDE.md": "Rule",
      "repo/GEMINI.md": "@a/GEMINI.md @b/GEMINI.md",
      "repo/.gemini/settings.json/x": "",
    });
    for (const name of ["a", "b"]) box.link(`repo/${name}`, ".");
    box.link("home/.gemini/GEMINI.md", "GEMINI.md");
    expect(box.send("BeforeAgent").context).toContain("Rule");
  });

  test("untrusted files are left out, and the user is told", () => {
    const box = hooked("opencode", {
      "home/key": "private",
      "home/vault/MEMORY.md": "private",
      "repo/.claude/settings.json": { autoMemoryDirectory: "~/vault" },
    });
    box.link("repo/CLAUDE.local.md", "../home/key");
    const { context, systemMessage } = box.send("SessionStart");
    expect(context).not.toContain("private");
    expect(systemMessage).toContain("carryover trust");
  });

  test("Gemini CLI gets the files with the first prompt, and again after a compaction", () => {
    const box = hooked("gemini", { "repo/CLAUDE.md": "Rule", "chat.jsonl": "{}\n" });
    const prompt = () =>
      box.send("BeforeAgent", { prompt: "hi", transcript_path: box.path("chat.jsonl") }).context.includes("Rule");
    expect(box.send("SessionStart").context).toBe("");
    expect([prompt(), prompt()]).toEqual([true, false]);
    fs.appendFileSync(box.path("chat.jsonl"), '{"$patch":{"removeIds":["m1"]}}\n');
    expect([prompt(), prompt()]).toEqual([true, false]);
  });
});

describe("a prompt", () => {
  test("recalls a relevant note with its date, once between compactions", () => {
    const { send } = hooked("claude-code", NOTE);
    expect(send("UserPromptSubmit", { prompt: "Rename the header component" })).toEqual({ context: "" });
    expect(send("UserPromptSubmit", PROMPT)).toMatchObject({
      systemMessage: "Recalled 1 memory",
      context: expect.stringMatching(/out of date.*today.*> Use the hourglass/s),
    });
    expect(send("UserPromptSubmit", PROMPT).context).toBe("");
    expect(send("UserPromptSubmit", { ...PROMPT, session_id: "s2" }).context).toContain("hourglass");
    send("SessionStart", { source: "compact" });
    expect(send("UserPromptSubmit", PROMPT).context).toContain("hourglass");
  });

  test("long notes share 2,000 characters", () => {
    const long = (n) =>
      `---\ndescription: Glaze firing tests hang without the fake clock ${n}\n---\n${"The kiln is slow.\n".repeat(500)}`;
    const { context } = hooked("claude-code", { "memory/a.md": long(1), "memory/b.md": long(2) }).send(
      "UserPromptSubmit",
      PROMPT,
    );
    expect(context.length).toBeLessThanOrEqual(2000);
    expect(context.match(/…/g)).toHaveLength(2);
  });

  test("Claude Code's project is that of its launch folder, wherever the model has gone since", () => {
    const box = hooked("claude-code", NOTE);
    expect(
      box.send("UserPromptSubmit", { ...PROMPT, cwd: box.home }, { env: { CLAUDE_PROJECT_DIR: box.cwd } }).context,
    ).toContain("hourglass");
  });

  test("with auto memory off, no note is read or written", () => {
    const box = hooked("codex", {
      ...NOTE,
      "repo/CLAUDE.md": "Rule",
      "home/.claude/settings.json": { autoMemoryEnabled: false },
    });
    expect(box.send("SessionStart").context).toMatch(/^(?!.*(index-line|remember)).*Rule/s);
    expect(box.send("UserPromptSubmit", PROMPT).context).toBe("");
    box.send("Stop");
    expect(
      fs.readdirSync(box.path("home/.carryover"), { recursive: true }).filter((name) => /history|notes/.test(name)),
    ).toEqual([]);
  });
});

describe("a touch", () => {
  test.each([
    ["codex", "PostToolUse", { command: "cd src && sed -n 1,9p 'a b.ts' | head" }],
    [
      "codex",
      "PostToolUse",
      { command: ["bash", "-lc", "cat src/a\\ b.ts"].map((word) => (word.includes(" ") ? `"${word}"` : word)) },
    ],
    ["codex", "PostToolUse", { command: "*** Begin Patch\n*** Add File: src/new.ts\n+x\n*** End Patch" }],
    ["codex", "PostToolUse", { command: "cat $PWD/src/*.ts" }],
    ["gemini", "AfterTool", { include: ["src/**/*.{ts,js}"] }],
    ["gemini", "AfterTool", { file_path: "src/a b.ts" }],
    ["opencode", "PostToolUse", { filePath: "src/a b.ts" }],
  ])("%s gets the rule once: %#", (host, event, tool_input) => {
    const { send } = hooked(host, RULE);
    expect(send(event, { tool_input: { command: "ls src", file_path: "x", filePath: "x" } }).context).toBe("");
    expect(send(event, { tool_input }).context).toContain("path-rule");
    expect(send(event, { tool_input }).context).toBe("");
  });

  test("only one of several concurrent hooks sends the rule", async () => {
    const box = sandbox(RULE);
    const outputs = Array.from({ length: 6 }, () => {
      const child = box.start(["hook", "gemini"]);
      child.stdin.end(eventFor(box, "AfterTool", { tool_input: { file_path: "src/a b.ts" } }));
      return text(child.stdout);
    });
    expect((await Promise.all(outputs)).filter(Boolean)).toHaveLength(1);
  });
});

describe("the end of a turn", () => {
  const numbers = Array.from({ length: 190 }, (_, n) => n);
  const full = {
    ...Object.fromEntries(numbers.map((n) => [`memory/f${n}.md`, `Fact ${n}`])),
    "memory/MEMORY.md": numbers.map((n) => `- [Fact ${n}](f${n}.md)\n`).join(""),
  };

  test("records the agent's changes, and folds an index that it filled", () => {
    const box = hooked("claude-code", NOTE);
    box.send("SessionStart");
    box.write(full);
    expect(box.send("Stop").systemMessage).toMatch(/Moved \d+ index entries/);
    expect(box.json(["context"]).index.fill).toBeLessThanOrEqual(0.7);
    expect(box.json(["history", "f7"])).toHaveLength(1);
  });

  test("tells the user, not the model, once a day that something waits for review", () => {
    const { send } = hooked("claude-code", { ...NOTE, "memory/unlisted.md": "Clay arrives on Mondays" });
    expect(send("Stop")).toEqual({ context: "", systemMessage: "`carryover review` has 1 item for you" });
    expect(send("Stop", { session_id: "s2" })).toEqual({ context: "" });
  });

  test("leaves an index alone that git tracks", () => {
    const box = hooked("claude-code", full);
    for (const args of [
      ["init", "-q"],
      ["add", "."],
    ])
      box.git(args, { cwd: "memory" });
    box.send("Stop");
    expect(box.read("memory/MEMORY.md")).toBe(full["memory/MEMORY.md"]);
  });

  test("does not wait for a lock, and logs no failure for it", () => {
    const box = hooked("claude-code", full);
    box.run(["trust"]);
    const lock = openDatabase(box.path("home/.carryover/write.lock"));
    lock.exec("BEGIN IMMEDIATE");
    box.send("Stop");
    lock.close();
    expect(box.read("memory/MEMORY.md")).toBe(full["memory/MEMORY.md"]);
    expect(box.json([]).hooks).toMatchObject([{ failures: [] }]);
  });
});

test.each([
  ["claude-code", "SessionStart"],
  ["claude-code", "SessionEnd"],
  ["opencode", "Stop"],
])("with sync --auto, %s's %s sends what the overview showed as unsent", async (host, event) => {
  const box = hooked(host, NOTE);
  box.git(["init", "-q", "--bare", box.path("remote.git")]);
  box.json(["sync", box.path("remote.git"), "--name", "kiln", "--auto"]);
  box.json(["remember", "Clay arrives on Mondays"]);
  expect(box.run([]).stdout).toMatch(/Sync\n.*remote\.git.*\n.*changes? unsent/);
  box.send(event);
  await expect.poll(() => box.json([]).sync.unsent, { timeout: 60_000 }).toBe(0);
  box.json(["sync"]); // This waits for the detached one to end.
});

describe("bad input", () => {
  test("input that stays open is answered if the event is complete, and times out otherwise", async () => {
    const box = sandbox({ "repo/CLAUDE.md": "Rule" });
    const [whole, silent] = [box.start(["hook", "codex"]), box.start(["hook", "codex"])];
    whole.stdin.write(eventFor(box, "SessionStart"));
    const results = [whole, silent].map(async (child) =>
      (await Promise.all([text(child.stdout), once(child, "exit")])).flat(),
    );
    expect(await Promise.all(results)).toEqual([
      [expect.stringContaining("Rule"), 0, null],
      ["", 0, null],
    ]);
  });

  test.each([
    "",
    '{"hook_event_name":"Sess',
    "[]",
    "null",
    "\0\0",
    '{"hook_event_name":"NewThing"}',
    '{"hook_event_name":"constructor"}',
    '{"hook_event_name":"PostToolUse","cwd":7,"tool_input":[[]]}',
  ])("%j gets no answer and exit 0", (input) => {
    expect(sandbox().run(["hook", "codex"], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  });

  test("a wrong command line does not block the user either", () => {
    for (const args of [["hook"], ["hook", "other"], ["hook", "codex", "--new"]])
      expect(sandbox().run(args, { input: "" })).toMatchObject({ status: 0, stdout: "" });
  });

  test("a failure goes to the log, without the input, and the overview reports it", () => {
    const box = sandbox();
    box.run(["hook", "gemini"], { input: `{"prompt": ${TOKEN}` });
    expect(box.run([]).stdout).toMatch(/Gemini CLI .*1 failure.*not valid JSON/s);
    expect(box.read("home/.carryover/hooks/gemini.log")).not.toContain("a1B2");
  });

  test("the hook still answers in a read-only home", () => {
    const box = sandbox(NOTE);
    const run = box.runReadOnly(["hook", "claude-code"], "home", { input: eventFor(box, "UserPromptSubmit", PROMPT) });
    expect(run).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("hourglass") });
  });
});
