import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";

const FILLER = "- Keep functions short, and name each one for what it returns to its caller.\n".repeat(3);

test("after a split, Claude Code gets the text only once it reads a matching file", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": `# Kiln\n\nSell pots. See @.claude/rules/python.md\n\n## API (\`src/api/\`)\n\n- Use celadon.\n${FILLER}`,
    "repo/.claude/rules/python.md": `---\npaths: ["**/*.py"]\n---\n- Use tenmoku.\n${FILLER}`,
    "repo/src/api/orders.ts": "x",
    "repo/src/main.ts": "x",
    "repo/fire.py": "x",
  });
  /** Lists the marker words in each request of a session that reads these files in turn. */
  async function wordsSent(...names: string[]) {
    const replies = names.map((name) => ({ tool: "Read", input: { file_path: box.path(`repo/${name}`) } }));
    const { requests } = await runClaudeCode({ cwd: box.cwd, env: box.env, replies });
    const texts = requests.map((request) => JSON.stringify(request)).filter((text) => text.includes("Sell pots."));
    return texts.map((text) => text.match(/celadon|tenmoku/g)?.sort() ?? []);
  }

  expect(await wordsSent()).toEqual([["celadon", "tenmoku"]]);
  expect(box.run(["review", "--approve", "split", "--yes"]).stdout).toContain("Approved 2");
  const sent = await wordsSent("src/main.ts", "src/api/orders.ts", "fire.py");
  expect(sent).toEqual([[], [], ["celadon"], ["celadon", "tenmoku"]]);
});
