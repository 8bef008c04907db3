import fs from "node:fs";
import { expect, test } from "vitest";
import { briefHeading, wrapInjected } from "../../src/hosts/injected-text.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { factLines, jsonLines, readOnly, told } from "./support.ts";

const DIR = "home/.copilot/session-state/s1";
const event = (type, data, more = {}) => ({ type, data, ...more });
const start = event("session.start", { context: { cwd: "/shop", branch: "main" } });
const user = (content, more = {}) => event("user.message", { content, ...more });
const answer = event("assistant.message", { content: "Done." });
const call = (toolCallId, toolName, args, result = {}) => [
  event("tool.execution_start", { toolCallId, toolName, arguments: args }),
  event("tool.execution_complete", { toolCallId, success: true, ...result }),
];

function read(records, files = {}, box = sandbox({}, { git: false })) {
  box.write({ [`${DIR}/events.jsonl`]: jsonLines(start, ...records), ...files });
  return readOnly(box, "copilot");
}

test("only what a person typed is the user's", async () => {
  const response = (fields, actor = "human_response") => event("human_response.recorded", { actor, response: fields });
  const all = await read([
    user(wrapInjected(briefHeading("s0"))),
    user("Fire it", { transformedContent: "Fire it hook text" }),
    user("A skill's text", { source: "skill-pdf" }),
    user("Go on", { isAutopilotContinuation: true }),
    user("<system_notification>Finished</system_notification>"),
    response({ message: "Which glaze?", content: { glaze: "Celadon", coats: 2 } }),
    response({ question: "Which clay?", answer: "Automatic" }, "host_automation"),
    response({ planContent: "# Fire twice", feedback: "Once is enough" }),
    event("permission.completed", { result: { kind: "denied-interactively-by-user", feedback: "Keep it" } }),
  ]);
  expect(all.turns).toMatchObject([
    { role: "user", text: "[Continues session s0]" },
    { role: "user", text: "Fire it" },
    { role: "user", text: "Celadon, 2", question: "Which glaze?" },
    { role: "assistant", text: "# Fire twice" },
    { role: "user", text: "Once is enough", refusal: true },
    { role: "user", text: "Keep it", refusal: true },
  ]);
});

test("each tool of each release gives its facts, unless it failed or was refused", async () => {
  const failed = (code) => ({ success: false, error: { code, message: "No." } });
  const all = await read([
    ...call("1", "str_replace_editor", { command: "view", path: "a.ts" }),
    ...call("2", "apply_patch", "*** Begin Patch\n*** Update File: b.ts\n*** End Patch"),
    ...call("3", "edit", { path: "c.ts" }, failed("failure")),
    ...call("4", "bash", { command: "rm -r d" }, failed("denied")),
    ...call(
      "5",
      "bash",
      { command: "make" },
      { result: { content: "Error: e\n<exited with exit code 2>\nError: hook" } },
    ),
    ...call("6", "update_todo", { todos: "- [x] Mix\n- [ ] Fire" }),
  ]);
  expect(factLines(all)).toEqual([
    "read /shop/a.ts",
    "edit /shop/b.ts",
    "command make",
    "failure Error: e",
    "tasks Mix (done), Fire (pending)",
  ]);
});

test("the plan and the tasks come from the session's folder, which stays as it is", async () => {
  const box = sandbox({ [`${DIR}/plan.md`]: "# Fire twice" }, { git: false });
  const database = openDatabase(box.path(`${DIR}/session.db`));
  database.exec("CREATE TABLE todos (title, status); INSERT INTO todos VALUES ('Mix', 'done'), ('Fire', 'blocked')");
  database.close();
  const records = [
    ...call("1", "edit", { path: box.path(`${DIR}/plan.md`) }),
    ...call("2", "sql", { query: "UPDATE todos SET status = 'done'" }),
  ];
  const all = await read(records, {}, box);
  const before = snapshot(box.home);
  await readOnly(box, "copilot");
  expect(factLines(all)).toEqual(["plan # Fire twice", "tasks Mix (done), Fire (pending)"]);
  expect(snapshot(box.home)).toEqual(before);
  fs.writeFileSync(box.path(`${DIR}/session.db`), "damaged");
  expect(factLines(await readOnly(box, "copilot"))).toEqual(["plan # Fire twice"]);
});

test.each([
  ["name: Please fix the kiln's door and…", undefined],
  ["name: Kiln door", "Kiln door"],
  ["summary: Kiln door", "Kiln door"],
  ["name: Please fix the kiln's door and latch\nuser_named: true", "Please fix the kiln's door and latch"],
])("with %j the title is %j", async (details, title) => {
  const all = await read([user("Please fix the kiln's door and latch"), answer], {
    [`${DIR}/workspace.yaml`]: details,
  });
  expect(all.head.title).toBe(title);
});

test("a session is scripted only if no run of it was interactive", async () => {
  const system = (content, more) => event("system.message", { role: "system", content }, more);
  const [headless, attended] = [system("A non-interactive run."), system("A conversation.")];
  const cases = [[], [headless], [headless, system("A helper.", { agentId: "a" })], [attended, headless]];
  const heads = await Promise.all(cases.map(async (records) => (await read(records)).head.scripted));
  expect(heads).toEqual([undefined, true, true, undefined]);
});

test("an early release's session is one file, and a later one's folder may be only in its details", async () => {
  const box = sandbox({ "home/.copilot/session-state/old.jsonl": jsonLines(user("Fire it")) }, { git: false });
  const old = await readOnly(box, "copilot");
  expect([old.head.sessionId, told(old)]).toEqual(["old", ["user: Fire it"]]);
  const files = { [`${DIR}/events.jsonl`]: jsonLines(user("Fire it")), [`${DIR}/workspace.yaml`]: "cwd: /yard\n" };
  expect((await read([], files)).head).toMatchObject({ sessionId: "s1", cwd: "/yard" });
});

test("an early release's session is in the folder that the user agreed to trust", async () => {
  const trust = event("session.info", {
    infoType: "folder_trust",
    message: "Folder /a b has been added to trusted folders.",
  });
  const box = sandbox(
    { [`${DIR}.jsonl`]: jsonLines(event("session.start", {}), trust, user("Fire it")) },
    { git: false },
  );
  expect((await readOnly(box, "copilot")).head).toMatchObject({ sessionId: "s1", cwd: "/a b" });
});
