// A file that is not UTF-8 reaches no model through carryover, and the doctor says why.
import { describe, expect, test } from "vitest";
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

  test("nothing is written to it, and no note in it is promoted", async () => {
    const box = sandbox({ "repo/CLAUDE.md": ENCODINGS[encoding], "memory/glaze.md": ENCODINGS[encoding] });
    const memory = await box.open();
    await expect(memory.instruct("Use tabs", { to: "project" })).rejects.toThrow("not valid UTF-8");
    await expect(memory.promote("glaze", { to: "user" })).rejects.toThrow("not valid UTF-8");
    expect(box.exists("memory/glaze.md")).toBe(true);
  });
});

test("a UTF-8 file that holds the replacement character is text like any other", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "Never emit \uFFFD in zqmark", "memory/MEMORY.md": "- \uFFFD zqindex" });
  expect(hook(box, START)).toMatch(/zqmark.*zqindex/);
  expect(await (await box.open()).doctor()).toEqual([]);
});
