import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";

test("after each relink, `claude -c` in the new folder continues the old session, with its notes", async () => {
  const box = sandbox();
  box.json(["remember", "The nougat is fired twice"]);
  const first = await runClaudeCode({ cwd: box.cwd, env: box.env, prompt: "order marzipan" });
  const sessionId = first.events[0].session_id;

  for (const [from, to] of [
    ["repo", "oven"],
    ["oven", "forge"],
  ]) {
    fs.renameSync(box.path(from), box.path(to));
    box.json(["relink", `../${from}`, "--yes"], { cwd: to });
    const { events, requests } = await runClaudeCode({ cwd: box.path(to), env: box.env, prompt: to, args: ["-c"] });
    expect(events.at(-1).session_id).toBe(sessionId);
    expect(JSON.stringify(requests.at(-1).messages)).toContain("order marzipan");
    expect(JSON.stringify(requests.at(-1))).toContain("The nougat is fired twice");
    expect(box.json(["search", "marzipan"], { cwd: to })).toMatchObject([{ sessionId }]);
  }
});
