import { expect, test } from "vitest";
import { findScriptCalls } from "../../src/hosts/codex/code-mode.ts";
import { findFilesRead } from "../../src/hosts/reading/shell-reads.ts";
import { sandbox } from "../support/sandbox.ts";
import { factLines, jsonLines, readOnly } from "./support.ts";

const item = (payload) => ({ type: "response_item", payload });
const event = (done) => ({ type: "event_msg", payload: { type: "item_completed", item: done } });
const call = (call_id, name, input) =>
  item(
    typeof input === "string"
      ? { type: "custom_tool_call", call_id, name, input }
      : { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
  );
const result = (call_id, output) => item({ type: "function_call_output", call_id, output });
const exited = (code, output) => `Wall time: 1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`;
const patch = (file) => `*** Begin Patch\n*** Update File: ${file}\n@@\n-a\n+b\n*** End Patch`;

/** Reads the records at once, and again as they are appended one by one, which must give the same. */
async function read(records, meta = {}) {
  const box = sandbox({}, { git: false });
  const all = [{ type: "session_meta", payload: { id: "S", cwd: "/app", ...meta } }, ...records];
  const stepwise = { facts: [], cursor: undefined };
  for (let length = 1; length <= all.length; length++) {
    box.write({ "home/.codex/sessions/rollout.jsonl": jsonLines(...all.slice(0, length)) });
    const { facts, cursor, restart } = await readOnly(box, "codex", stepwise.cursor);
    expect(restart).toBe(false);
    Object.assign(stepwise, { facts: [...stepwise.facts, ...facts], cursor });
  }
  const whole = await readOnly(box, "codex");
  expect(factLines(stepwise)).toEqual(factLines(whole));
  return whole;
}

test("the head has the branch and the repository, and says whether a script ran it", async () => {
  const git = { branch: "fix", repository_url: "https://user:token@example.com/app.git" };
  const { head } = await read([], { git, source: "exec" });
  expect(head).toMatchObject({ firstBranch: "fix", repositoryUrl: "https://example.com/app.git", scripted: true });
  expect((await read([], { source: "cli" })).head.scripted).toBeUndefined();
});

test("only calls that took effect count, and only a command that commits makes a commit", async () => {
  const all = await read([
    ...[call("a", "apply_patch", patch("a.ts")), result("a", "Exit code: 0\nOutput:\nSuccess.")],
    ...[call("b", "apply_patch", patch("b.ts")), result("b", "apply_patch verification failed: no such file")],
    ...[call("c", "exec_command", { cmd: "rm -r x" }), result("c", "exec command rejected by user")],
    ...[
      call("d", "exec_command", { cmd: "cat log", workdir: "/app/sub" }),
      result("d", exited(0, "[main 1234567] Old")),
    ],
    ...[call("e", "exec_command", { cmd: "git commit -m New" }), result("e", exited(0, "[main abcdef0] New"))],
    call("f", "update_plan", { plan: [{ step: "Test", status: "in_progress" }] }),
    event({ type: "Plan", text: "# Fix it" }),
  ]);
  expect(factLines(all)).toEqual([
    ...["edit /app/a.ts", "command cat log", "read /app/sub/log", "command git commit -m New", "commit abcdef0 New"],
    ...["tasks Test (in-progress)", "plan # Fix it"],
  ]);
});

test("a failure that a later call waits for belongs to its command", async () => {
  const { facts } = await read([
    ...[call("a", "exec_command", { cmd: "npm test" }), result("a", "Process running with session ID 7\nOutput:\n")],
    ...[call("b", "write_stdin", { session_id: 7 }), result("b", exited(1, "TypeError: no"))],
  ]);
  expect(facts.at(-1)).toMatchObject({ kind: "failure", text: "TypeError: no", call: "a" });
});

test.each([false, true])("a script's calls count once (with events: %s)", async (hasEvents) => {
  const script = `await tools.apply_patch(${JSON.stringify(patch("a.ts"))}); text(await tools.exec_command({"cmd":"make"}))`;
  const events = [
    event({ type: "FileChange", id: "exec-1", changes: { "/app/a.ts": {} }, status: "completed" }),
    event({
      type: "CommandExecution",
      id: "exec-2",
      command: ["sh", "-lc", "make"],
      exit_code: 2,
      aggregated_output: "no rule",
    }),
  ];
  const output = [{ text: "Script completed\nOutput:\n" }, { text: '{"exit_code":2,"output":"no rule"}' }];
  const all = await read([call("a", "exec", script), ...(hasEvents ? events : []), result("a", output)]);
  expect(factLines(all)).toEqual(["edit /app/a.ts", "command make", "failure no rule"]);
});

test("the user's answers are kept with their questions", async () => {
  const questions = [
    { id: "db", question: "Which database?" },
    { id: "skipped", question: "Which port?" },
  ];
  const answers = { db: { answers: ["Postgres", "user_note: version 16"] } };
  const { turns } = await read([
    call("a", "request_user_input", { questions }),
    result("a", JSON.stringify({ answers })),
  ]);
  expect(turns).toMatchObject([{ role: "user", text: "Postgres\nversion 16", question: "Which database?" }]);
});

test.each([
  [`tools.run({ cmd: 'it\\'s "x"', n: 1, })`, [{ cmd: `it's "x"`, n: 1 }]],
  ["const cmd = `a\nb`; // tools.run('no')\nawait tools.run({ cmd }); tools.run(cmd)", [{ cmd: "a\nb" }, "a\nb"]],
  [`text("tools.run('no')"); Promise.all([tools.run({cmd: "\\u00e9"}), tools.run(["b"])])`, [{ cmd: "é" }, ["b"]]],
  [`tools.run({ cmd: "rm " + file }); tools.run({ cmd: unknown })`, [{}, { cmd: null }]],
])("the calls in the script %s", (script, inputs) => {
  expect(findScriptCalls(script).map(({ input }) => input)).toEqual(inputs);
});

test.each([
  ["sed -n '1,20p' a.ts && cat b.ts 'c d.ts' 2>/dev/null", ["a.ts", "b.ts", "c d.ts"]],
  ["cd sub; nl -ba Makefile | sed -n 1,9p; head -n 5 /etc/x", ["sub/Makefile", "/etc/x"]],
  ["cat > a.ts; sed -i s/a/b/ b.ts; cat *.ts $FILE; echo 'cat c.ts; cat d.ts'", []],
])("the files that `%s` reads", (command, files) => expect(findFilesRead(command)).toEqual(files));
