import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { expectAccessible, open, textOf } from "./support.ts";

test("Review shows the first page of a long queue before the rest has been found", async () => {
  const notes = Array.from({ length: 25 }, (_, n) => [`memory/n${n}.md`, `Topic${n}x is calm${n}y.\n`]);
  const box = sandbox({ ...Object.fromEntries(notes), "memory/MEMORY.md": "- [One](n0.md)\n" });
  const { page, link, button, region } = await open(box, "#/history");
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/call*", async (route) => {
    const { method, args } = route.request().postDataJSON();
    if (method === "review" && !args[0].limit) await released;
    await route.continue();
  });
  await link("Review").click();
  await textOf(region("Queue").getByRole("heading", { level: 2 })).toContain("Counting…");
  expect(await button("Approve").count()).toBe(20);
  await expectAccessible(page);
  release();
  await textOf(region("Queue").getByRole("heading", { level: 2 })).toContain("24 items");
  await button("Show more (4 left)").click();
  await textOf(region("Queue")).not.toContain("Show more");
  expect(await button("Approve").count()).toBe(24);
});
