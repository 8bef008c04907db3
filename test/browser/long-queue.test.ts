import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { expectAccessible, holdAnswers, open, soon, textOf } from "./support.ts";

test("Review shows the first page of a long queue before the rest has been found", async () => {
  const notes = Array.from({ length: 25 }, (_, n) => [`memory/n${n}.md`, `Topic${n}x is calm${n}y.\n`]);
  const box = sandbox({ ...Object.fromEntries(notes), "memory/MEMORY.md": "- [One](n0.md)\n" });
  const { page, link, button, region } = await open(box, "#/history");
  const queues = await holdAnswers(page, "review");
  await link("Review").click();
  await soon(() => queues.length).toBe(1);
  queues[0]();
  await textOf(region("Queue").getByRole("heading", { level: 2 })).toContain("Counting…");
  expect(await button("Approve").count()).toBe(20);
  await expectAccessible(page);
  await soon(() => queues.length).toBe(2);
  queues[1]();
  await textOf(region("Queue").getByRole("heading", { level: 2 })).toContain("24 items");
  await button("Show more (4 left)").click();
  await textOf(region("Queue")).not.toContain("Show more");
  expect(await button("Approve").count()).toBe(24);
});
