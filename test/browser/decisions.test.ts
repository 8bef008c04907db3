import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, holdAnswers, open, refocus, soon, textOf } from "./support.ts";

const NAMES = ["glaze", "kiln", "wheel"];

/** Each note is missing from the index, so the queue has a repair for each. */
const withRepairs = () =>
  sandbox({
    "memory/MEMORY.md": "# Index\n",
    "memory/glaze.md": noteText("Glazes", "Cone six."),
    "memory/kiln.md": noteText("Kilns", "Vent overnight."),
    "memory/wheel.md": noteText("Wheels", "Centre first."),
  });

function withLesson() {
  const box = sandbox();
  for (const task of ["Add a parser.", "Add a logger."]) {
    addSession(box, [task, "Done, with npm.", "No, never use npm here. Always use pnpm.", "Understood."]);
  }
  return box;
}

async function openPage(box, hash = "#/review") {
  const opened = await open(box, hash);
  const { page } = opened;
  const [cards, toast, files] = [".card", ".toast", ".changed-file"].map((one) => page.locator(one));
  return { ...opened, cards, toast, files, alert: page.getByRole("alert"), editor: page.getByLabel("Text to write") };
}

/** Clicks a button, and clicks the same place again as soon as `hasMoved` says that the page has changed. */
async function doubleClick(page, button, hasMoved) {
  await soon(() => button.isEnabled()).toBe(true);
  const { x, y, width, height } = await button.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await soon(hasMoved).toBe(true);
  }
  // A second action would have marked its card as busy, or be done by the time that this call is answered.
  expect(await page.locator(".card[aria-busy=true]").count()).toBe(0);
  await page.reload();
}

test.each(["Approve", "Reject"])("a double click on %s decides one item", async (name) => {
  const box = withRepairs();
  const { page, button, cards } = await openPage(box);
  await doubleClick(page, button(name).first(), async () => (await cards.count()) === 2);
  expect(box.json(["review"])).toHaveLength(2);
});

test("a double click on Undo in History undoes once, and the toast names the files", async () => {
  const box = withRepairs();
  box.json(["forget", "glaze"]);
  const { page, button, cards, toast } = await openPage(box, "#/history");
  await doubleClick(page, button("Undo").first(), async () => (await cards.count()) === 2);
  expect(box.json(["history"]).map(({ action }) => action)).toEqual(["undo", "forget"]);
  await button("Undo").press("Enter");
  await textOf(toast).toContain("Undid the undo. Removed glaze.md.");
  await soon(() => page.locator(".card:focus").count()).toBe(1);
});

test("the keyboard goes from one item to the next, and takes a rejection or an approval back", async () => {
  const box = withRepairs();
  const { page, button, cards, toast, files } = await openPage(box);
  await soon(() => files.count()).toBe(NAMES.length);
  await button("Reject").first().press("Enter");
  await textOf(toast).toMatch(/^Rejected: .*glaze\.md/);
  await textOf(page.locator(".card:focus")).toContain("kiln.md");
  await page.keyboard.press("Control+z");
  await textOf(toast).toMatch(/^Undid the rejection: .*glaze\.md/);
  await soon(() => cards.count()).toBe(3);

  await page.keyboard.press("Control+Enter");
  await textOf(page.locator(".card:focus")).toContain("wheel.md");
  expect(box.read("memory/MEMORY.md")).toContain("kiln.md");
  await expectAccessible(page);
  await button("Undo").press("Enter");
  await textOf(toast).toMatch(/^Undid the approval: .*kiln\.md.* Changed MEMORY\.md/);
  await textOf(page.locator(".card:focus")).toContain("wheel.md");
  expect(box.read("memory/MEMORY.md")).toBe("# Index\n");
});

test("an item that was rejected earlier can return to the queue", async () => {
  const box = withLesson();
  box.json(["review", "--reject", "learn", "--yes"]);
  const { button } = await openPage(box, "#/review?all=1");
  await button("Return to the queue").click();
  await button("Reject").waitFor();
  expect(box.json(["review"])).toHaveLength(1);
});

