import { expect, onTestFinished, test } from "vitest";
import { createMemoryPool } from "../../src/ui/memory-pool.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "./support.ts";

test.each([
  ["projects", [], ["index-sessions"]],
  ["sessions", [], ["index-sessions"]],
  ["search", ["cone"], ["index-notes", "index-sessions"]],
  ["review", [], ["check-notes", "index-sessions"]],
  ["doctor", [], ["check-notes"]],
])("%s reports the progress of each cache that it builds", async (method, args, tasks) => {
  const box = sandbox({ "memory/glaze.md": noteText("Glazes", "Cone six.") });
  addSession(box, ["Which cone for porcelain?", "Ten."]);
  const reports = [];
  const pool = createMemoryPool(box.env, (progress) => reports.push(progress));
  onTestFinished(pool.close);
  await (await pool.at(box.cwd))[method](...args);
  expect([...new Set(reports.map(({ task }) => task))].sort()).toEqual(tasks);
  for (const { done, total } of reports) expect(done).toSatisfy(() => done >= 0 && done <= total && total > 0);
});
