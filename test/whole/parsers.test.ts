// Seeded random input for the parsers that are ours. Transcripts, queries, secrets and JSON edits have their own.
import fc from "fast-check";
import { expect, test } from "vitest";
import { instructions as codexInstructions } from "../../src/hosts/codex/instructions.ts";
import { createPatternMatcher, parsePatterns } from "../../src/instructions/patterns.ts";
import { splitFrontMatter } from "../../src/markdown/front-matter.ts";
import { findImportCandidates, findImports } from "../../src/markdown/imports.ts";
import { findFileLine, parseLoadedText } from "../../src/markdown/loaded-text.ts";
import { parseFields } from "../../src/markdown/yaml.ts";
import { joinBlocks, parseBlocks } from "../../src/notes/index/entries.ts";
import { parseNote } from "../../src/notes/parse.ts";

const OPTIONS = { seed: 7, numRuns: 3000 };
const madeOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: "max" }).map((parts) => parts.join(""));
const markdown = madeOf(
  ..."\n|\n|\n\n|\r\n| |  |\t|- |1. |> |# |`|```\n|*|**|_|[|]|(|)|<!--|-->|<b>|\\|---\n|: |@a.md|@b/c.md|[n](n.md)|text|é|\uFEFF".split(
    "|",
  ),
);

test("front matter and body give the text back, and any front matter can be read", () => {
  fc.assert(
    fc.property(fc.boolean(), markdown, markdown, (fenced, yaml, rest) => {
      const text = fenced ? `---\n${yaml}\n---\n${rest}` : rest;
      const { head, body } = splitFrontMatter(text);
      expect(head + body).toBe(text);
      expect(parseFields(yaml).data).toBeTypeOf("object");
      expect(parseNote("/m", { path: "/m/a.md", modified: "" }, text).note.description).toBeTypeOf("string");
    }),
    OPTIONS,
  );
});

test("the quick look for imports misses none, and each is on the line that it is said to be", () =>
  fc.assert(
    fc.asyncProperty(markdown, async (written) => {
      const { body } = await parseLoadedText(written);
      const candidates = findImportCandidates(body).map(({ target }) => target);
      for (const { target, line } of await findImports(body)) {
        if (!["a.md", "b/c.md"].includes(target)) continue;
        expect(candidates).toContain(target);
        expect(body.split("\n")[line - 1]).toContain(`@${target}`);
      }
    }),
    OPTIONS,
  ));

test("each line that loads is traced to the line of the file that it starts on", () =>
  fc.assert(
    fc.asyncProperty(markdown, async (text) => {
      const loaded = await parseLoadedText(text);
      for (const [i, line] of loaded.content.split("\n").entries()) {
        if (/^\S/.test(line)) expect(text.split("\n")[findFileLine(loaded, i + 1) - 1]).toContain(line[0]);
      }
    }),
    OPTIONS,
  ));

test("an index's blocks give its text back", () => {
  fc.assert(
    fc.property(markdown, (text) => joinBlocks(parseBlocks("/m/MEMORY.md", text)) === text),
    OPTIONS,
  );
});

test("any rule's paths can be matched, by a pattern that the rule has", () =>
  fc.assert(
    fc.asyncProperty(madeOf(..."{|}|,|*|**|/|[|]|!|\\|a|.ts| |(|-".split("|")), async (paths) => {
      const patterns = parsePatterns(paths) ?? [];
      expect([undefined, ...patterns]).toContain((await createPatternMatcher(patterns))("a/a.ts"));
    }),
    OPTIONS,
  ));

test("any shell command gives absolute paths or none", () => {
  const command = madeOf(..."cd |cat |'|\"|\\| |;|$PWD/|*|.ts|..|\0|\n|*** Add File: |sh -c ".split("|"));
  fc.assert(
    fc.property(command, (cmd) =>
      codexInstructions.touchedFiles({ cmd }, "/nowhere/at/all").every((file) => file.startsWith("/")),
    ),
    OPTIONS,
  );
});
