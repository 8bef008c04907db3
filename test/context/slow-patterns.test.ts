import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const LONG = "a".repeat(200);
const rule = (paths: string): string => `---\npaths: "${paths}"\n---\nA`;
const excluding = (...claudeMdExcludes: string[]) => ({
  "repo/.claude/settings.json": { claudeMdExcludes },
  [`repo/${LONG}/CLAUDE.md`]: "A",
});
const manyRules = Object.fromEntries(
  Array.from({ length: 400 }, (_, n) => [`repo/.claude/rules/${n}.md`, rule(`*a*a*a*a?${n}`)]),
);

test.each([
  ["alternatives", excluding(`**/${"{?,?,?}".repeat(24)}#`)],
  ["alternatives in parentheses", excluding(`**/${"(a|a|a)".repeat(24)}#`)],
  ["a repeated group", excluding("**/{a,aa}+#")],
  ["many globs that are each a little slow", excluding(...Array.from({ length: 2000 }, (_, n) => `**/*a*a*a?${n}`))],
  ["many rules that are each a little slow", manyRules],
  ["many expansions", { "repo/.claude/rules/a.md": rule(Array(3000).fill("{a,b}".repeat(9)).join(",")) }],
])("context ends in seconds with %s", (_, files) => {
  const start = performance.now();
  const run = sandbox(files).run(["context", "--touch", `${LONG}/b`]);
  expect(performance.now() - start).toBeLessThan(20_000);
  if (run.status !== 0) expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("takes too long") });
});

test("the refusal names the settings file", () => {
  const run = sandbox(excluding(`**/${"{?,?,?}".repeat(24)}#`)).run(["context", "--touch", `${LONG}/b`]);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/settings\.json takes too long/) });
});

test.each([["doctor"], ["init", "--dry-run"]])("%s ends in seconds with a slow ignore file", (...command) => {
  const box = sandbox({
    "repo/.gitignore": `${"*[a]".repeat(24)}b\n${"**/?/".repeat(24)}b\n`,
    "repo/.claude/rules/a.md": rule("src/*.ts"),
    [`repo/${LONG}/${"a/".repeat(60)}b.ts`]: "",
  });
  const start = performance.now();
  const run = box.run(command);
  expect(performance.now() - start).toBeLessThan(20_000);
  if (run.status !== 0) expect(run.stderr + run.stdout).toContain("takes too long");
});
