import { expect, test } from "vitest";
import { mergeInstructions } from "../../src/sync/merge/instructions.ts";
import { mergeNote } from "../../src/sync/merge/note.ts";

const rule = (fields, body = "Text\n") => `---\n${fields}\n---\n${body}`;
const fenced = (line) => `\`\`\`sh\n${line}\n\`\`\`\n`;

test.each([
  ["edits to different lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n", false],
  ["additions at one place", "a\n", "a\nours\n", "a\ntheirs\n", "a\ntheirs\nours\n", false],
  ["edits to one line", "a\nb\n", "ours\nb\n", "theirs\nb\n", "theirs\nours\nb\n", true],
  ["an edit and a deletion", "a\n", undefined, "b\n", "b\n", false],
  ["unrelated texts", undefined, "# B\n\n- b\n", "# A\n\n- a", "# A\n\n- a\n\n# B\n\n- b\n", true],
  ["copies that drifted", undefined, "a\nx\nb\nc\n", "a\nb\ny\nc\n", "a\nx\nb\ny\nc\n", true],
  ["a line under two headings", undefined, "# No\nx\n", "# Do\nx\ny\n", "# Do\nx\ny\n\n# No\nx\n", true],
  ["a longer section", undefined, "# A\na\nc\n", "# A\na\n\n# B\nb\n", "# A\na\n\nc\n\n# B\nb\n", true],
  ["sections in another order", undefined, "# B\nc\n# A\na\n", "# A\na\n# B\nb\n", "# A\na\n# B\nb\nc\n", true],
  ["a subsection", undefined, "# A\n## C\n", "# A\n## B\n# D\n## C\n", "# A\n## B\n\n## C\n\n# D\n## C\n", true],
  ["a new line and a new section", "# A\n", "# A\na\n", "# A\n# B\nb\n", "# A\na\n# B\nb\n", false],
  ["two code blocks", undefined, fenced("b"), fenced("a"), fenced("a") + fenced("b"), true],
  ["their open code block", "a\n", "a\nours\n", "a\n```sh\nls\n", `a\n${fenced("ls")}ours\n`, false],
  ["an open code block and a section", undefined, "# B\n", "# A\n```sh\nls", `# A\n${fenced("ls")}\n# B\n`, true],
  ["an open code block that stays last", "a\n", "a\n```sh\nls\n", "a\ntheirs\n", "a\ntheirs\n```sh\nls\n", false],
  ["a code block that was open before", "```\na\n", "```\na\nb\n", "```\nA\n", "```\nA\nb\n", false],
  ["two comments", undefined, "<!--\nb\n-->\nB\n", "<!--\na\n-->\nA\n", "<!--\na\n-->\nA\n<!--\nb\n-->\nB\n", true],
  ["one text in two encodings", undefined, "\uFEFFa\r\nb", "a\nb\n", "a\nb\n", false],
  ["an edit and new line ends", "a\nb\n", "\uFEFFA\r\nb\r\n", "a\nB\n", "\uFEFFA\r\nB\r\n", false],
  ["two paths", rule("paths: a"), rule("paths: '*.c'"), rule("paths:\n- b"), rule('paths:\n  - b\n  - "*.c"'), true],
  ["paths and a body", rule("paths: a"), rule("paths: b"), rule("paths: a", "New\n"), rule("paths: b", "New\n"), false],
  ["a rule that always loads", undefined, "Ours\n", rule("paths: a"), rule("# paths: a", "Text\nOurs\n"), true],
  ["two styles of YAML", undefined, rule("b: c"), rule("{ a: b }"), rule("{ a: b }\n# b: c"), true],
  ["two values of a field", undefined, rule("title: b"), rule("title: a"), rule("title: a\n# title: b"), true],
])("merges %s", async (_, base, ours, theirs, text, isConflict) => {
  const merged = await mergeInstructions(base, ours, theirs);
  expect([merged.text, merged.isConflict ?? false]).toEqual([text, isConflict]);
});

test("an addition to a note stays out of a code block that the other machine left open", async () => {
  expect(await mergeNote("a\n", "a\nours\n", "a\n```sh\nls\n")).toBe(`a\n${fenced("ls")}ours\n`);
});
