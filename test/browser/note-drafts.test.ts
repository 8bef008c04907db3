import fs from "node:fs";
import { expect, test } from "vitest";
import { ignoresCase } from "../support/disk.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, holdAnswers, open, refocus, soon, textOf } from "./support.ts";

const FILES = {
  "memory/MEMORY.md": "- [Glaze](glaze.md) — glazes\n- [Tone](tone.md) — tone\n",
  "memory/glaze.md": noteText("Glazes", "Fire at cone six. Mind the [[Tone]]."),
  "memory/tone.md": noteText("Tone", "Answer briefly.", { modified: "2021-01-02" }),
};
const TYPED = "---\ndescription: Typed\ntype: feedback\nowner: studio\n---\n\nWorth keeping.\n";

async function startEditing(box, typed = TYPED) {
  const opened = await open(box, "#/notes?name=tone&tab=edit");
  const editor = opened.page.locator("textarea").first();
  await editor.fill(typed);
  return { ...opened, editor };
}

test("an unsaved edit is marked, and Promote, Move and Forget ask before it is lost", async () => {
  const box = sandbox({ ...FILES, "shop/README.md": "A shop.\n" });
  addSession(box, ["Hello."], { cwd: box.path("shop") });
  const { page, button, link } = await startEditing(box);
  await textOf(page.locator(".row:has(.tag) strong")).toBe("tone");
  await textOf(page.locator(".pane .tag")).toBe("unsaved");
  // A link that spells the name differently leads to the same edit.
  await link(/^glaze/).click();
  await link("Tone").click();
  await link("Continue editing").waitFor();
  await expectAccessible(page);
  for (const verb of ["Promote", "Move", "Forget"]) {
    await button(new RegExp(`^${verb}`)).click();
    await button(`Discard my edit and ${verb.toLowerCase()}`).waitFor();
    await button("Cancel").click();
  }
  expect(box.read("memory/tone.md")).toBe(FILES["memory/tone.md"]);
  await button("Forget").click();
  await button("Discard my edit and forget").click();
  await textOf(page.locator(".list .row strong")).toBe("glaze");
  expect(await page.getByText(/unsaved/i).count()).toBe(0);
});

test("the buttons of Move stay in place when the projects arrive", async () => {
  const box = sandbox({ ...FILES, "shop/README.md": "A shop.\n" });
  addSession(box, ["Hello."], { cwd: box.path("shop") });
  const { page, button } = await open(box, "#/notes?name=tone");
  const held = await holdAnswers(page, "projects");
  await button("Move…").click();
  const before = await button("Cancel").boundingBox();
  await soon(() => {
    for (const release of held) release();
    return page.getByLabel("Project", { exact: true }).inputValue();
  }).toBe(box.path("shop"));
  expect(await button("Cancel").boundingBox()).toEqual(before);
});

test("Discard asks first, and so does closing the tab from another view after a reload", async () => {
  const { page, button, link, editor } = await startEditing(sandbox(FILES));
  const wouldAsk = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await button("Discard my changes").click();
  await page.keyboard.press("Escape");
  expect(await editor.inputValue()).toBe(TYPED);
  await page.getByLabel("Views").getByText("History").click();
  await page.reload();
  await page.getByRole("heading", { name: "History" }).waitFor();
  expect(await wouldAsk()).toBe(true);
  await page.goBack();
  await button("Discard my changes").click();
  await button("Discard").click();
  await textOf(page.locator(".prose")).toBe("Answer briefly.");
  expect(await wouldAsk()).toBe(false);

  await link("Edit").click();
  await editor.press("x");
  await editor.press("Backspace");
  await button("Cancel").waitFor();
  expect(await wouldAsk()).toBe(false);
});

test("the edit of a deleted note stays within reach, and is kept as a note with all its front matter", async () => {
  const box = sandbox(FILES);
  const { page, button, link } = await startEditing(box);
  await link(/^glaze/).click();
  fs.rmSync(box.path("memory/tone.md"));
  await refocus(page);
  await link("tone").click();
  await button("Save").click();
  await textOf(page.getByRole("alert")).toContain("deleted or renamed");
  await expectAccessible(page);
  await button("Keep as a note").click();
  await textOf(page.locator(".prose")).toBe("Worth keeping.");
  expect(box.read("memory/tone.md")).toBe(TYPED);
  expect(box.read("memory/MEMORY.md").match(/tone\.md/g)).toHaveLength(1);
});

test("keeping the edit of a renamed note overwrites neither a namesake nor a note that came since", async () => {
  const box = sandbox({ ...FILES, "memory/studio/tone.md": "Another note.\n" });
  const { page, button } = await startEditing(box);
  fs.renameSync(box.path("memory/tone.md"), box.path("memory/voice.md"));
  await button("Save").click();
  await button("Keep as a note").waitFor();
  box.write({ "memory/tone.md": "Written by an agent.\n" });
  await button("Keep as a note").click();
  expect(await page.getByLabel("On disk now").inputValue()).toBe("Written by an agent.\n");
  expect(box.read("memory/studio/tone.md")).toBe("Another note.\n");
});

