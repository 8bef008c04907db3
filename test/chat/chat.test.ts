import { once } from "node:events";
import fs from "node:fs";
import { expect, test } from "vitest";
import { agentFile, hook, readRecords } from "../session/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { chat, finished, occurrences, startScriptedModel } from "./support.ts";

const remember = (text, type) => ({ tool: "remember", input: { text, type } });
const read = (file_path) => ({ tool: "Read", input: { file_path } });
const EDIT = { tool: "Edit", input: { file_path: "a.txt", old_string: "one", new_string: "two" } };
const typing = (...lines) => ({ input: `${lines.join("\n")}\n` });

test("a correction and a user-wide preference are there the next morning, and a one-off instruction is not", async () => {
  const box = sandbox({ "other/a": "" });
  const evening = await chat(
    box,
    [],
    [
      remember("Install packages with pnpm, never npm", "feedback"),
      remember("The lockfile is checked in CI"),
      { text: "Noted." },
    ],
    typing("No, we use pnpm here", "# Answer in British English", "user", "Just this once, reply in rhyme"),
  );
  expect(evening.stderr).toContain("Saved 2 memories");
  expect(evening.sent.at(-1)).toMatch(/British English.*in rhyme/);

  const morning = await chat(box, ["-p", "Should I install these packages with npm or pnpm?"]);
  expect(morning.requests[0].system[0].text).toMatch(/British English.*pnpm, never npm/s);
  expect(morning.sent[0]).not.toMatch(/rhyme|we use pnpm here/);
  expect(morning.sent[0]).toContain("> Install packages with pnpm");
  expect(morning).toMatchObject({ status: 0, stdout: "ok\n", stderr: "Recalled 1 memory\n" });

  const [elsewhere] = (await chat(box, ["-p", "Hello"], [], { cwd: "other" })).sent;
  expect([elsewhere.includes("British English"), elsewhere.includes("pnpm")]).toEqual([true, false]);
});

test("a nested file is sent once, dropped by /compact, and sent again on the next read", async () => {
  const box = sandbox({ "repo/api/CLAUDE.md": "Problem details", "repo/api/a.ts": "a" });
  const replies = [
    read("api/a.ts"),
    read("api/a.ts"),
    { text: "Read." },
    { status: 400, text: "no" },
    { text: "The gist" },
    read("api/a.ts"),
  ];
  const { sent, stdout, stderr } = await chat(
    box,
    [],
    replies,
    typing("Read it", "/context", "/compact", "/compact the API", "Again"),
  );
  expect(sent.map((request) => occurrences(request, "Problem details"))).toEqual([0, 1, 1, 1, 1, 0, 1]);
  expect([sent[4], sent[5]]).toEqual([
    expect.stringMatching(/Read it.*keep this: the API/),
    expect.stringContaining("The gist"),
  ]);
  expect(stderr).toMatch(/Loaded api\/CLAUDE.md.*conversation is unchanged.*Compacted.*Loaded api\/CLAUDE.md/s);
  expect(stdout).toMatch(/api\/CLAUDE.md +project +touch/);
});

test("an edit is confirmed, and /rewind undoes it and its turn", async () => {
  const box = sandbox({ "repo/a.txt": "one\n" });
  const replies = [EDIT, { text: "Refused." }, EDIT, { text: "Done." }, read("a.txt")];
  const { sent, stderr } = await chat(
    box,
    [],
    replies,
    typing("Edit it", "n", "Please", "y", "/rewind", "2", "both", "Look"),
  );
  expect(stderr).toMatch(/- one\n\+ two\nChange a.txt\?.*Restored a.txt/s);
  expect([sent[1], sent[3]]).toEqual([expect.stringContaining("did not approve"), expect.stringContaining("Changed ")]);
  expect(sent.at(-1)).toMatch(/Edit it.*Look.*1\\tone/);
  expect(sent.at(-1)).not.toContain("Please");
});

