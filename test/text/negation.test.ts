import { expect, test } from "vitest";
import { negationSplitter } from "../../src/text/negation.ts";
import { mayConflict, summarizeTerms } from "../../src/text/term-summary.ts";

const negatedPhrases = (text, split = negationSplitter()) =>
  split(text).flatMap((phrase) => (phrase.negated ? phrase.text.trim() : []));

test.each([
  ["Use pnpm, not npm, for scripts", ["not npm"]],
  ["Don’t push when CI is red", ["Don’t push"]],
  ["Tabs rather than spaces and never both", ["rather than spaces and", "never both"]],
  ["Instead, use pnpm", []],
  ["Don't forget the changelog", []],
  ["Send Noël a notice", []],
])("finds the negated phrases of %j", (text, expected) => {
  expect(negatedPhrases(text)).toEqual(expected);
  const phrases = negationSplitter()(text);
  expect(phrases.map((phrase) => phrase.text).join("")).toBe(text);
});

test("a caller can add words that negate", () => {
  expect(negatedPhrases("Drop the semicolons")).toEqual([]);
  expect(negatedPhrases("Drop the semicolons", negationSplitter("drop"))).toEqual(["Drop the semicolons"]);
});

test.each([
  ["Never, ever squash commits", "Squash commits", true],
  ["Prefer tabs over spaces", "Prefer spaces over tabs", true],
  ["We can't use Redis", "We can use Redis", true],
  ["No Friday deploys", "Never deploy on Friday", false],
  ["Remove unused imports", "Unused imports must be removed", false],
])("%j is opposed to %j: %s", (one, other, expected) => {
  expect(mayConflict(summarizeTerms(one), summarizeTerms(other))).toBe(expected);
});
