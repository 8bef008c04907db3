import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, holdAnswers, open, refocus, soon, textOf } from "./support.ts";

const FILES = {
  "memory/MEMORY.md": "- [Glaze](glaze.md) — glazes\n- [Kiln](studio/kiln.md) — the kiln\n- [Tone](tone.md) — tone\n",
  "memory/glaze.md": noteText("Glazes", "Fire at **cone six**. See [[kiln]] and [[clay]]."),
  "memory/studio/kiln.md": noteText("The kiln", "Mind [the tone](../tone.md).", { modified: "2020-01-02" }),
  "memory/tone.md": noteText("Tone", "Answer briefly.", { type: "feedback", modified: "2021-01-02" }),
};

test("a global hit opens, and is edited in its own folder even if the project has a note of that name", async () => {
  const box = sandbox({ ...FILES, "home/.claude/memory/tone.md": noteText("Tone", "Avoid jargon.") });
  const { page, link } = await open(box, "#/search?q=jargon&all=1");
  await link(/^global:tone/).click();
  await textOf(page.locator(".prose")).toBe("Avoid jargon.");
  await expectAccessible(page);
  await link("Edit").click();
  await page.getByLabel("Text of the file").fill("Avoid slang.");
  await page.getByRole("button", { name: "Save" }).click();
  await textOf(page.locator(".prose")).toBe("Avoid slang.");
  expect(box.read("memory/tone.md")).toBe(FILES["memory/tone.md"]);
  await page.getByRole("button", { name: "Undo" }).click();
  await textOf(page.locator(".prose")).toBe("Avoid jargon.");
  await link("This project").click();
  await textOf(page.locator(".list .row strong")).toBe("glaze\ntone\nstudio/kiln");
});

test("a global note is forgotten and moved, and the project's note of that name stays", async () => {
  const global = "home/.claude/memory/tone.md";
  const box = sandbox({ ...FILES, [global]: noteText("Tone", "Avoid jargon.") });
  const { page, link } = await open(box, "#/notes?scope=global&name=tone");
  const button = (name) => page.getByRole("button", { name, exact: true });
  await button("Forget").click();
  await textOf(page.locator(".list")).toContain("No notes yet");
  await button("Undo").click();
  await link(/^tone/).click();
  await page.getByRole("navigation", { name: "This note" }).getByRole("link", { name: "History" }).click();
  await textOf(page.locator(".card header").first()).toContain("repo");
  await button("Move…").click();
  await page.getByLabel("Project", { exact: true }).waitFor();
  await button("Move").click();
  await textOf(page.locator(".list")).toContain("No notes yet");
  expect([box.exists(global), box.read("memory/tone.md")]).toEqual([false, FILES["memory/tone.md"]]);
  expect(box.json(["search", "jargon"])).toMatchObject([{ scope: "project" }]);
});

test("notes are filtered, read and followed by their links, and the address keeps the state", async () => {
  const { page, link } = await open(sandbox(FILES), "#/notes");
  const names = page.locator(".list .row strong");
  await textOf(names).toBe("glaze\ntone\nstudio/kiln");
  await page.getByLabel("Age", { exact: true }).selectOption("Over a month old");
  await textOf(names).toBe("tone\nstudio/kiln");
  await page.getByLabel("Type").selectOption("Feedback");
  await page.reload();
  await textOf(names).toBe("tone");
  await page.getByLabel("Filter notes").fill("zebra");
  await textOf(page.locator(".list")).toContain("No note matches");

  await link("Notes").click();
  await link(/^glaze/).click();
  await textOf(page.locator(".prose strong")).toBe("cone six");
  await expectAccessible(page);
  await textOf(page.getByTitle('There is no note "clay".')).toBe("clay");
  await link("kiln").click();
  await link("the tone").click();
  await textOf(page.locator(".prose")).toBe("Answer briefly.");
  await link("Index").click();
  await textOf(page.locator(".prose a")).toBe("Glaze\nKiln\nTone");
});

test("an edit keeps the file's line ends, survives a reload, shows as a diff and is undone", async () => {
  const before = "\uFEFF---\r\ndescription: Glazes\r\n---\r\n\r\nFire at cone six.\r\n";
  const box = sandbox({ ...FILES, "memory/glaze.md": before });
  const { page, button } = await open(box, "#/notes?name=glaze&tab=edit");
  const editor = page.getByLabel("Text of the file");
  await editor.fill((await editor.inputValue()).replace("six.", "ten.\nCool slowly."));
  await page.reload();
  await editor.press("Control+s");
  await textOf(page.locator(".prose")).toContain("Cool slowly.");
  expect(box.read("memory/glaze.md")).toMatch(/^\uFEFF---\r\n(.*\r\n)+Fire at cone ten\.\r\nCool slowly\.\r\n$/);

  await page.getByLabel("This note").getByText("History").click();
  await textOf(page.locator("del")).toContain("Fire at cone six.");
  await textOf(page.locator("ins")).toContain("Cool slowly.");
  await button("Dismiss").click();
  await button("Undo").click();
  await soon(() => box.read("memory/glaze.md")).toBe(before);
});