test("with -p an edit needs --yes, and a hook can still deny it", async () => {
  needs("posix");
  const box = sandbox({ "repo/a.txt": "one" });
  expect((await chat(box, ["-p", "Edit"], [EDIT])).stderr).toContain("needs --yes");
  box.write({ "home/.claude/settings.json": { hooks: { PreToolUse: hook("echo frozen >&2; exit 2") } } });
  expect((await chat(box, ["-py", "Edit"], [EDIT])).sent[1]).toContain("PreToolUse:Edit hook error: frozen");
  expect(box.read("repo/a.txt")).toBe("one");
  box.write({ "home/.claude/settings.json": {} });
  await chat(box, ["-py"], [EDIT], { input: "Edit" });
  expect([box.read("repo/a.txt"), box.exists("home/.claude/history.jsonl")]).toEqual(["two", false]);
});

test("/clear, /resume, /memory and /init, with what was typed kept in history.jsonl", async () => {
  const box = sandbox({ "repo/package.json": { scripts: { test: "vitest" } } });
  const lines = [
    "apricot",
    "/clear",
    "damson",
    "/resume",
    "1",
    "/etc/hosts is odd",
    "/memory",
    "/init",
    "/nope",
    "/help",
    "/exit",
    "unsent",
  ];
  const { sent, stdout, stderr } = await chat(box, [], [], typing(...lines));
  expect(sent.map((request) => request.match(/apricot|damson/g))).toEqual([["apricot"], ["damson"], ["apricot"]]);
  expect(stdout).toMatch(/Auto memory.*Wrote CLAUDE.md.*\/compact \[focus\]/s);
  expect(stderr).toContain("There is no command /nope.");
  const history = readRecords(box.path("home/.claude/history.jsonl"));
  expect(history.map(({ display }) => display)).toEqual(lines.slice(0, -2).filter((line) => line !== "1"));
  expect(history[0]).toMatchObject({ project: box.cwd, pastedContents: {} });
});

test("--continue keeps the model and the agent, and drops --bare", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": "Run make check.",
    "repo/.claude/agents/a.md": agentFile("reviewer", "model: haiku"),
  });
  const bare = await chat(box, ["-p", "apricot", "--bare", "--agent", "reviewer"]);
  expect(bare.requests[0].tools.map(({ name }) => name)).toEqual(["Read", "Write", "Edit"]);
  expect(bare.sent[0]).not.toContain("make check");
  const next = await chat(box, ["-p", "damson", "-c"], [], { env: { ANTHROPIC_MODEL: "other" } });
  expect(next.sent[0]).toMatch(/claude-haiku.*You are the reviewer.*make check.*apricot.*damson/);
});

test("the key, or else the token, reaches the server with the API's own headers", async () => {
  const heard = async (env) =>
    JSON.parse(
      (await chat(sandbox(), ["-p", "Hi"], [(_, headers) => ({ text: JSON.stringify(headers) })], { env })).stdout,
    );
  expect(await heard({ ANTHROPIC_CUSTOM_HEADERS: "X-Team: kiln" })).toMatchObject({
    authorization: "Bearer placeholder",
    "x-team": "kiln",
    "anthropic-version": expect.any(String),
    "content-type": "application/json",
  });
  expect((await heard({ ANTHROPIC_API_KEY: "", ANTHROPIC_AUTH_TOKEN: "token" })).authorization).toBe("Bearer token");
});

test("a model's text cannot drive the terminal", async () => {
  expect((await chat(sandbox(), ["-p", "Hi"], [{ text: "a\x1b[2Jb" }])).stdout).toBe("a\ufffd[2Jb\n");
  const write = { tool: "Write", input: { file_path: "a\n\x1b[2J\ufdd0b", content: "\ufdd0\x1b[2J" } };
  const { stderr } = await chat(sandbox(), [], [write], { ...typing("Hi", "n"), env: { FORCE_COLOR: "1" } });
  expect(stderr).toContain("Create a \ufffd[2Jb? [y/N]");
  for (const sequence of ["\x1b[2J", "\x1b[1m"]) expect(stderr).not.toContain(sequence);
});

