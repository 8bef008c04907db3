import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, holdAnswers, open, refocus, soon, textOf } from "./support.ts";

/** The queue has one lesson, which is being edited. */
async function editLesson() {
  const box = sandbox();
  for (const task of ["Add a parser.", "Add a logger."]) {
    addSession(box, [task, "Done, with npm.", "No, never use npm here. Always use pnpm.", "Understood."]);
  }
  const opened = await open(box, "#/review");
  await opened.button("Edit").click();
  const editor = opened.page.getByLabel("Text to write");
  await editor.fill("Install with pnpm only.");
  return { ...opened, box, editor };
}

test("an edit in Review survives another view, a reload and a stopped server", async () => {
  const { ui, page, link, editor } = await editLesson();
  await link("Notes").click();
  await link("Review").click();
  await page.reload();
  await textOf(page.getByLabel("Health")).toContain("No problems");
  await ui.stop();
  await refocus(page);
  await textOf(page.getByRole("alert")).toContain("no longer serving this page");
  expect(await editor.inputValue()).toBe("Install with pnpm only.");
});

test("an edit stays visible when its item leaves the queue", async () => {
  const { box, page, button, region, editor } = await editLesson();
  box.write({ "repo/CLAUDE.md": "- Never use npm here. Always use pnpm.\n" });
  await refocus(page);
  await textOf(page.getByRole("alert")).toContain("left the queue");
  expect(await editor.inputValue()).toBe("Install with pnpm only.");
  await expectAccessible(page);
  await button("Discard my changes").click();
  await button("Discard").click();
  await textOf(region("Queue")).toContain("Nothing to review");
});

test("an item whose text was emptied can be rejected", async () => {
  const { box, button, region, editor } = await editLesson();
  await editor.fill("");
  await button("Reject").click();
  await textOf(region("Queue")).toContain("Nothing to review");
  expect(box.json(["review"])).toEqual([]);
});

test("a slow queue from before a decision does not bring the item back, and an undo does", async () => {
  const box = sandbox({ "memory/MEMORY.md": "# Index\n", "memory/glaze.md": noteText("Glazes", "Cone six.") });
  const { page, button, region } = await open(box, "#/review");
  await textOf(region("Queue")).toContain("glaze.md");
  const queues = await holdAnswers(page, "review");
  await refocus(page);
  await soon(() => queues.length).toBe(1);
  await button("Approve").click();
  await textOf(region("Queue")).toContain("Nothing to review");
  await queues[0]();
  await soon(() => queues.length).toBe(2);
  expect(await region("Queue").innerText()).toContain("Nothing to review");

  await button("Undo").click();
  await textOf(page.getByLabel("Last action")).toContain("Undid");
  await queues[1]();
  await soon(() => queues.length).toBe(3);
  await queues[2]();
  await textOf(region("Queue")).toContain("glaze.md");
});

test("the queue does not wait for the doctor", async () => {
  const { page, link, region } = await open(sandbox(), "#/history");
  const [queues, checks] = [await holdAnswers(page, "review"), await holdAnswers(page, "doctor")];
  await link("Review").click();
  await soon(() => queues.length).toBe(1);
  expect(await page.evaluate(() => window.heldCalls)).toEqual(["review"]);
  await queues[0]();
  await textOf(region("Queue")).toContain("Nothing to review");
  await soon(() => checks.length).toBe(1);
});

test("erasing a session asks first", async () => {
  const box = sandbox();
  const session = addSession(box, ["Which cone for porcelain?", "Ten."]);
  box.json(["archive", "on"]);
  fs.rmSync(session.path);
  const { button, region } = await open(box, "#/review");
  await button("Approve").click();
  await button("Cancel").click();
  expect(box.json(["archive"]).sessions).toBe(1);
  await button("Approve").click();
  await button("Erase").click();
  await textOf(region("Queue")).toContain("Nothing to review");
  expect(box.json(["archive"]).sessions).toBe(0);
});