test("saving over a file that changed on disk shows both, and loses neither", async () => {
  const box = sandbox(FILES);
  const { page, button } = await open(box, "#/notes?name=tone&tab=edit");
  await page.getByLabel("Text of the file").fill(noteText("Tone", "Typed in the page."));
  const theirs = noteText("Tone", "Written by an agent.");
  box.write({ "memory/tone.md": theirs });
  await refocus(page);
  await button("Save").click();
  expect(await page.getByLabel("On disk now").inputValue()).toBe(theirs);
  expect(await page.getByLabel("Your text").inputValue()).toContain("Typed in the page.");
  expect(box.read("memory/tone.md")).toBe(theirs);
  await expectAccessible(page);

  await button("Overwrite with my text").click();
  await soon(() => box.read("memory/tone.md")).toContain("Typed in the page.");
  await button("Undo").click();
  await soon(() => box.read("memory/tone.md")).toBe(theirs);
});

test("a line typed at the very top goes after the byte order mark, and the editor is read-only while saving", async () => {
  const box = sandbox({ ...FILES, "memory/MEMORY.md": "\uFEFF- [Tone](tone.md) — tone\r\n" });
  const { page } = await open(box, "#/notes?name=MEMORY&tab=edit");
  const saves = await holdAnswers(page, "saveText");
  const editor = page.getByLabel("Text of the file");
  await editor.press("Control+Home");
  await page.keyboard.type("# Index\n");
  await editor.press("Control+s");
  await soon(() => saves.length).toBe(1);
  expect(await editor.isEditable()).toBe(false);
  expect(box.read("memory/MEMORY.md")).toBe("\uFEFF# Index\r\n- [Tone](tone.md) — tone\r\n");
});

test("closing the tab asks first while an edit is unsaved, and saving works when the storage is full", async () => {
  const box = sandbox(FILES);
  const { page, button } = await open(box, "#/notes?name=tone&tab=edit");
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        sessionStorage.setItem(String(size), "x".repeat(size));
      } catch {}
    }
  });
  await page.getByLabel("Text of the file").pressSequentially("Typed.");
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  await dialog.dismiss();
  box.write({ "memory/tone.md": noteText("Tone", "Written by an agent.") });
  await button("Save").click();
  await button("Overwrite with my text").click();
  await soon(() => box.read("memory/tone.md")).toContain("Typed.");
});

test("a save that fails says why, and keeps what was typed", async () => {
  const box = sandbox(FILES);
  const { ui, page, button } = await open(box, "#/notes?name=tone&tab=edit");
  const editor = page.getByLabel("Text of the file");
  await editor.fill("Worth keeping.");
  fs.rmSync(box.path("memory/tone.md"));
  await button("Save").click();
  await textOf(page.getByRole("alert")).toContain("deleted or renamed");
  await ui.stop();
  await button("Keep as a note").click();
  await textOf(page.getByRole("alert")).toContain("no longer serving this page");
  expect(await editor.inputValue()).toBe("Worth keeping.");
});

test("notes are forgotten, promoted and moved, and the history brings one back", async () => {
  const box = sandbox({ ...FILES, "shop/README.md": "A shop.\n" });
  addSession(box, ["Hello."], { cwd: box.path("shop") });
  const { page, button, link } = await open(box, "#/notes?name=tone");
  await button("Promote…").click();
  await page.getByLabel("Scope").selectOption("rule");
  await button("Promote").click();
  await textOf(page.getByRole("alert")).toContain("A rule needs the paths");
  await expectAccessible(page);
  await page.getByLabel("Paths").fill("docs/**");
  await button("Promote").click();
  await textOf(page.getByLabel("Last action")).toContain("tone is now in .claude/rules/docs.md");
  expect(box.read("repo/.claude/rules/docs.md")).toMatch(/docs\/\*\*.*Answer briefly/s);

  await link(/^studio\/kiln/).click();
  await button("Move…").click();
  await page.getByLabel("Project", { exact: true }).selectOption(box.path("shop"));
  await button("Move").click();
  await textOf(page.locator(".list .row strong")).toBe("glaze");
  expect(box.json(["notes"], { cwd: "shop" })).toMatchObject([{ name: "studio/kiln" }]);

  await link(/^glaze/).click();
  await button("Forget").click();
  await textOf(page.locator(".list")).toContain("No notes yet");
  expect(box.exists("memory/glaze.md")).toBe(false);
  await link("History").click();
  await textOf(page.locator(".action")).toBe("Forget\nMove\nPromote");
  await expectAccessible(page);
  await button("Undo").first().click();
  await textOf(page.locator(".card .tag")).toBe("undone");
  expect(box.read("memory/glaze.md")).toContain("cone six");
});

test("a note is found, opened, edited and saved by keyboard alone, in a narrow window", async () => {
  const box = sandbox(FILES);
  const { page, link } = await open(box);
  await page.setViewportSize({ width: 380, height: 700 });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole("heading", { name: "Context" }).waitFor();
  await press("/");
  await page.locator("#query:focus").waitFor();
  await page.keyboard.type("briefly");
  await page.locator("[aria-busy=false] mark").waitFor();
  await press("ArrowDown", "Enter");
  await page.locator("h1:focus").waitFor();
  await press("Tab", "Tab", "Enter");
  await page.locator("textarea:focus").waitFor();
  await page.keyboard.type("Use a/b tests.");
  await press("Control+Enter");
  await page.locator("h1:focus").waitFor();
  expect(box.read("memory/tone.md")).toContain("Answer briefly.\nUse a/b tests.");
  await press("Shift+Tab", "Enter");
  await link(/^glaze/).waitFor();
});
