// A file that is not UTF-8 reaches no model through carryover, and the doctor says why.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { sandbox } from "../support/sandbox.ts";

const TEXT = "---\ndescription: Glaze firing at the café needs zqmark\n---\nGlaze firing at the café needs zqmark\n";
const ENCODINGS = {
  "UTF-16": Buffer.from(`\uFEFF${TEXT}`, "utf16le"),
  "UTF-16 with no byte-order mark": Buffer.from(TEXT.replaceAll("é", "e"), "utf16le").swap16(),
  "Latin-1": Buffer.from(TEXT, "latin1"),
};

function hook(box, event) {
  const input = JSON.stringify({ session_id: "s", cwd: box.cwd, ...event });
  return box.run(["hook", "codex"], { input }).stdout.replaceAll("\\u0000", "");
}
const START = { hook_event_name: "SessionStart" };
const TOUCH = { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "cat src/a.ts" } };

describe.each(Object.keys(ENCODINGS))("%s", (encoding) => {
  test.each(["repo/CLAUDE.md", "repo/more.md", "repo/src/CLAUDE.md", "memory/MEMORY.md", "memory/glaze.md"])(
    "%s",
    async (name) => {
      const box = sandbox({
        "repo/CLAUDE.local.md": "Clean @more.md",
        "repo/src/a.ts": "",
        [name]: ENCODINGS[encoding],
      });
      const handed = hook(box, START) + hook(box, TOUCH);
      expect(handed).toContain("Clean");
      expect(handed).not.toContain("zqmark");
      expect(box.run(["context", "--prompt", "--touch", "src/a.ts"]).stdout.replaceAll("\0", "")).not.toContain(
        "zqmark",
      );

      const memory = await box.open();
      expect(await memory.doctor()).toContainEqual(
        expect.objectContaining({ path: box.path(name), severity: "error", message: expect.stringContaining("UTF-8") }),
      );
      if (name === "memory/glaze.md") return;
      expect(handed).toContain("not being UTF-8");
      expect((await memory.context({ touch: "src/a.ts" })).files).toContainEqual(
        expect.objectContaining({ path: box.path(name), notUtf8: true, content: expect.stringMatching(/z\0?q/) }),
      );
    },
  );

  test("a note is not recalled, found, viewed or served over MCP", async () => {
    const box = sandbox({ "memory/glaze.md": ENCODINGS[encoding], "memory/MEMORY.md": "- [Glaze](glaze.md)\n" });
    const prompt = "What does glaze firing at the café need?";
    const answers = [hook(box, { hook_event_name: "UserPromptSubmit", prompt })];
    await expect((await box.open()).memoryTool({ command: "view", path: "/memories/glaze.md" })).rejects.toThrow(
      "UTF-8",
    );

    const client = new Client({ name: "test", version: "0" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: box.cwd, env: box.env }),
    );
    onTestFinished(() => client.close());
    const read = await client.callTool({ name: "read", arguments: { name: "glaze" } });
    expect(read).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("UTF-8") }] });
    const others = [
      await client.callTool({ name: "search", arguments: { query: "glaze" } }),
      await client.getPrompt({ name: "audit" }),
    ];
    answers.push(JSON.stringify(others).replaceAll("\\u0000", ""));
    expect(answers.join()).not.toMatch(/zqmark|firing/);
  });

  test("a session is given neither the instructions nor the index, and warns of both", async () => {
    const box = sandbox({ "repo/CLAUDE.md": ENCODINGS[encoding], "memory/MEMORY.md": ENCODINGS[encoding] });
    const events = [];
    const session = await (await box.open()).startSession({ onEvent: (event) => events.push(event) });
    expect(session.context().files).toEqual([]);
    expect(JSON.stringify(events)).toMatch(/CLAUDE\.md[^"]*UTF-8.*MEMORY\.md[^"]*UTF-8/);
  });

  test("nothing is written to it, and no note in it is promoted", async () => {
    const box = sandbox({ "repo/CLAUDE.md": ENCODINGS[encoding], "memory/glaze.md": ENCODINGS[encoding] });
    const memory = await box.open();
    await expect(memory.instruct("Use tabs", { to: "project" })).rejects.toThrow("not valid UTF-8");
    await expect(memory.promote("glaze", { to: "user" })).rejects.toThrow("not valid UTF-8");
    expect(box.exists("memory/glaze.md")).toBe(true);
  });
});

test("a UTF-8 file that contains the replacement character is text like any other", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "Never emit \uFFFD in zqmark", "memory/MEMORY.md": "- \uFFFD zqindex" });
  expect(hook(box, START)).toMatch(/zqmark.*zqindex/);
  expect(await (await box.open()).doctor()).toEqual([]);
});
