import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TOKEN } from "../doctor/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { runInTerminal } from "../sync/terminal.ts";

const TREE = Object.fromEntries(
  [
    "src/api/orders.ts",
    "src/api/orders.test.ts",
    "src/logging/log.ts",
    "frontend/package.json",
    "frontend/app.tsx",
    "tools/fire.py",
    "docs/glaze.md",
    "frontend/style.css",
  ].map((name) => [`repo/${name}`, "x"]),
);
const ADVICE = [
  "- Validate each input at the boundary, and return a typed error when it is not valid.",
  "- Keep functions short, and name each one for what it returns to its caller.",
  "- Never use a float for a price. Prices are whole cents, so that sums stay exact.",
].join("\n");
const section = (heading: string, more = "") => `## ${heading}\n\n${ADVICE}\n${more && `\n${more}\n`}\n`;
const [TITLE, END] = ["# Kiln\n\nA shop for pottery.\n\n", "## Git\n\nSign your commits.\n"];
const [API, PYTHON, FRONTEND] = [section("API (`src/api/`)"), section("Python style"), section("Frontend")];
const RULE = '---\npaths: ["src/api/**"]\n---\n';

async function open(files) {
  const box = sandbox({ ...TREE, ...files });
  const memory = await box.open();
  const items = async () => (await memory.review()).filter(({ kind }) => kind === "split");
  const approve = (some) => memory.decide(some.map(({ id }) => ({ id, action: "approve" })));
  return { box, memory, items, approve };
}
const claude = (text: string) => ({ "repo/CLAUDE.md": TITLE + text + END });
const tokensAtStart = async (memory) => (await memory.context()).files.reduce((sum, file) => sum + file.tokens, 0);

