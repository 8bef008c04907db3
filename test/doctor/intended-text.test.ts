import { expect, test } from "vitest";
import { codesIn } from "./support.ts";

const inTwoFiles = (text) => ({ "repo/CLAUDE.md": text, "repo/src/CLAUDE.md": text });

test("the words of a tag do not make a short line a duplicate", async () => {
  expect(await codesIn(inTwoFiles("<task-board-state>\n\nNothing open\n</task-board-state>\n"))).toEqual([]);
});

test("a sentence about its own folder may be in several files", async () => {
  expect(await codesIn(inTwoFiles("Always keep the exports of this folder sorted.\n"))).toEqual([]);
  expect(await codesIn(inTwoFiles("Always keep the exports of every folder sorted.\n"))).toEqual(["duplicate"]);
});

test("indented code is not a duplicate, but a paragraph in a list item is", async () => {
  const twice = (indent) => `- Prices\n\n${`${indent}total = price times quantity plus shipping\n\n`.repeat(2)}`;
  expect(await codesIn({ "repo/CLAUDE.md": twice("      ") })).toEqual([]);
  expect(await codesIn({ "repo/CLAUDE.md": twice("    ") })).toEqual(["duplicate"]);
});

test("a test file that is named for any module is a placeholder", async () => {
  expect(await codesIn({ "repo/CLAUDE.md": "Tests live in `src/api/test_module.py`.\n" })).toEqual([]);
  expect(await codesIn({ "repo/CLAUDE.md": "Tests live in `src/api/test_orders.py`.\n" })).toEqual(["stale-path"]);
});

test.each([
  ["The rates are in `src/billing/tax/` (moved from `src/levies/`).", []],
  ["The rates are imported from `src/levies/`.", ["stale-path"]],
  ["## Obsolete folders\n\n- `src/levies/` holds the first draft.", []],
  ["## Folders\n\n- `src/levies/` holds the first draft.", ["stale-path"]],
])("a path's former place is not stale: %j gives %j", async (text, codes) => {
  expect(await codesIn({ "repo/CLAUDE.md": `${text}\n` })).toEqual(codes);
});

test.each([
  ['login({ password: "password1234" })', []],
  ['reject(["/etc/passwd",\n  "img%252e%252e%252fetc%252fpasswd"])', []],
  ['login({ password: "Kiln7password!x" })', ["secret"]],
])("the sample %j gives %j", async (code, codes) => {
  expect(await codesIn({ "repo/CLAUDE.md": `\`\`\`js\n${code}\n\`\`\`\n` })).toEqual(codes);
});