test("in a narrow window, the toast does not cover the focused control", async () => {
  const { page, button, toast, files } = await openPage(withRepairs());
  await page.setViewportSize({ width: 380, height: 600 });
  await soon(() => files.count()).toBe(NAMES.length);
  await button("Approve").first().press("Enter");
  await textOf(page.locator(".card:focus")).toContain("kiln.md");
  // The browser does not scroll to a control that is inside the window, even if something covers it.
  await button("Approve")
    .last()
    .evaluate((one) => one.scrollIntoView({ block: "end" }));
  await button("Approve").last().press("Tab");
  const [focused, notice] = [await page.locator("button:focus").boundingBox(), await toast.boundingBox()];
  expect(focused.y + focused.height).toBeLessThanOrEqual(notice.y + 1);
});

test("an edited item shows its new diff, keeps every field across a reload, and returns after Undo", async () => {
  const box = withLesson();
  const { page, button, cards, toast, files, editor, alert } = await openPage(box);
  await textOf(files).toBe("CLAUDE.md created");
  await page.getByLabel("Scope").selectOption("rule");
  await textOf(alert).toBe('A rule needs the paths that it is about. Type a pattern, such as "src/api/**".');
  await page.getByLabel("Paths").fill("src/**, lib/**");
  await page.reload();
  expect(await page.getByLabel("Paths").inputValue()).toBe("src/**, lib/**");
  await textOf(files).toMatch(/^\.claude\/rules\/.*\.md created$/);

  await button("Edit").click();
  await editor.fill("Install with pnpm only.");
  await page.getByLabel("Scope").selectOption("local");
  await page.reload();
  await textOf(files).toContain("CLAUDE.local.md created");
  await editor.fill("Install with corepack.");
  await textOf(page.locator("ins")).toContain("- Install with corepack.");
  await expectAccessible(page);
  await editor.press("Control+Enter");
  await textOf(toast).toMatch(/^Approved: Add "Install with corepack\.".*CLAUDE\.local\.md/);
  expect([box.read("repo/CLAUDE.local.md"), box.exists("repo/CLAUDE.md")]).toEqual([
    "- Install with corepack.\n",
    false,
  ]);
  await textOf(page.locator("h2:focus")).toContain("0 items");
  await button("Undo").click();
  await textOf(cards).toContain("never use npm");
});

test.each(["Approve", "Reject"])("Undo after %s brings back the edited text and scope", async (name) => {
  const { page, button, editor, files } = await openPage(withLesson());
  await button("Edit").click();
  await editor.fill("Install with pnpm only.");
  await page.getByLabel("Scope").selectOption("local");
  await button(name).click();
  await button("Undo").click();
  await textOf(files).toContain("CLAUDE.local.md created");
  expect(await editor.inputValue()).toBe("Install with pnpm only.");
});

test("a rule's paths come back after another scope was tried", async () => {
  const { page } = await openPage(withLesson());
  await page.getByLabel("Scope").selectOption("rule");
  await page.getByLabel("Paths").fill("src/**");
  for (const scope of ["local", "rule"]) await page.getByLabel("Scope").selectOption(scope);
  expect(await page.getByLabel("Paths").inputValue()).toBe("src/**");
});

test("the queue does not wait for the diffs, which come in one call, but a decision does", async () => {
  const { page, link, button, cards, files } = await openPage(withRepairs(), "#/history");
  const previews = await holdAnswers(page, "preview");
  await link("Review").click();
  await soon(() => previews.length).toBe(1);
  expect([await cards.count(), await button("Approve").first().isEnabled()]).toEqual([3, false]);
  await previews[0]();
  await textOf(files).toBe(NAMES.map(() => "…/memory/MEMORY.md changed").join("\n"));
  await textOf(page.locator("ins")).toMatch(new RegExp(NAMES.join(".*"), "s"));
});

