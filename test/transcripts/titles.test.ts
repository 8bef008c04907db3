import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession, HOST_NAMES } from "../support/transcripts.ts";

test.each(HOST_NAMES)("a session of %s is found by its title, which is not listed as a turn", async (host) => {
  const box = sandbox();
  const { id } = addSession(box, ["It cracked", "Cool it slowly."], { host, title: "Celadon trials" });
  const memory = await box.open();
  expect(await memory.search("celadon")).toMatchObject([
    { sessionId: id, title: "Celadon trials", passages: [{ role: "user", text: "It cracked" }] },
  ]);
  expect((await memory.session(id)).turns.map(({ role }) => role)).toEqual(["user", "assistant"]);
  expect((await memory.prompts())[0].turns).toHaveLength(1);
});

test("a title that is given later is found, and a title alone is not a session", async () => {
  const box = sandbox();
  const session = addSession(box, ["It cracked"]);
  addSession(box, [], { title: "Tenmoku" });
  const memory = await box.open();
  expect(await memory.search("tenmoku")).toEqual([]);
  fs.appendFileSync(session.path, `${JSON.stringify({ type: "custom-title", customTitle: "Tenmoku" })}\n`);
  expect(await memory.search("tenmoku")).toMatchObject([{ sessionId: session.id }]);
});

const plan = (text) => ({ tool: "ExitPlanMode", input: { plan: text } });

test.each([
  [
    [{ user: "hi" }, { user: "commit this and push" }, { user: "Why does the glaze crawl?" }],
    "Why does the glaze crawl?",
  ],
  [[{ user: "你好" }, { user: "为什么釉面会开裂呢" }], "为什么釉面会开裂呢"],
  [[{ user: "commit this" }, { user: "yes" }], "commit this"],
  [[{ user: "Implement the following plan:\r\n\r\n# Plan: Slow cooling\r\n\r\nSteps" }], "Slow cooling"],
  [[{ user: "Implement the following plan:\n\n## Context\nPots crack when cooled" }], "Context Pots crack when cooled"],
  [[{ user: "Implement the following plan:\n\nCool the pots slowly" }], "Cool the pots slowly"],
  [[{ user: "Update the firing plan:\n- cone 6" }], "Update the firing plan: - cone 6"],
  [[{ user: "[Image #1] [Pasted text #1 +20 lines]" }, { user: "[Image #2] Crawling glaze" }], "Crawling glaze"],
  [[{ user: "Crawling glaze" }, plan("Run:\n```sh\n# install tools\n```")], "Crawling glaze"],
  [[{ user: "Crawling glaze" }, plan("Thin it.\n\n## Files to change")], "Crawling glaze"],
  [[{ user: "Crawling glaze" }, plan("Here it is.\n\n# Thinner glaze")], "Thinner glaze"],
  [[{ user: "Why does the glaze crawl?" }, plan("# Thinner glaze"), plan("# Another")], "Thinner glaze"],
  [
    [{ user: "<command-name>/review</command-name><command-args>the glaze recipes</command-args>" }],
    "/review the glaze recipes",
  ],
])("a session without a title of its own gets the best that it offers (%#)", async (steps, title) => {
  const box = sandbox();
  addSession(box, steps);
  addSession(box, steps, { title: "Named", at: "2026-01-01" });
  expect((await (await box.open()).sessions()).map((session) => session.title)).toEqual([title, "Named"]);
});

test("the user's turns are their prompts, and not the commands that they typed", async () => {
  const box = sandbox();
  const review = "<command-name>/review</command-name><command-args>158</command-args>";
  const { id } = addSession(box, ["It cracked", "Cool it.", review, "Fine.", "<bash-input>ls kiln</bash-input>"]);
  const { turns } = await (await box.open()).session(id);
  expect(turns.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual(["It cracked"]);
  expect(turns.flatMap(({ actions = [] }) => actions)).toEqual(["/review 158", "$ ls kiln"]);
});
