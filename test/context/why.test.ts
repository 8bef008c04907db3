import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";

const WORDS = "Glaze twice";
const rule = (paths) => `---\npaths: ${paths}\n---\n${WORDS}`;
const entries = (n) => Array.from({ length: n }, (_, i) => `- [Fact ${i}](fact-${i}.md)\n`).join("");
const mode = (instructionFiles) => ({ pluginConfigs: { "agents-md@builtin": { options: { instructionFiles } } } });
const chain = Object.fromEntries([1, 2, 3, 4].map((n) => [`repo/${n}.md`, `@${n + 1}.md`]));

// Each cause, with the file that holds the words last. Asking by path and by words must agree.
test.each([
  ["loaded", { "repo/CLAUDE.md": WORDS }],
  ["wrong-name", { "repo/claude.md": WORDS }],
  ["wrong-name", { "repo/.claude/CLAUDE.md.local": WORDS }],
  ["wrong-name", { "home/.claude/CLAUDE.local.md": WORDS }],
  ["wrong-name", { "repo/.claude/rules/a.mdc": WORDS }],
  ["shadowed", { "repo/CLAUDE.local.md": "Mine", "repo/AGENTS.md": WORDS }],
  ["shadowed", { "repo/CLAUDE.md": "Ours", "repo/lib/AGENTS.md": WORDS }],
  ["agents-off", { "home/.claude/settings.json": mode("claude-md"), "repo/AGENTS.md": WORDS }],
  ["managed-only", { "home/.claude/settings.json": mode("managed-only"), "repo/CLAUDE.md": WORDS }],
  ["excluded", { "home/.claude/settings.json": { claudeMdExcludes: ["**/CLAUDE.md"] }, "repo/CLAUDE.md": WORDS }],
  ["too-large", { "repo/CLAUDE.md": `${WORDS}\n${"x\n".repeat(2_100_000)}` }],
  ["import-too-deep", { "repo/CLAUDE.md": "@1.md", ...chain, "repo/5.md": WORDS }],
  ["import-outside", { "repo/CLAUDE.md": "@../out.md", "out.md": WORDS }],
  ["import-in-code", { "repo/CLAUDE.md": "See `@a.md`.", "repo/a.md": WORDS }],
  ["import-in-code", { "repo/CLAUDE.md": "See (@a.md).", "repo/a.md": WORDS }],
  ["not-text", { "repo/CLAUDE.md": "@a.mdx", "repo/a.mdx": WORDS }],
  ["pattern-not-matched", { "repo/.claude/rules/a.md": rule("src/**") }],
  ["not-touched", { "repo/lib/CLAUDE.md": WORDS }],
  ["in-index", { "memory/MEMORY.md": "- [A](a.md)", "memory/a.md": WORDS }],
  ["in-index", { "memory/MEMORY.md": "- [A](./a%20b.md#top)", "memory/a b.md": WORDS }],
  [
    "in-further-index",
    { "memory/MEMORY.md": "- [More](more.md)", "memory/more.md": "- [A](a.md)", "memory/a.md": WORDS },
  ],
  ["past-limit", { "memory/MEMORY.md": `${entries(200)}- [A](a.md)`, "memory/a.md": WORDS }],
  ["not-in-index", { "memory/MEMORY.md": entries(1), "memory/a.md": WORDS }],
  ["memory-off", { "home/.claude/settings.json": { autoMemoryEnabled: false }, "memory/MEMORY.md": WORDS }],
  ["switched-off", { "repo/CLAUDE.md": WORDS }, { bare: true }],
  ["source-off", { "repo/CLAUDE.local.md": WORDS }, { settingSources: ["user"] }],
  ["add-dir-off", { "other/CLAUDE.md": WORDS }, { addDirs: ["../other"] }],
])("%s: %#", async (cause, files, options = {}) => {
  const box = sandbox(files);
  const memory = await box.open(options);
  if ("repo/claude.md" in files) needs("exact case");
  const path = box.path(Object.keys(files).at(-1));
  expect(await memory.why(path)).toMatchObject([{ path, cause }]);
  if (cause !== "memory-off") expect(await memory.why("glaze  TWICE")).toMatchObject([{ path, cause, text: WORDS }]);
});

