import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { codesIn, findingsIn, PROJECT } from "./support.ts";

const cursor = (name, head, text) => ({ [`repo/.cursor/rules/${name}.mdc`]: `---\n${head}\n---\n${text}\n` });
const copilot = (name, applyTo, text) => ({
  [`repo/.github/instructions/${name}.instructions.md`]: `---\napplyTo: "${applyTo}"\n---\n${text}\n`,
});
const ALWAYS = "description:\nglobs:\nalwaysApply: true";
const [TABS, SPACES] = ["Use tabs for indentation.", "Indent with 2 spaces."];

test.each([
  ".cursorrules",
  ".cursor/rules/api/orders.mdc",
  "src/.cursor/rules/orders.mdc",
  ".github/copilot-instructions.md",
  ".github/instructions/api/orders.instructions.md",
])("dead paths and commands in %s are reported at their lines", async (name) => {
  const text =
    "\uFEFF---\r\nglobs: *.ts,*.tsx\r\n---\r\nSee `src/gone.ts`.\r\nRun `npm run gone`, then `npm test`.\r\n";
  expect(await findingsIn({ [`repo/${name}`]: text })).toMatchObject([
    { code: "stale-path", line: 4, target: "src/gone.ts", path: expect.stringContaining(path.normalize(name)) },
    { code: "stale-command", line: 5, target: "npm run gone" },
  ]);
});

test("Cursor's links and file references, and Copilot's relative links, are followed", async () => {
  const findings = await findingsIn({
    ...cursor(
      "a",
      ALWAYS,
      "[a](mdc:src/api/orders.ts) [b](mdc:src/beta.ts)\n@src/api/orders.ts @src/delta.ts @acme/chart.js",
    ),
    ...copilot("a", "**", "[a](../../docs/style.md) [c](../../docs/gamma.md)"),
  });
  expect(findings.map(({ target }) => target)).toEqual(["src/beta.ts", "src/delta.ts", "../../docs/gamma.md"]);
});

test.each([
  { ...cursor("a", ALWAYS, TABS), "repo/CLAUDE.md": SPACES },
  { "repo/.cursorrules": TABS, "repo/.github/copilot-instructions.md": SPACES },
  { ...copilot("a", "**", TABS), ...cursor("a", "globs: **/*", SPACES) },
  { ...copilot("a", "**/*.ts,**/*.js", TABS), ...cursor("a", "globs: *.js, *.ts\nalwaysApply: false", SPACES) },
  { ...copilot("a", "src/**/*", TABS), "repo/.claude/rules/a.md": `---\npaths: ["src/**"]\n---\n${SPACES}` },
  { ...cursor("a", "globs: *.go\nalwaysApply: true", TABS), "repo/CLAUDE.md": SPACES },
  cursor("a", "description: For releases", `${TABS}\n\n${SPACES}`),
])("rules for the same files contradict each other, case %#", async (files) => {
  expect(await codesIn(files)).toEqual(["contradiction"]);
});

test.each(["\r\n", "\r"])("a rule whose lines end in %j keeps its scope and its line numbers", async (lineEnd) => {
  const findingsFor = (head) =>
    findingsIn({
      "repo/CLAUDE.md": SPACES,
      "repo/.cursor/rules/a.mdc": `---\n${head}\n---\n${TABS}\n`.replaceAll("\n", lineEnd),
    });
  expect(await findingsFor(ALWAYS)).toMatchObject([{ code: "contradiction", line: 6 }]);
  expect(await findingsFor("globs: *.go")).toEqual([]);
});

const LINE = "- Never store prices as floating point numbers.";
test.each([
  { ...cursor("a", "globs: *.go", TABS), ...cursor("b", "globs: *.ts", SPACES) },
  { ...copilot("a", "**/*.go", TABS), "repo/CLAUDE.md": SPACES },
  { ...cursor("a", "description: For releases", TABS), ...cursor("b", "description: For docs", SPACES) },
  { "repo/src/.cursor/rules/a.mdc": `---\n${ALWAYS}\n---\n${TABS}`, "repo/.cursorrules": SPACES },
  { "repo/CLAUDE.md": LINE, "repo/.cursorrules": LINE, ...copilot("a", "**", LINE) },
  { "repo/.cursorrules": "<!-- carryover-ignore stale-path -->\nSee `src/gone.ts`." },
  { "repo/.cursorrules": "Orders.\r\r<!-- carryover-ignore stale-path -->\rSee `src/gone.ts`." },
  { "repo/templates/shop/.cursorrules": "See `src/gone.ts`.", "repo/.cursor/rules/a.md": "See `src/gone.ts`." },
])("rules for other files, copies and samples are not reported, case %#", async (files) => {
  expect(await findingsIn(files)).toEqual([]);
});

test("a linked rule is checked once, and not at all if the link leaves the project", async () => {
  const box = sandbox({ ...PROJECT, "repo/CLAUDE.md": "See `src/alpha.ts`.", "outside.md": "See `src/beta.ts`." });
  box.link("repo/.github/copilot-instructions.md", "../CLAUDE.md");
  box.link("repo/.cursorrules", "../outside.md");
  expect(await (await box.open()).doctor()).toMatchObject([{ target: "src/alpha.ts" }]);
});

test("the documented CI job fails on a dead path, in an empty home, and passes once it is corrected", () => {
  const docs = fs.readFileSync(new URL("../../docs/doctor.md", import.meta.url), "utf8");
  const args = /- run: npx --no -- carryover (.*)/.exec(docs)[1].split(" ");
  const box = sandbox({ ...PROJECT, "repo/.cursorrules": "See `src/api/order.ts`." });
  fs.rmSync(box.home, { recursive: true });
  fs.mkdirSync(box.home);
  const annotation = expect.stringMatching(/^::warning file=\.cursorrules,line=1,title=stale-path::/);
  expect(box.run(args)).toMatchObject({ status: 1, stdout: annotation });
  fs.writeFileSync(path.join(box.cwd, ".cursorrules"), "See `src/api/orders.ts`.");
  expect(box.run(args).status).toBe(0);
});

test("a Markdown sample with code blocks of its own is skipped up to its real end", async () => {
  const sample = "```markdown\n```json\n{}\n```\n[Next](./next.md)\n```sh\nnpm run sample\n```\n```";
  const findings = await findingsIn(copilot("a", "**", `${sample}\n\nRun \`npm run gone\`.`));
  expect(findings).toMatchObject([{ code: "stale-command", target: "npm run gone", line: 14 }]);
});

test("a command that was pasted with no-break spaces is checked", async () => {
  expect(await codesIn({ "repo/.cursorrules": "Run `npm\u00a0run\u00a0gone`." })).toEqual(["stale-command"]);
});