test.each([
  ["LF", (text: string) => text],
  ["CRLF and a byte-order mark", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("a section moves word for word and undo restores it, with %s", async (_, save) => {
  const moved = section("API (`src/api/`)", "```py\n## Not a heading\n```\n\n### Errors\n\nWrap them.");
  const { box, memory, items, approve } = await open({ "repo/CLAUDE.md": save(TITLE + moved + END) });
  const [before, tokens, [item, ...others]] = [snapshot(box.cwd), await tokensAtStart(memory), await items()];
  expect(others).toEqual([]);
  expect(item.diff.map(({ kind }) => kind)).toEqual(["changed", "created"]);
  expect(item.diff[0].hunks[0].removed.join("")).toBe(save(moved).replace("\uFEFF", ""));
  expect(snapshot(box.cwd)).toEqual(before);
  await approve([item]);
  expect(box.read("repo/CLAUDE.md")).toBe(save(TITLE + END));
  const rule = fs.readFileSync(item.diff[1].path, "utf8");
  expect(rule).toBe(save(`---\npaths:\n  - "src/api/**/*"\n---\n\n${moved}`).replace("\uFEFF", ""));
  expect(await tokensAtStart(memory)).toBe(tokens - item.tokensSaved);
  expect((await memory.context({ touch: "src/api/orders.ts" })).files.at(-1).content).toContain("Wrap them.");
  await memory.undo();
  expect(snapshot(box.cwd)).toEqual(before);
  expect(box.exists("repo/.claude")).toBe(false);
});

test.each([
  [section("Python style"), ["**/*.py"]],
  [section("Rules for `*.py`"), ["**/*.py"]],
  [section("Frontend (React)", "Check it with `npm test --prefix frontend`."), ["frontend/**/*"]],
  [section("Test conventions"), ["**/*.test.*"]],
  [`## API conventions\n\nThe handlers are in \`src/api/\`.\n\n${ADVICE}\n\n`, ["src/api/**/*"]],
  [`## Orders\n\nWhen editing \`src/api/\`:\n\n${ADVICE}\n\n`, ["src/api/**/*"]],
  [`## Frontend\n\nNever push to main.\n\n#${section("State")}`, ["frontend/**/*"]],
])("the subject of section %# is found", async (text, paths) => {
  expect(await (await open(claude(text))).items()).toMatchObject([{ paths }]);
});

const api = (more: string) => section("API (`src/api/`)", more);
test.each([
  ["a general prohibition", api("Never commit secrets.")],
  ["a prohibition that wraps", api("You must not, for any reason,\npush to main.")],
  ["a list of prohibitions", api("Never:\n\n- edit the lock file")],
  ["a prohibition in a subsection", api("### More\n\nDo not run the seeds.").replace(ADVICE, `${ADVICE}\n${ADVICE}`)],
  ["a command", api("Check with `npm test`.")],
  ["a command in a code block", api("```sh\nkiln fire\n```")],
  ["advice for the whole project", api("This holds across the whole codebase.")],
  ["a map", api("```\n├── orders.ts\n```")],
  ["other files", api("The same goes for `tools/fire.py`.")],
  ["an import", api("See @docs/glaze.md")],
  ["a relative link", api("See [glazes](docs/glaze.md).")],
  ["a reference link", `${api("See [the guide].")}## Links\n\n[the guide]: https://example.com\n\n`],
  ["a link to it", `[API](#api-srcapi)\n\n${API}`],
  ["a secret", api(`The key is ${TOKEN}`)],
  ["another language", api("Nunca hagas push a main.")],
  ["a generated region", `<!-- BEGIN kiln -->\n\n${API}## Other\n\n<!-- END kiln -->\n\n`],
  ["a region in tags", `<kiln-guide>\n\n${API}## Other\n\n</kiln-guide>\n\n`],
  ["a heading in a code block", `\`\`\`md\n${API}\`\`\`\n\n`],
  ["a folder that does not exist", section("Frontend (`web/old/`)")],
  ["a language that is not used", section("Rust style")],
  ["code that is used everywhere", section("Logging", "The logger is in `src/logging/`.")],
  ["a narrower parent", `## Translations\n\n#${FRONTEND}`],
  ["advice on when to test", section("Test conventions", "Add a test for each fix.")],
  ["advice on when to run tests", section("Test conventions", "Run only the related test file.")],
  ["advice for after a change", section("Test conventions", "Check the snapshots after your changes.")],
  ["a structure of folders", `## Python style\n\n#${section("Structure", "Put helpers in a `util` package.")}`],
  ["an example in another language", api("```python\nfire(kiln)\n```")],
  ["advice on which test to add", `## Test conventions\n\n#${section("When to add which")}`],
  ["a tool's settings", `## Python style\n\n#${section("Ruff config")}`],
  ["a contract", `## Frontend\n\n#${section("Event contract")}`],
  ["a parent that is a map", `## Frontend structure\n\n#${section("Hooks")}`],
  ["a parent that stays", `## Frontend\n\n### State\n\nNever push to main.\n\n##${section("Stores")}`],
  ["a folder that it names only in passing", section("API", "Specs go in `src/api/`.")],
  ["a file name for a heading", section("style.css")],
  ["a subsection on something else", `## Frontend\n\n#${section("Backend calls")}`],
  ["a twin", API + API],
])("a section stays because of %s", async (_, text) => {
  expect(await (await open(claude(text))).items()).toEqual([]);
});

test.each([
  ["generated", { "repo/CLAUDE.md": `<!-- Generated by kiln. Do not edit. -->\n${TITLE}${API}` }],
  ["private", { "repo/CLAUDE.local.md": TITLE + API }],
  ["the user's", { "home/.claude/CLAUDE.md": TITLE + PYTHON }],
  ["also for people", { "repo/CLAUDE.md": "@README.md", "repo/README.md": TITLE + API }],
  ["committed, unlike its rules", { ...claude(API), "repo/.gitignore": ".claude/\n" }],
  ["committed, unlike the new rule", { ...claude(API), "repo/.gitignore": "api.md\n" }],
  ["left empty", { "repo/CLAUDE.md": API }],
])("nothing leaves a file that is %s", async (_, files) => {
  expect(await (await open(files)).items()).toEqual([]);
});

test("the items of one file can be approved in any order and grouping", async () => {
  const { box, memory, items, approve } = await open({
    ...claude(`See @.claude/rules/api.md.\n\n${API}${PYTHON}${FRONTEND}`),
    "repo/.claude/rules/api.md": RULE + ADVICE,
  });
  const [before, all] = [snapshot(box.cwd), await items()];
  expect(all).toHaveLength(4);
  await approve(all);
  const after = snapshot(box.cwd);
  expect(box.read("repo/.claude/rules/api.md")).toBe(RULE + ADVICE);
  await memory.undo();
  const orders = fc.shuffledSubarray(all, { minLength: 4 });
  for (const [[a, b, ...rest]] of fc.sample(fc.tuple(orders), { seed: 1, numRuns: 3 })) {
    for (const group of [[a], [b], rest]) await approve(group);
    expect(snapshot(box.cwd)).toEqual(after);
    for (let n = 0; n < 3; n++) await memory.undo();
    expect(snapshot(box.cwd)).toEqual(before);
  }
});

test("every import of a path rule becomes a link, and code stays as it is", async () => {
  const { box, memory, items, approve } = await open({
    "repo/CLAUDE.md":
      "Type `@ai/api.md` or see @ai/api.md.\r\n\r\n**@./ai/api.md#errors** and [@ai/api.md](ai/api.md)\r\n",
    "repo/.claude/CLAUDE.md": "@../ai/api.md",
    "repo/ai/api.md": RULE + ADVICE,
  });
  box.link("repo/.claude/rules/api.md", "../../ai/api.md");
  await approve(await items());
  expect(box.read("repo/CLAUDE.md")).toBe(
    "Type `@ai/api.md` or see [ai/api.md](ai/api.md).\r\n\r\n**[./ai/api.md#errors](ai/api.md)** and [ai/api.md](ai/api.md)\r\n",
  );
  expect(box.read("repo/.claude/CLAUDE.md")).toBe("[../ai/api.md](../ai/api.md)");
  expect((await memory.context()).waiting).toMatchObject([{ content: ADVICE }]);
});

test("the subsections that can move go into one rule", async () => {
  const [state, forms, stays] = [`#${section("State")}`, `#${section("Forms")}`, "### Checks\n\nRun `npm test`.\n\n"];
  const { box, items, approve } = await open(claude(`## Frontend\n\n${state}${stays}${forms}`));
  await approve(await items());
  expect(box.read("repo/CLAUDE.md")).toBe(`${TITLE}## Frontend\n\n${stays}${END}`);
  expect(box.read("repo/.claude/rules/frontend.md")).toBe(`---\npaths:\n  - "frontend/**/*"\n---\n\n${state}${forms}`);
});

test("a rule that is wholly about some files gets paths where it is", async () => {
  const { memory, items, approve } = await open({ "repo/.claude/rules/py.md": `\uFEFF${PYTHON}` });
  const [tokens, found] = [await tokensAtStart(memory), await items()];
  expect(found).toMatchObject([{ tokensSaved: tokens }]);
  await approve(found);
  expect(await memory.context()).toMatchObject({
    files: [],
    waiting: [{ patterns: ["**/*.py"], content: PYTHON.trim() }],
  });
});

test("an import stays if its rule would never load without it", async () => {
  const files = {
    ...claude("@.claude/rules/old.md\n\n"),
    "repo/.claude/rules/old.md": `---\npaths: old/**\n---\n${ADVICE}`,
  };
  expect(await (await open(files)).items()).toEqual([]);
});

test("text that other agents read is moved only by the item's id", async () => {
  const { box, items } = await open({ "repo/AGENTS.md": TITLE + API + END });
  box.link("repo/CLAUDE.md", "AGENTS.md");
  const [item] = await items();
  expect(item).toMatchObject({ shared: true, reason: expect.stringContaining("through AGENTS.md") });
  expect(box.run(["review", "--approve", "split", "--yes"]).stderr).toContain(`--approve ${item.id}`);
  expect(box.read("repo/AGENTS.md")).toBe(TITLE + API + END);
  expect(box.run(["review", "--approve", item.id, "--dry-run"]).stdout).toContain("- ## API");
  expect(box.run(["review", "--approve", item.id, "--yes"]).stdout).toContain("Other agents");
  expect(box.read("repo/CLAUDE.md")).toBe(TITLE + END);
  expect(fs.lstatSync(box.path("repo/CLAUDE.md")).isSymbolicLink()).toBe(true);
});

test("an AGENTS.md that is a link to CLAUDE.md makes it shared, and a hook does not count the item", async () => {
  const { box, memory, items } = await open(claude(API));
  expect((await items())[0].shared).toBeUndefined();
  box.link("repo/AGENTS.md", "CLAUDE.md");
  expect(await items()).toMatchObject([{ shared: true }]);
  expect(await memory.countWaiting()).toBe(0);
});

test("documents and scripts with `test` in their names add no pattern", async () => {
  const files = { "repo/docs/SMOKE_TEST.md": "x", "repo/tools/run-tests.js": "x", "repo/KilnTests.cs": "x" };
  const { items } = await open({ ...claude(section("Test conventions")), ...files });
  expect(await items()).toMatchObject([{ paths: ["**/*.test.*", "**/*Tests.cs"] }]);
});

test("a subsection on the structure of code does not cut a rule in two", async () => {
  const { items } = await open({ "repo/.claude/rules/py.md": `# Python style\n\n${section("Structure")}` });
  expect(await items()).toMatchObject([{ title: expect.stringContaining("Add `paths`") }]);
});

test.each([
  ["C++ style", { "repo/kiln.cpp": "x" }, /^cpp-style\.md$/],
  ["(`src/api/`)", {}, /^src-api\.md$/],
  ["Aux (`tools/`)", {}, /^note-\w{6}\.md$/],
  ["Frontend", { "repo/.claude/rules/Frontend.md": RULE + ADVICE }, /^frontend-scoped\.md$/],
])("the rule for %s gets a name that any disk allows", async (heading, files, name) => {
  const [{ diff }] = await (await open({ ...claude(section(heading)), ...files })).items();
  expect(path.basename(diff[1].path)).toMatch(name);
});

const LONG = "Prices are whole cents.\n".repeat(100);
test.each([
  ["AGENTS.md", `${LONG}Read CLAUDE.md first.`, true],
  ["GEMINI.md", `@./CLAUDE.md\n${LONG}`, true],
  ["opencode.json", '{ "instructions": ["CLAUDE.md"] }', true],
  [".codex/config.toml", 'project_doc_fallback_filenames = ["CLAUDE.md"]', true],
  ["AGENTS.md", `# CLAUDE.md\n${LONG}`, undefined],
])("whether %s makes CLAUDE.md shared (%#)", async (name, text, shared) => {
  const [item] = await (await open({ ...claude(API), [`repo/${name}`]: text })).items();
  expect(item.shared).toBe(shared);
});

test("other agents lose nothing when a rule only gets paths", async () => {
  const files = { "repo/.claude/rules/py.md": PYTHON, "repo/AGENTS.md": "See .claude/rules/py.md." };
  const [item] = await (await open(files)).items();
  expect(item.shared).toBeUndefined();
});

test("other paths in a decision are refused, and not ignored", async () => {
  const { box, memory, items } = await open(claude(API));
  const [before, [{ id, paths }]] = [snapshot(box.cwd), await items()];
  await expect(memory.decide([{ id, action: "approve", paths: ["src/**"] }])).rejects.toThrow("cannot be changed");
  expect(snapshot(box.cwd)).toEqual(before);
  expect((await memory.decide([{ id, action: "approve", paths }])).files).toHaveLength(2);
});

test("a section of a subfolder's CLAUDE.md still loads in a session at the top", async () => {
  const { box, memory } = await open({ "repo/frontend/CLAUDE.md": TITLE + section("Styling", "Use CSS grid.") + END });
  expect(box.run(["review", "-C", "frontend", "--approve", "split", "--yes"]).stdout).toContain("Approved 1");
  const loaded = async (touch: string) => JSON.stringify((await memory.context({ touch })).files);
  expect(await loaded("frontend/style.css")).toContain("Use CSS grid.");
  expect(await loaded("frontend/package.json")).not.toContain("Use CSS grid.");
});

test("in a terminal, one item is approved and a rejected one does not come back", async () => {
  const { box, items } = await open(claude(API + PYTHON));
  const { output } = await runInTerminal(
    box,
    ["review"],
    [
      ["1/2", "a"],
      ["2/2", "r"],
    ],
  );
  expect(output).toContain("Approved 1 and rejected 1.");
  expect(box.read("repo/CLAUDE.md")).toBe(TITLE + PYTHON + END);
  expect(await items()).toEqual([]);
});

test.each(["UI patterns", "Styling"])("%s is not taken for the web's in a native app", async (heading) => {
  const files = claude(section(heading, "It is like CSS."));
  expect(await (await open(files)).items()).toHaveLength(1);
  expect(await (await open({ ...files, "repo/lib/main.dart": "x" })).items()).toEqual([]);
});

test("a `server` folder is not the backend if another folder has that name", async () => {
  const files = { ...claude(section("Backend")), "repo/apps/web/server/package.json": "{}" };
  expect(await (await open(files)).items()).toMatchObject([{ paths: ["apps/web/server/**/*"] }]);
  expect(await (await open({ ...files, "repo/apps/backend/shop/main.ts": "x" })).items()).toEqual([]);
});
