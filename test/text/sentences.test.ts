import { expect, test } from "vitest";
import { splitSentences } from "../../src/text/sentences.ts";

test.each([
  ["Use pnpm.", "Never use yarn!", "Why?"],
  ["The lock file is shared.", "npm would rewrite it."],
  ["Use a linter, e.g. Biome.", "It takes approx. five seconds."],
  ["Run `git add . && git commit` at 9 a.m. daily."],
  ["Run go test ./... before pushing, and write `!!! note` for a callout."],
  ["Edit src/app.ts in v1.2 first."],
])("splits into sentences: %s", (...sentences) => {
  expect(splitSentences(sentences.join(" "))).toEqual(sentences);
});

test("splits Chinese and Japanese, which have no space between sentences", () => {
  expect(splitSentences("不要用 npm。用 pnpm！")).toEqual(["不要用 npm。", "用 pnpm！"]);
});
