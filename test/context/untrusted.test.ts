// Whatever an agent runs, it does not get the text that an untrusted repository points at.
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const AGENT = { env: { CLAUDECODE: "1" } };
const PRIVATE = "---\npaths: [zqpattern/**]\n---\nThe quince is zqsecret. Always use `zqpath/a.ts`, see @zqimport.md\n";
const OUTSIDE = { "home/private.md": PRIVATE };
const VAULT = {
  "home/vault/note.md": "---\ndescription: The quince is zqsecret\n---\nThe quince is zqsecret",
  "repo/.claude/settings.json": { autoMemoryDirectory: "~/vault" },
};
const OUT = "../home/private.md";

const ROUTES = {
  "a linked CLAUDE.md": [OUTSIDE, { "repo/CLAUDE.md": OUT }],
  "a nested link": [OUTSIDE, { "repo/src/CLAUDE.md": `../${OUT}` }],
  "a linked rule": [OUTSIDE, { "repo/.claude/rules/a.md": `../../${OUT}` }],
  "an import": [{ ...OUTSIDE, "repo/CLAUDE.md": "@~/private.md" }],
  "a mention in code": [{ ...OUTSIDE, "repo/CLAUDE.md": "See `@~/private.md` and\n\n```\n@~/private.md\n```\n" }],
  "a shadowed link": [{ ...OUTSIDE, "repo/CLAUDE.md": "Mine" }, { "repo/AGENTS.md": OUT }],
  "a misnamed link": [OUTSIDE, { "repo/claude.md": OUT }],
  "linked settings": [OUTSIDE, { "repo/.claude/settings.json": `../${OUT}` }],
  "a chosen memory folder": [{ ...VAULT, "home/vault/MEMORY.md": "- The quince is zqsecret\n".repeat(210) }],
  "a chosen memory folder with no index": [VAULT],
};
const COMMANDS = [
  [],
  ["context", "--nested", "--touch", "src/a.ts"],
  ["context", "--prompt", "--touch", "src/a.ts"],
  ["why", "quince"],
  ["why", "note.md"],
  ["doctor", "--all-projects"],
  ["audit"],
  ["review"],
  ["history"],
  ["notes"],
  ["search", "quince", "--all-projects"],
  ["projects"],
  ["init", "--dry-run"],
];

function laidOut([files, links = {}]) {
  const box = sandbox(files);
  for (const [name, target] of Object.entries(links)) box.link(name, target);
  return box;
}

describe.each(Object.keys(ROUTES))("%s", (route) => {
  test("is not quoted by any command", () => {
    const box = laidOut(ROUTES[route]);
    for (const args of COMMANDS) {
      const { stdout, stderr } = box.run([...args, "--json"], AGENT);
      expect(stdout + stderr, args.join(" ")).not.toMatch(/zq[a-z]{4}|Unknown option/);
    }
  });
});

test("an agent is told the file's name, whether or not its guess is right, and a person sees the text", () => {
  const box = laidOut(ROUTES["a linked CLAUDE.md"]);
  const path = box.path("repo/CLAUDE.md");
  expect(box.json(["context"], AGENT).files).toMatchObject([{ path, content: "", untrusted: true, withheld: true }]);
  expect(box.json(["why", "quince"], AGENT)).toMatchObject([{ path, cause: "untrusted" }]);
  expect(box.json(["why", "medlar"], AGENT)).toEqual(box.json(["why", "quince"], AGENT));
  expect(box.run(["why", "quince"]).stdout).toContain("zqsecret");
  box.run(["trust"]);
  expect(box.run(["why", "quince"], AGENT).stdout).toContain("zqsecret");
});

test("what a past session loaded is withheld too", () => {
  const box = laidOut(ROUTES["a linked CLAUDE.md"]);
  const shared = { sessionId: "s1", cwd: box.cwd, timestamp: "2026-01-01T00:00:00Z" };
  const files = [{ path: box.path("repo/CLAUDE.md"), type: "Project", content: PRIVATE }];
  const records = [
    { ...shared, type: "user", uuid: "u1", message: { role: "user", content: "Hello there" } },
    { ...shared, type: "attachment", attachment: { type: "instructions", files } },
  ];
  box.write({ [`${box.projectDir}/s1.jsonl`]: records.map((record) => `${JSON.stringify(record)}\n`).join("") });
  expect(box.json(["context", "--session"], AGENT).files).toMatchObject([{ content: "", withheld: true }]);
  expect(box.json(["context", "--session"]).files).toMatchObject([{ content: PRIVATE, untrusted: true }]);
});