async function expectResumes(box, { status, stderr }, message, kept = /apricot.*damson/) {
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/\n\s+at /);
  const next = await chat(box, ["-p", "damson", "--resume", /--resume (\S+)/.exec(stderr)[1]]);
  expect([next.status, next.sent[0]]).toEqual([0, expect.stringMatching(kept)]);
}

test.each([
  ["no key", [], { ANTHROPIC_API_KEY: "" }, /no API key.*Set ANTHROPIC_API_KEY/s],
  ["a refused key", [{ status: 401, text: "invalid" }], {}, /refused the key/],
  ["a rate limit", Array(3).fill({ status: 429, text: "slow down" }), {}, /rate limit.*slow down/],
  ["a long wait", [{ status: 429, text: "slow down", wait: 50 }], {}, /Try again in 50 s/],
  ["a cut connection", [{ text: "Half", stops: "cut" }], {}, /broke off/],
  ["a stream that ends early", [{ ...EDIT, stops: "ended" }], {}, /broke off/],
])("%s gives a plain message and a transcript that resumes", async (_, replies, env, message) => {
  const box = sandbox();
  await expectResumes(box, await chat(box, ["-p", "apricot"], replies, { env }), message);
});

test("Ctrl-C leaves a transcript that resumes, with the text that was shown", async () => {
  needs("posix");
  const box = sandbox();
  const child = box.start(["chat", "-p", "apricot"], {
    env: (await startScriptedModel([{ text: "Half", stops: "waiting" }])).env,
  });
  await once(child.stdout, "readable");
  child.kill("SIGINT");
  await expectResumes(box, await finished(child), /Interrupted/, /apricot.*Half.*damson/);
});

test("Ctrl-C during a call ends a piped chat, which resumes with a result for the call", async () => {
  needs("posix");
  const box = sandbox({ "repo/a.txt": "one" });
  const child = box.start(["chat"], { env: (await startScriptedModel([EDIT])).env });
  let shown = "";
  child.stderr.on("data", (chunk) => {
    shown += chunk;
    if (String(chunk).includes("[y/N]")) child.kill("SIGINT");
  });
  child.stdin.write("apricot\n");
  await once(child, "close");
  expect([shown, box.read("repo/a.txt")]).toEqual([expect.stringMatching(/Interrupted.*--resume/s), "one"]);
  expect((await chat(box, ["-pc", "damson"])).sent[0]).toMatch(/apricot.*tool_use.*tool_result.*damson/);
});

test("requests are logged without content, shown by day and model, and dropped after 7 days", async () => {
  const box = sandbox({ "home/.carryover/requests/2001-01-01.jsonl": '{"version":1,"at":"2001-01-01T00:00:00Z"}\n' });
  expect(box.run(["requests"]).stdout).toContain("no request in the last 7 days");
  await chat(box, ["-p", "apricot", "--model", "small"], [read("apricot"), { status: 400, text: "apricot" }]);
  await chat(box, ["-p", "apricot", "--model", "large"]);
  const { days, requests } = box.json(["requests"]);
  expect(requests.map(({ status }) => status)).toEqual([200, 400, 200]);
  expect(days).toMatchObject([
    { model: "small", requests: 2, input: 1, output: 1, failed: { 400: 1 } },
    { model: "large" },
  ]);
  expect(box.run(["requests"]).stdout).toMatch(/small +2 +1 +1 +0 +0 +1 × 400/);
  const files = fs.readdirSync(box.path("home/.carryover/requests"));
  expect(files).not.toContain("2001-01-01.jsonl");
  for (const name of files) expect(box.read(`home/.carryover/requests/${name}`)).not.toContain("apricot");
});
