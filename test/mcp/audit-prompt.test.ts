import { expect, test } from "vitest";
import { memoryOf, TOKEN } from "../doctor/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { startServer } from "./support.ts";

async function auditPrompt(box) {
  const { request } = await startServer(box);
  return (await request("prompts/get", { name: "audit" })).result.messages[0].content.text;
}

test("quotes the evidence, each note's use and the similar pairs, with secrets masked", async () => {
  const box = sandbox({
    "repo/src/cart.ts": "export const addItem = 1;",
    ...memoryOf({
      a: "Celadon glaze cracks when the kiln cools quickly.",
      b: "Celadon glaze needs a slow kiln and thin coats.",
      c: "Totals come from `computeTotal` in `src/cart.ts`.",
      d: `Log in with ${TOKEN}`,
    }),
  });
  addSession(box, ["Look", { read: box.path("memory/a.md") }]);
  const text = await auditPrompt(box);
  expect(text).toMatch(/^> CHECK c .*Not in the code: computeTotal.*^> KEEP a [^\n]*opened 1, last on/ms);
  expect(text).toMatch(/^> KEEP b .*never recalled or opened/m);
  expect(text).toMatch(/most words:\n\n> a: Celadon.*\n> b: Celadon/);
  expect(text).not.toContain(TOKEN.slice(0, 12));
  expect(box.run(["audit", "--all"]).stdout).toMatch(/^a\.md .* 1 time, last .* KEEP .*\nb\.md .* never +KEEP/m);
});

test("stays within its budget, with the doubtful notes first", async () => {
  const notes = Array.from({ length: 400 }, (_, i) => [`n${i}`, `Shelf s${i} holds batch b${i}.`]);
  const text = await auditPrompt(sandbox(memoryOf({ ...Object.fromEntries(notes), z: "Frozen until 2020-01-01." })));
  expect(text.length).toBeLessThan(32_000);
  expect(text).toMatch(/brackets:\n> DROP z .*\d+ more did not fit/s);
});
