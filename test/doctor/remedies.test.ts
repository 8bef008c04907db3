import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const RULE = "Prices are cents.";
const MODE = { "cc-plugin-agents-md@builtin": { options: { instructionFiles: "claude-md-or-agents-md" } } };

/** Each does what the printed text says, and no more. */
const REMEDIES = {
  import(fix) {
    const [, line, file] = /^Add the line `(.+?)` to (.+?\.md)/.exec(fix);
    fs.appendFileSync(file, `\n${line}\n`);
  },
  setting(fix, box) {
    const [, entry, file] = /add (".+}) to (.+)\.$/.exec(fix) ?? [];
    if (file) return box.write({ [file]: `{${entry}}` });
    const [, value, existing] = /change instructionFiles to (\S+) in (.+)\.$/.exec(fix);
    box.write({ [existing]: box.read(existing).replace(/(?<="instructionFiles":")[^"]+/, value) });
  },
};

async function followRemedy(box, remedy, agentsFile, options = {}) {
  const memory = await box.open(options);
  const [finding] = await memory.doctor();
  expect(finding).toMatchObject({ code: "shadowed-agents-file", path: box.path(agentsFile) });
  expect(await memory.why(finding.path)).toMatchObject([{ fix: finding.fix }]);
  remedy(finding.fix, box);
  const after = await box.open(options);
  expect(await after.doctor()).toEqual([]);
  return (await after.why(RULE)).map(({ reaches }) => reaches);
}

describe.each(Object.entries(REMEDIES))("the %s that is advised for a skipped AGENTS.md", (_, remedy) => {
  test.each([
    ["repo/AGENTS.md", "start", { "repo/CLAUDE.md": "Ours" }],
    ["repo/AGENTS.md", "start", { "repo/.claude/CLAUDE.md": "Ours" }],
    ["repo/AGENTS.md", "start", { "CLAUDE.md": "Above the project" }],
    ["repo/.claude/AGENTS.md", "start", { "repo/CLAUDE.md": "Ours" }],
    ["repo/AGENTS.md", "start", { "repo/CLAUDE.md": "Ours", "home/.claude/settings.json": { pluginConfigs: MODE } }],
    ["repo/a b/c/AGENTS.md", "touch", { "repo/CLAUDE.md": "Ours" }],
    ["repo/lib/AGENTS.md", "touch", { "repo/CLAUDE.md": "Ours", "repo/lib/CLAUDE.md": "Nested" }],
    ["repo/lib/AGENTS.md", "touch", { "repo/lib/.claude/CLAUDE.md": "Nested" }],
  ])("loads %s, case %#", async (file, when, files) => {
    expect(await followRemedy(sandbox({ ...files, [file]: RULE }), remedy, file)).toEqual([when]);
  });

  test("works if CLAUDE.md is a symlink", async () => {
    const box = sandbox({ "repo/docs/ai/main.md": "Ours", "repo/AGENTS.md": RULE });
    box.link("repo/CLAUDE.md", "docs/ai/main.md");
    expect(await followRemedy(box, remedy, "repo/AGENTS.md")).toEqual(["start"]);
  });
});

test("above the working folder, where an import would be blocked, only the setting is advised", async () => {
  const box = sandbox({ "repo/lib/CLAUDE.md": "Ours", "repo/AGENTS.md": RULE });
  const remedy = (fix) => {
    expect(fix).not.toContain("Add the line");
    REMEDIES.setting(fix, box);
  };
  expect(await followRemedy(box, remedy, "repo/AGENTS.md", { cwd: "repo/lib" })).toEqual(["start"]);
});

test("nested AGENTS.md files are one finding, which names those that are not silenced", async () => {
  const nested = Object.fromEntries([..."bcdefgh"].map((dir) => [`repo/${dir}/AGENTS.md`, RULE]));
  const silenced = { "repo/a/AGENTS.md": `<!-- carryover-ignore-file -->\n${RULE}` };
  const box = sandbox({ "repo/CLAUDE.md": "Ours", "repo/AGENTS.md": "Round half up.", ...silenced, ...nested });
  const findings = await (await box.open()).doctor();
  expect(findings.map(({ path }) => path)).toEqual([box.path("repo/AGENTS.md"), box.path("repo/b/AGENTS.md")]);
  expect(findings[1].message).toMatch(/The same goes for c\/AGENTS\.md, .*g\/AGENTS\.md and 1 more\.$/);
  REMEDIES.setting(findings[1].fix, box);
  expect((await (await box.open()).doctor()).filter(({ code }) => code !== "duplicate")).toEqual([]);
});
