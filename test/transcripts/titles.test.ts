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
