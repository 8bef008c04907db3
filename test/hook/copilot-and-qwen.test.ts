import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { answerEvent } from "../../src/hook/answer.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { createRuntime } from "../../src/library/runtime.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

const TRANSCRIPT = "home/.copilot/session-state/s/events.jsonl";
const COMPACTED = '{"type":"session.compaction_complete","data":{"success":true}';
const NEEDS_NOTE = "Why do the glaze firing tests hang without the fake clock?";

function given(name, files = {}) {
  const box = sandbox({
    "repo/CLAUDE.local.md": "local-mark",
    "repo/src/CLAUDE.md": "nested-mark",
    "memory/glaze.md": "---\ndescription: Glaze firing tests hang without the fake clock\n---\nUse the hourglass.",
    [TRANSCRIPT]: "",
    ...files,
  });
  async function send(hook_event_name, fields = {}) {
    const event = HOSTS[name].hooks.decode({ hook_event_name, session_id: "s", cwd: box.cwd, ...fields }, box.env);
    const runtime = createRuntime({ cwd: box.cwd, env: box.env });
    const answer =
      event && (await answerEvent(HOSTS[name], event, runtime, (error) => expect.unreachable(error.stack)));
    await runtime.close();
    return JSON.stringify(answer) ?? "";
  }
  const hasFiles = async (...event) => (await send(...event)).includes("local-mark");
  return { box, send, hasFiles };
}

const START = ["SessionStart", { source: "new" }];
const RESUME = ["SessionStart", { source: "resume" }];
const PROMPT = ["UserPromptSubmit", { prompt: "hello" }];

test.each([
  ["a start, again at each resume", [START, PROMPT, PROMPT, RESUME], [true, false, false, true]],
  ["a prompt that overtakes the start, which a resume keeps", [PROMPT, START, RESUME], [true, false, false]],
  ["the prompt after a compaction", [START, `${COMPACTED}}`, PROMPT, RESUME], [true, true, false]],
  ["the prompt, if a resume follows a compaction", [START, `${COMPACTED}}`, RESUME, PROMPT], [true, false, true]],
  ["no prompt after a subagent's compaction", [START, `${COMPACTED},"agentId":"a"}`, PROMPT], [true, false]],
  ["no prompt after a failed compaction", [START, `${COMPACTED.replace("true", "false")}}`, PROMPT], [true, false]],
])("Copilot CLI gets the files at %s", async (_, steps, expected) => {
  const { box, hasFiles } = given("copilot");
  const sent = [];
  for (const step of steps) {
    if (typeof step === "string") fs.appendFileSync(box.path(TRANSCRIPT), `${step}\n`);
    else sent.push(await hasFiles(...step));
  }
  expect(sent).toEqual(expected);
});

test("Copilot CLI gets the files once when it runs its first two hooks together", async () => {
  const { hasFiles } = given("copilot");
  expect((await Promise.all([hasFiles(...START), hasFiles(...PROMPT)])).toSorted()).toEqual([false, true]);
});

test.each([
  ["a text file", "src/a.ts", {}, true],
  ["an image", "src/a.png", {}, false],
  ["a file that brings new instructions too", "src/a.ts", { "repo/src/GEMINI.md": "other-mark" }, false],
])("after a write, whether Copilot CLI's result for %s is replaced", async (_, path, files, isReplaced) => {
  const { send } = given("copilot", files);
  const touch = (tool_name) =>
    send("PostToolUse", { tool_name, tool_input: { path }, tool_result: { text_result_for_llm: "source" } });
  expect(await touch("Write")).toContain("nested-mark");
  expect((await touch("Read")).includes('"textResultForLlm":"source"')).toBe(isReplaced);
});

test.each([
  ["its transcript", { transcript_path: "/Code/User/workspaceStorage/1/GitHub.copilot-chat/transcripts/s.jsonl" }, {}],
  ["its environment", {}, { VSCODE_PID: "7" }],
])("VS Code, known by %s, gets no answer from Copilot CLI's hook and leaves no trace", (_, fields, env) => {
  const { box } = given("copilot");
  const before = snapshot(box.home);
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.cwd, ...fields });
  expect(box.run(["hook", "copilot"], { input, env })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(snapshot(box.home)).toEqual(before);
  const inside = box.run(["hook", "copilot"], { input, env: { ...env, COPILOT_PROJECT_DIR: box.cwd } });
  expect(JSON.parse(inside.stdout)).toEqual({ additionalContext: expect.stringContaining("local-mark") });
});

test("Qwen Code recalls on what was typed, and not on an attached file", async () => {
  const { send } = given("qwen");
  expect(await send("UserPromptSubmit", { prompt: "" })).toBe("");
  expect(await send("UserPromptSubmit", { prompt: NEEDS_NOTE, submitted_prompt: "Read @a.txt" })).toBe("");
  expect(await send("UserPromptSubmit", { prompt: NEEDS_NOTE })).toContain("hourglass");
});

test("Qwen Code gets the files at every start, and a subagent that is no fork with its first file", async () => {
  const { hasFiles } = given("qwen");
  const touch = (agent_id) => ["PostToolUse", { agent_id, tool_input: { file_path: "a.ts" } }];
  const sent = [];
  for (const event of [START, RESUME, touch(), touch("explore-1"), touch("explore-1"), touch("fork-1")])
    sent.push(await hasFiles(...event));
  expect(sent).toEqual([true, true, false, true, false, false]);
});

test("on Windows, Copilot CLI's transcript is under USERPROFILE even if a shell has set another HOME", () => {
  const box = sandbox();
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  const env = { USERPROFILE: box.home, HOME: box.path("msys") };
  const event = HOSTS.copilot.hooks.decode({ hook_event_name: "UserPromptSubmit", session_id: "s" }, env);
  expect(event.transcriptPath).toBe(box.path(TRANSCRIPT));
});