test.each([
  ["comment", 4, { "repo/CLAUDE.md": `\uFEFFOne\r\n\r\n<!--\r\n${WORDS}\r\n-->\r\n` }],
  ["comment", 1, { "repo/CLAUDE.md": `<!-- ${WORDS} -->` }],
  ["loaded", 1, { "repo/CLAUDE.md": `Inline <!-- ${WORDS} -->` }],
  ["loaded", 2, { "repo/CLAUDE.md": "One\n**Glaze**\ntwice" }],
  ["front-matter", 2, { "repo/CLAUDE.md": `---\nnote: ${WORDS}\n---\nText` }],
  ["loaded", 205, { "memory/MEMORY.md": `---\na: 1\n---\n<!-- a\nb -->\n${entries(199)}${WORDS}\nMore` }],
  ["past-limit", 206, { "memory/MEMORY.md": `---\na: 1\n---\n<!-- a\nb -->\n${entries(200)}${WORDS}` }],
])("a line: %s at %i", async (cause, line, files) => {
  expect(await (await sandbox(files).open()).why(WORDS)).toMatchObject([{ cause, line }]);
});

test("for a line that loads, it says that only a hook or a permission blocks", () => {
  const { stdout } = sandbox({ "repo/CLAUDE.md": "Never push (even once)." }).run(["why", "push (even"]);
  expect(stdout).toMatch(/CLAUDE\.md:1 loads at the start.*guidance.*hook or a permission/s);
});

test("for a source file, it says which rules load when the file is opened and which do not", async () => {
  const box = sandbox({
    "repo/.claude/rules/hit.md": rule("src/**"),
    "repo/.claude/rules/miss.md": rule("./src/**"),
    "repo/src/a.ts": "",
  });
  expect(await (await box.open()).why("src/a.ts")).toMatchObject([
    { cause: "not-instructions" },
    { cause: "loaded", reaches: "touch", path: box.path("repo/.claude/rules/hit.md") },
    { cause: "pattern-not-matched", reason: expect.stringContaining("./src/**") },
  ]);
});

test("it explains a missing import, a file in an unrelated folder and an ignored settings file", async () => {
  const box = sandbox({
    "repo/a/CLAUDE.md": "Read @gone.md first",
    "repo/b/CLAUDE.md": "B",
    "home/.claude/settings.json": "{,}",
  });
  const memory = await box.open({ cwd: "repo/a" });
  const causes = async (query) => (await memory.why(query)).map(({ cause }) => cause);
  expect(await causes("gone.md")).toEqual(["import-missing", "bad-settings"]);
  expect(await causes("first")).toEqual(["loaded", "import-missing", "bad-settings"]);
  expect(await causes("../b/CLAUDE.md")).toEqual(["out-of-reach", "bad-settings"]);
  expect(await causes("~/.claude/settings.json")).toEqual(["bad-settings"]);
});

test("with memory off, no note is read", async () => {
  const box = sandbox({
    "home/.claude/settings.json": { autoMemoryEnabled: false },
    "memory/MEMORY.md": WORDS,
    "memory/a.md": WORDS,
  });
  const answers = await (await box.open()).why(WORDS);
  expect(answers).toMatchObject([{ cause: "memory-off" }]);
  expect(answers[0].text).toBeUndefined();
});

test("it finds the closest lines when a word differs, and none for unrelated words", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": "\uFEFF# Style\r\n- Use tabs\r\n- Use explicit named exports\r\n",
    "memory/a.md": "We never deploy on Fridays.",
  });
  const memory = await box.open();
  for (const words of ["use named exports", "prefer named exports", "exports are named"])
    expect(await memory.why(words)).toMatchObject([{ line: 3, cause: "loaded", closest: true }]);
  expect(await memory.why("Friday deploys")).toMatchObject([{ path: box.path("memory/a.md"), closest: true }]);
  for (const words of ["use a kiln", "to be", "style/gone.ts"]) expect(await memory.why(words)).toEqual([]);
  expect(box.run(["why", "use named exports"]).stdout).toMatch(/No line has exactly.*CLAUDE\.md:3 loads/s);
});

