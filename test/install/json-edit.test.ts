import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { withJsonValue, withoutJsonValue } from "../../src/changes/json-edit.ts";

const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " // a, comment\n", " /* a, comment */ ", "\n\n");
const spaced = (inner) => fc.tuple(gap, inner, gap).map((parts) => parts.join(""));
const members = (item) =>
  fc
    .tuple(fc.array(spaced(item), { maxLength: 3 }), fc.boolean(), gap)
    .map(([items, comma, end]) => items.join(",") + (comma && items.length ? "," : "") + end);
const list = members(fc.constantFrom("1", '"x"', "{}")).map((text) => `[${text}]`);
const object = members(fc.tuple(fc.constantFrom('"a"', '"b"'), spaced(list)).map((parts) => parts.join(":"))).map(
  (text) => `{${text}}`,
);

function strictly(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}

test("adding a key or an item gives the right value, and removing it gives back every byte", () => {
  fc.assert(
    fc.property(spaced(object), fc.constantFrom(1, { x: [1, 2] }), (text, value) => {
      const before = strictly(text);
      const [path, after] = before.a
        ? [["a", before.a.length], { ...before, a: [...before.a, value] }]
        : [["c"], { ...before, c: value }];
      const edited = withJsonValue(text, path, value);
      expect(strictly(edited)).toEqual(after);
      expect(withoutJsonValue(edited, path)).toBe(text);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("removing any item leaves the other items and every comment", () => {
  const countComments = (text) => text.split("a, comment").length;
  fc.assert(
    fc.property(list, fc.nat(2), (text, index) => {
      const edited = withoutJsonValue(text, [index]);
      expect(strictly(edited)).toEqual(strictly(text).toSpliced(index, 1));
      expect(countComments(edited)).toBe(countComments(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(withoutJsonValue('{\n  // mine\n  "a": 1\n}', ["a"])).toBe("{\n  // mine\n}");
});
