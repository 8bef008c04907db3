import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const queue = (operation, more) => ({ type: "queue-operation", operation, ...more });
const enqueue = (content) => queue("enqueue", { content });
const absorb = (content) => queue("remove", { content, reason: "absorbed_mid_turn" });
const attach = (prompt, more) => ({ type: "attachment", attachment: { type: "queued_command", prompt, ...more } });
const user = (content) => ({ type: "user", message: { role: "user", content } });
const NOTICE = '<channel source="chat">hello</channel>';

const CASES = [
  ["only in the queue", [enqueue("a"), absorb("a")], ["a"]],
  ["named only when queued", [enqueue("a"), enqueue("b"), queue("dequeue"), user("a"), absorb()], ["a", "b"]],
  ["attached after", [enqueue("a"), enqueue("b"), absorb("a"), absorb("b"), attach("a"), attach("b")], ["a", "b"]],
  ["attached before", [enqueue("a"), attach("a"), absorb("a")], ["a"]],
  ["typed twice", [enqueue("a"), absorb("a"), enqueue("a"), absorb("a")], ["a", "a"]],
  ["taken back", [enqueue("a"), queue("popAll", { content: "a" }), enqueue("b"), queue("remove")], []],
  ["a machine's notice", [enqueue(NOTICE), absorb(NOTICE)], []],
];

test.each(CASES)("a queued prompt that is %s is read as often as it was sent", async (_, records, expected) => {
  const box = sandbox();
  const memory = await box.open();
  for (const readsEachLine of [false, true]) {
    const { id, path } = addSession(box, ["go"]);
    for (const record of records) {
      fs.appendFileSync(path, `${JSON.stringify(record)}\n`);
      if (readsEachLine) await memory.catchUp();
    }
    expect((await memory.session(id)).turns.map(({ text }) => text)).toEqual(["go", ...expected]);
  }
});
