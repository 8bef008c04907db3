import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const TEXT =
  "---\nname: kiln\n---\nHello.\n\n# Kiln\n<!--\n# Hidden\n-->\n\nGlaze\n---\n```\n# code\n```\n### Été\nDip twice.\n## Git\nSign.\n";

test.each([TEXT, `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`])("the sections add up to the file (%#)", async (text) => {
  const memory = await sandbox({ "repo/CLAUDE.md": text, "repo/src/CLAUDE.md": "# Later" }).open();
  const { files, sections } = await memory.context({ sections: true, touch: "src/a.ts" });
  expect(sections.map(({ heading, level, line }) => [heading, level, line])).toEqual([
    ["", 0, 4],
    ["Kiln", 1, 6],
    ["Glaze", 2, 11],
    ["Été", 3, 16],
    ["Git", 2, 18],
  ]);
  expect(sections.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(files[0].tokens);
  expect(sections[2].totalTokens).toBe(sections[2].tokens + sections[3].tokens);
  expect((await memory.context()).sections).toBeUndefined();
});

test("the command shows another host's sections", () => {
  const box = sandbox({ "repo/CLAUDE.md": "# Claude", "repo/AGENTS.md": "# Agents\nPrices are cents." });
  const { stdout } = box.run(["context", "--sections", "--host", "codex"]);
  expect(stdout).toMatch(/7 +100% +1 +Agents/);
  expect(stdout).not.toContain("Claude");
});