test("a split item shows its diff, its saving and who else reads the text", async () => {
  const details = Array.from(
    { length: 12 },
    (_, i) => `- Handlers in \`src/api/\` validate field ${i} before they use it.`,
  );
  const box = sandbox({
    "repo/AGENTS.md": `# Project\n\nBe brief.\n\n## API (\`src/api/\`)\n\n${details.join("\n")}\n`,
    "repo/CLAUDE.md": "@AGENTS.md\n",
    "repo/src/api/users.ts": "",
    "repo/src/main.ts": "",
  });
  const { page, files } = await openPage(box);
  await textOf(files).toMatch(/^AGENTS\.md changed\n\.claude\/rules\/.* created$/);
  await textOf(page.locator(".card .tag.good")).toBe(`saves ${box.json(["review"])[0].tokensSaved} tokens`);
  await textOf(page.locator(".card .warning")).toContain("Other agents read this text through AGENTS.md");
  await expectAccessible(page);
});

test("a write that fails says why, loses nothing that was typed, and works once the cause is gone", async () => {
  const box = withLesson();
  // Not even root can make a folder where a file is.
  box.write({ "repo/.claude/rules": "" });
  const { page, button, editor, alert, toast } = await openPage(box);
  await button("Edit").click();
  await editor.fill("Install with pnpm only.");
  await page.getByLabel("Scope").selectOption("rule");
  await page.getByLabel("Paths").fill("src/**");
  await button("Approve").click();
  await textOf(alert).toMatch(/^Cannot write \.claude\/rules\/.*Nothing was changed\./);
  await expectAccessible(page);
  expect([await editor.inputValue(), await page.getByLabel("Paths").inputValue()]).toEqual([
    "Install with pnpm only.",
    "src/**",
  ]);
  fs.rmSync(box.path("repo/.claude/rules"));
  await refocus(page);
  await soon(() => alert.count()).toBe(0);
  await button("Approve").click();
  await textOf(toast).toContain("Approved");
  expect(box.read("repo/.claude/rules/src.md")).toContain("Install with pnpm only.");
});

test("a refusal replaces the last toast, and goes when the text is edited", async () => {
  const { page, link, button, toast, alert } = await openPage(withRepairs(), "#/notes?name=glaze&tab=edit");
  const text = page.getByLabel("Text of the file");
  await text.fill(noteText("Glazes", "Cone ten."));
  await button("Save").click();
  await textOf(toast).toContain("Saved");
  await link("Edit").click();
  await text.fill(noteText("Glazes", "Cone\0ten."));
  await text.press("Control+s");
  await textOf(alert).toContain("NUL");
  expect(await toast.count()).toBe(0);
  await text.fill(noteText("Glazes", "Cone nine."));
  await soon(() => alert.count()).toBe(0);
});

test("refusals name no id", async () => {
  const box = withRepairs();
  const { page, button, alert, files, toast } = await openPage(box);
  await soon(() => files.count()).toBe(NAMES.length);
  fs.rmSync(box.path("memory/glaze.md"));
  await button("Approve").first().press("Enter");
  await textOf(alert).toMatch(/^This item is no longer in the queue/);
  await button("Approve").last().click();
  await toast.waitFor();
  box.json(["undo"]);
  await page.keyboard.press("Control+z");
  await textOf(toast).toMatch(/^Nothing of this change is left to undo|MEMORY\.md was changed again later/);
  expect(await toast.innerText()).not.toMatch(/carryover history|[0-9a-f]{8}/);
});

test("History says where it starts, and reaches the global notes", async () => {
  const box = sandbox();
  const { name } = box.json(["remember", "Avoid jargon.", "--global"]);
  const { page, link, button, files, toast } = await openPage(box, "#/history");
  await textOf(page.locator(".empty")).toContain("starts at carryover's first write");
  await link("Global notes").click();
  await textOf(files).toContain(`${name}.md created`);
  await expectAccessible(page);
  await button("Undo").click();
  await textOf(toast).toContain(`${name}.md`);
  expect(box.json(["notes", "--global"])).toEqual([]);
});
