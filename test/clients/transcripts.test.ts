import { expect, test } from "vitest";
import { readSessionContext } from "../../src/hosts/claude-code/session-context.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { readAll, told } from "../hosts/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";

test("a real Claude Code transcript gives its turns and what it loaded", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": "root rule",
    "repo/sub/CLAUDE.md": "sub rule",
    "repo/sub/a.txt": "contents",
    "home/.claude/settings.json": {
      hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: "echo handed" }] }] },
    },
  });
  const replies = [
    { tool: "Read", input: { file_path: box.path("repo/sub/a.txt") } },
    { tool: "Bash", input: { command: "echo broke; exit 3" } },
    { text: "done" },
  ];
  await runClaudeCode({ cwd: box.cwd, env: box.env, prompt: "first", args: ["--allowedTools", "Read,Bash"], replies });
  const [transcript] = HOSTS["claude-code"].list(box.workspace());
  expect(told(await readAll(transcript))).toEqual([
    "user: first",
    "$ echo broke; exit 3",
    "failed: broke",
    "assistant: done",
  ]);
  expect(await readSessionContext(transcript.path)).toMatchObject({
    files: [
      { path: box.path("repo/CLAUDE.md"), scope: "project", when: "start", content: "root rule" },
      { path: box.path("repo/sub/CLAUDE.md"), when: "touch", content: "sub rule" },
    ],
    hooks: [{ event: "UserPromptSubmit", text: "handed" }],
  });
});
