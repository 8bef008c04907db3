import fc from "fast-check";
import { CORE_SCHEMA, load } from "js-yaml";
import { expect, test } from "vitest";
import { parseSimpleFields } from "../../src/markdown/yaml.ts";

test("the fast parser for simple front matter gives what the parser gives, or nothing", () => {
  const awkward = fc.constantFrom(
    ...[..."\"'\\#:,[]{}&*!|>%@`~?-.e0 \t\r\x85\xa0\u2028\ufeff\ud800鍵🦉"],
    ...[": ", " #", "true", "Null", "---", "2025-", "12345678-1234-", "1e-5", ".inf"],
  );
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom("a", "b c", "2027-01-02T10:00:00Z", '"q: #"'), weight: 3 },
    awkward,
  );
  const line = fc.tuple(
    fc.constantFrom("", "", "", "  ", "  ", " "),
    fc.constantFrom("name:", "name:", "metadata:", "a-b:", "constructor:", "True:", "a :", "- a:"),
    fc.array(piece, { maxLength: 3 }).map((pieces) => (pieces.length > 0 ? ` ${pieces.join("")}` : "")),
    fc.constantFrom("\n", "\n", "\r\n", "\n\n"),
  );
  let read = 0;
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 4 }), (lines) => {
    const yaml = lines.flat().join("");
    const fields = parseSimpleFields(yaml);
    if (!fields) return;
    read++;
    expect(JSON.stringify(fields)).toBe(JSON.stringify(load(yaml, { schema: CORE_SCHEMA, json: true })));
  });
  fc.assert(property, { seed: 3, numRuns: 40_000 });
  expect(read).toBeGreaterThan(1000);
  expect(parseSimpleFields('name: a\ndescription: "b: c"\nmetadata:\n  type: user\n')).toEqual({
    name: "a",
    description: "b: c",
    metadata: { type: "user" },
  });
});