test("an exact match does not hide a line with the same words", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "- Use explicit named exports\n- Pages never use named exports\n" });
  const answers = await (await box.open()).why("use named exports");
  expect(answers.map(({ line, closest }) => [line, closest])).toEqual([
    [2, undefined],
    [1, true],
  ]);
});

test.each(["paths:\n  - test/**", 'paths: "test/**"', "globs: test/**"])(
  "it leaves %j in the front matter",
  async (yaml) => {
    const box = sandbox({ "repo/.claude/rules/a.md": `---\n${yaml}\n---\n${WORDS}` });
    const [answer] = await (await box.open()).why("test");
    expect([answer.reaches, answer.fix]).toEqual([yaml.startsWith("paths") ? "touch" : "never", undefined]);
  },
);

test("it names a contradicting line, and says once that memory is guidance", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": "# Tools\nUse pnpm to install\ndependencies.\n\n## More dependencies\n",
    "repo/.claude/rules/a.md": "Always use yarn.",
  });
  const answers = await (await box.open()).why("dependencies");
  expect(answers.map(({ contradictedBy }) => contradictedBy)).toEqual([
    { path: box.path("repo/.claude/rules/a.md"), line: 1, text: "Always use yarn." },
    undefined,
  ]);
  expect(box.run(["why", "dependencies"]).stdout.match(/is guidance|contradicted/g)).toEqual([
    "contradicted",
    "is guidance",
  ]);
});

test.each([
  ["Never run `git push --force`.", ["Bash(git push --force *)"]],
  ["- **Never execute**: `git push`, `sudo`, or `su`", ["Bash(git push *)", "Bash(sudo *)", "Bash(su *)"]],
  ["Never use `npm`; use `pnpm`.", ["Bash(npm *)"]],
  ["Never edit `src/gen/` by hand.", ["Edit(/src/gen/**)"]],
  ["Never modify `src/gen/a.ts` or `*.lock` — they are generated.", ["Edit(/src/gen/a.ts)", "Edit(**/*.lock)"]],
  ["Never read `.env`.", ["Read(**/.env)"]],
  ...[
    "Never run `git push` on main.",
    "Never run `git push`\nwithout asking.",
    "Never run `git push`. The only exception is a release.",
    "In CI, never run `git push`.",
    "## During a release\nNever run `git push`.",
    "Never run `npm test`; use `npm test -- --run`.",
    "Never run `git push <remote>`.",
    "## Backend\nNever use `npm`.",
    "Never use `any`.",
    "Never change `config.port`.",
    "Never edit `gen/a.ts`.",
    "Never run `rm -rf`.",
  ].map((text) => [text, undefined]),
])("the permission rules for %j", async (text, rules) => {
  const box = sandbox({
    "repo/CLAUDE.md": text,
    "repo/src/gen/a.ts": "",
    "repo/.claude/settings.json": { permissions: { deny: ["Bash(rm -rf:*)"] } },
  });
  const [{ deny }] = await (await box.open()).why("never");
  expect(deny).toEqual(rules && { rules, path: box.path("repo/.claude/settings.json") });
});

test("it finds a global note by its words and by its name", async () => {
  const box = sandbox({ "home/.claude/memory/MEMORY.md": "- [Kiln](a.md)\n", "home/.claude/memory/a.md": WORDS });
  const [memory, path] = [await box.open(), box.path("home/.claude/memory/a.md")];
  for (const query of [WORDS, "a.md"]) expect(await memory.why(query)).toMatchObject([{ path, cause: "in-index" }]);
  expect(await memory.why("kiln")).toMatchObject([{ line: 1, reaches: "start" }]);
});

test("the advice for a note has the command that promotes that note", async () => {
  const box = sandbox({ "memory/MEMORY.md": "- [Glaze](glaze.md)\n", "memory/glaze.md": "Fire at cone ten." });
  const [{ fix }] = await (await box.open()).why("cone ten");
  expect(fix).toContain("`carryover promote glaze --to project`");
});
