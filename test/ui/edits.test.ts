import fc from "fast-check";
import { expect, test } from "vitest";
import { asTyped, differences, withLineEndsOf } from "../../src/ui/page/edits.ts";

const texts = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r\n", "\r", "\uFEFF") });

test("a text that passes through a text box unchanged keeps its bytes", () => {
  fc.assert(
    fc.property(texts, (file) => withLineEndsOf(file, asTyped(file)) === file),
    { seed: 1 },
  );
});

test("what is saved reads as it was typed", () => {
  fc.assert(
    fc.property(texts, texts, (file, typed) => asTyped(withLineEndsOf(file, asTyped(typed))) === asTyped(typed)),
    { seed: 1, numRuns: 2000 },
  );
});

test("lines that stay keep their own ends, and new ones get the file's", () => {
  expect(withLineEndsOf("a\r\nb\nc\r\n", "a\nnew\nb\nc\n")).toBe("a\r\nnew\r\nb\nc\r\n");
});

test("differences name their lines", () => {
  expect(differences("a\nb\nc\n", "a\nc\nd\n")).toEqual([
    { line: 2, removed: ["b\n"], added: [] },
    { line: 3, removed: [], added: ["d\n"] },
  ]);
});
