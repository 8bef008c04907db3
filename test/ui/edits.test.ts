import fc from "fast-check";
import { expect, test } from "vitest";
import { diffEditorText, toEditorText, toFileText } from "../../src/ui/page/editor-text.ts";

const texts = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r\n", "\r", "\uFEFF") });
const typings = fc.string({ unit: fc.constantFrom("a", "b", "\n") });

test("a text that passes through a text box unchanged keeps its bytes", () => {
  fc.assert(
    fc.property(texts, (file) => toFileText(file, toEditorText(file)) === file),
    { seed: 1 },
  );
});

test("the saved text matches the typed text", () => {
  fc.assert(
    fc.property(texts, typings, (file, typed) => toEditorText(toFileText(file, typed)) === typed),
    { seed: 1, numRuns: 2000 },
  );
});

test("unchanged lines keep their line ends, and new ones get the file's", () => {
  expect(toFileText("a\r\nb\nc\r\n", "a\nnew\nb\nc\n")).toBe("a\r\nnew\r\nb\nc\r\n");
});

test("a byte order mark stays first, whatever is typed at the top", () => {
  const file = "\uFEFF- old\r\n";
  expect(toFileText(file, `- new\n${toEditorText(file)}`)).toBe("\uFEFF- new\r\n- old\r\n");
  expect(toFileText(file, "all new\n")).toBe("\uFEFFall new\r\n");
});

test("a diff gives the line number of each change", () => {
  expect(diffEditorText("a\nb\nc\n", "a\nc\nd\n")).toEqual([
    { line: 2, removed: ["b\n"], added: [] },
    { line: 3, removed: [], added: ["d\n"] },
  ]);
});