test.skipIf(ignoresCase)("an edit is not kept beside a note whose name differs only in case", async () => {
  const box = sandbox(FILES);
  const { page, button } = await startEditing(box);
  fs.renameSync(box.path("memory/tone.md"), box.path("memory/Tone.md"));
  await button("Save").click();
  await button("Keep as a note").click();
  await page.getByText('There is already a note "Tone"').waitFor();
  expect(box.exists("memory/tone.md")).toBe(false);
});

test("the edit of a note that is gone never goes into a copy that has its name in the front matter", async () => {
  const original = "---\nname: tone\n---\n\nAnswer briefly.\n";
  const box = sandbox({ "memory/tone.md": original, "memory/voice.md": original });
  const { page, button } = await startEditing(box);
  fs.rmSync(box.path("memory/tone.md"));
  await button("Save").click();
  await button("Keep as a note").click();
  await textOf(page.locator(".prose")).toBe("Worth keeping.");
  expect([box.read("memory/tone.md"), box.read("memory/voice.md")]).toEqual([TYPED, original]);
});

test("a save that cannot be written says why, keeps the text, and works once the cause is gone", async () => {
  const box = sandbox(FILES);
  const { page, button, editor } = await startEditing(box);
  // Not even root can write a file where a folder is.
  fs.rmSync(box.path("memory/MEMORY.md"));
  fs.mkdirSync(box.path("memory/MEMORY.md"));
  await button("Save").click();
  await textOf(page.getByRole("alert")).toContain("MEMORY.md");
  expect([await editor.inputValue(), box.read("memory/tone.md")]).toEqual([TYPED, FILES["memory/tone.md"]]);
  fs.rmdirSync(box.path("memory/MEMORY.md"));
  await button("Save").click();
  await textOf(page.locator(".prose")).toBe("Worth keeping.");
});

test("saving with unclosed front matter, or with no text, warns first", async () => {
  const box = sandbox(FILES);
  const { page, button, editor } = await startEditing(box);
  for (const [typed, warning] of [
    ["---\ndescription: Tone\n\nAnswer briefly.\n", "no closing line"],
    ["", "no text"],
    ["---\ndescription: Tone\n---\n \n", "no text"],
  ]) {
    await editor.fill(typed);
    await editor.press("Control+s");
    await textOf(page.getByRole("alert")).toContain(warning);
    await editor.press("Control+s");
  }
  expect(box.read("memory/tone.md")).toBe(FILES["memory/tone.md"]);
  await button("Save anyway").click();
  await soon(() => box.read("memory/tone.md")).not.toContain("briefly");
});

test("a new note survives a reload and a refused secret, and is saved with its type in its scope", async () => {
  const box = sandbox(FILES);
  const { page, button, link } = await open(box, "#/notes");
  await link("New note").click();
  const [text, secret] = [page.getByLabel("Text", { exact: true }), `The key is ghp_${"aB3dE9xQ7".repeat(4)}`];
  await page.getByLabel("Type of the note").selectOption("reference");
  await page.getByLabel("Scope").selectOption("Global");
  await text.fill(secret);
  await button("Save").click();
  await textOf(page.getByRole("alert")).toContain("contains a secret");
  await expectAccessible(page);
  await page.reload();
  await link("New note (unsaved)").waitFor();
  expect(await text.inputValue()).toBe(secret);
  await text.fill("The key is in the vault.");
  await text.press("Control+Enter");
  await textOf(page.locator(".prose")).toBe("The key is in the vault.");
  expect(box.json(["notes", "--global"])).toMatchObject([{ name: "the-key-is-in-the-vault", type: "reference" }]);
  await link("New note").waitFor();
  await button("Undo").click();
  await textOf(page.locator(".list")).toContain("No notes yet");
});

test("a new note changes an existing one, of the same name or text, only after asking", async () => {
  const box = sandbox(FILES);
  const { page, button } = await open(box, "#/notes?tab=new");
  const text = page.getByLabel("Text", { exact: true });
  await text.fill("Answer at length.");
  await page.getByLabel("Name (optional)").fill("Tone");
  await button("Save").click();
  await textOf(page.getByRole("alert")).toContain('There is already a note "tone"');
  expect(box.read("memory/tone.md")).toBe(FILES["memory/tone.md"]);
  await button("Replace that note").click();
  await textOf(page.locator(".prose")).toBe("Answer at length.");

  await page.goBack();
  await text.fill("Answer at length.");
  await page.getByLabel("Type of the note").selectOption("user");
  await button("Save").click();
  await button("Replace that note").waitFor();
  expect(box.read("memory/tone.md")).toContain("type: project");
});
