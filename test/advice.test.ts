// What the command line says when a user has taken a wrong turn.
import { expect, test } from "vitest";
import { unknownCommandError } from "../src/cli/unknown-command.ts";
import { summariseFiles } from "../src/transcripts/work-log/wording.ts";
import { sandbox } from "./support/sandbox.ts";

test.each([
  ["serach", "carryover search"],
  ["note", "carryover notes"],
  ["Instal", "carryover install"],
  ["status", "--help --all"],
  ["", "--help --all"],
])("the command %j is answered with %s", (typed, hint) => {
  expect(unknownCommandError(typed)).toMatchObject({ hint: expect.stringContaining(hint) });
});

test("a project without notes points to the global ones, and one without instructions to init", () => {
  const box = sandbox();
  expect(box.run(["notes"]).stdout).toContain("add --global");
  expect(box.run(["context"]).stdout).toContain("`carryover init`");
});

test("the work log names a session's files in the project before those outside it", () => {
  const files = ["~/.claude/plans/a.md", "/tmp/b", "C:\\c", "src/kiln.ts", "glaze.ts"];
  expect(summariseFiles(files, (file) => file)).toBe("src/kiln.ts, glaze.ts, ~/.claude/plans/a.md, /tmp/b and 1 more");
});
