import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

test("--session shows what the latest Claude Code session, or a named one, loaded and was given", () => {
  const box = sandbox({ "repo/CLAUDE.md": "As it is now" });
  expect(box.run(["context", "--session"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no Claude Code session"),
  });
  addSession(box, ["Earlier", "Yes"], { id: "earlier", at: Date.now() - 86_400_000 });
  addSession(box, ["Elsewhere", "Yes"], { id: "elsewhere", host: "codex" });
  const { path } = addSession(box, ["Which port?", { injected: "A recalled note" }, "8080."], {
    id: "latest",
    at: Date.now() - 60_000,
  });
  const attachment = {
    type: "instructions",
    files: [{ path: box.path("repo/CLAUDE.md"), type: "Project", content: "As it was" }],
  };
  fs.appendFileSync(path, `${JSON.stringify({ type: "attachment", attachment })}\n`);

  expect(box.json(["context", "--session"])).toMatchObject({
    sessionId: "latest",
    files: [{ content: "As it was", scope: "project" }],
  });
  expect(box.run(["context", "--session", "latest"]).stdout).toMatch(/CLAUDE\.md +project.*hooks.*A recalled note/s);
  expect(box.run(["context", "--session", "earlier"]).stdout).toContain("lists no files at the start");
  expect(box.run(["context", "--session", "elsewhere"]).status).toBe(2);
});
