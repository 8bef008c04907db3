// A slip of the hand, or a page that is out of date, must not change what the user did not mean to change.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, holdAnswers, open, soon, textOf } from "./support.ts";

const FILES = {
  "memory/glaze.md": noteText("Glazes", "Fire at cone six."),
  "memory/tone.md": noteText("Tone", "Answer briefly."),
};

test("a double click on Save does not answer the question that its first click raises", async () => {
  const box = sandbox(FILES);
  const { page, button } = await open(box, "#/notes?name=tone&tab=edit");
  await page.getByLabel("Text of the file").fill("");
  // The button stays under the pointer, as it does in a pane that is scrolled to its end.
  await button("Save").evaluate((one) => Object.assign(one.style, { position: "fixed", top: "50%", left: "50%" }));
  const { x, y } = await button("Save").boundingBox();
  const saves = await holdAnswers(page, "saveText");
  await page.mouse.move(x + 10, y + 10);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await button("Save anyway").waitFor();
  }
  expect(await page.getByLabel("Text of the file").isEditable()).toBe(true);
  await button("Save anyway").press("Enter");
  await soon(() => saves.length).toBe(1);
});

test("a later click in the same place decides the next item", async () => {
  const box = sandbox({ ...FILES, "memory/MEMORY.md": "- Be kind.\n" });
  const { page, button } = await open(box, "#/review");
  await textOf(page.locator("ins")).toMatch(/\n/);
  await button("Approve").first().hover();
  for (const left of [1, 0]) {
    await soon(() => button("Approve").first().isEnabled()).toBe(true);
    await page.mouse.down();
    await page.mouse.up();
    await Promise.all([soon(() => button("Approve").count()).toBe(left), page.waitForTimeout(left * 600)]);
  }
  expect(box.json(["review"])).toEqual([]);
});

test("neither a held Enter key nor a second press confirms the loss of an edit", async () => {
  const { page, button } = await open(sandbox(FILES), "#/notes?name=tone&tab=edit");
  const editor = page.getByLabel("Text of the file");
  await editor.fill("Worth keeping.");
  await button("Discard my changes").focus();
  for (const _ of ["press", "repeat"]) {
    await page.keyboard.down("Enter");
    await textOf(page.locator("dialog :focus")).toBe("Cancel");
  }
  await page.keyboard.up("Enter");
  await page.keyboard.press("Enter");
  await soon(() => page.locator("dialog").count()).toBe(0);
  expect(await editor.inputValue()).toBe("Worth keeping.");
});

test("Forget, Promote and Move leave a namesake alone if the note that is shown has gone", async () => {
  const box = sandbox({ ...FILES, "memory/studio/tone.md": "Another note.\n", "shop/README.md": "A shop.\n" });
  addSession(box, ["Hello."], { cwd: box.path("shop") });
  const { page, button } = await open(box, "#/notes?name=tone");
  await textOf(page.locator(".prose")).toBe("Answer briefly.");
  fs.rmSync(box.path("memory/tone.md"));
  for (const verb of ["Promote", "Move"]) {
    await button(`${verb}…`).press("Enter");
    await soon(() => button(verb).isEnabled()).toBe(true);
    await button(verb).press("Enter");
    await textOf(page.locator("dialog [role=alert]")).toContain("There is no note");
    await button("Cancel").press("Enter");
  }
  await button("Forget").click();
  await textOf(page.getByRole("alert")).toContain("There is no note");
  expect(box.read("memory/studio/tone.md")).toBe("Another note.\n");
});

test("a slow action does not close a note that was opened meanwhile", async () => {
  const { page, button, link } = await open(sandbox(FILES), "#/notes?name=tone");
  const answers = await holdAnswers(page, "forget");
  await button("Forget").click();
  await link(/^glaze/).click();
  await soon(() => answers.length).toBe(1);
  answers[0]();
  await button("Undo").waitFor();
  expect(await page.locator(".note h1").allInnerTexts()).toEqual(["glaze"]);
});

test("a global note says so above its name, and is changed in place of the project's namesake", async () => {
  const box = sandbox(FILES);
  box.json(["remember", "Avoid jargon.", "--name", "tone", "--global"]);
  const { page, button, link } = await open(box, "#/notes?scope=global&name=tone&tab=edit");
  await page.getByLabel("Text of the file").fill("Use plain words.\n");
  await textOf(page.locator(".whose")).toBe("Global");
  await expectAccessible(page);
  await button("Save").click();
  await textOf(page.locator(".prose")).toBe("Use plain words.");
  await button("Forget").click();
  await soon(() => link(/^tone/).count()).toBe(0);
  expect([box.json(["notes", "--global"]), box.read("memory/tone.md")]).toEqual([[], FILES["memory/tone.md"]]);
});

test.skipIf(process.platform === "win32")("a shell reads the folder in the resume command as it is", async () => {
  const box = sandbox();
  const cwd = box.path("home/it's $(echo a) `echo b` <i>&amp;");
  fs.mkdirSync(cwd);
  const title = "Fix <img src=x> &amp; `this`";
  const { id } = addSession(box, [title, "Done."], { cwd });
  const { page } = await open(box, `#/session?id=${id}`);
  await textOf(page.locator("h1")).toBe(title);
  const command = await page.locator(".ways code").first().textContent();
  const script = `claude() { pwd; }; ${command}`;
  expect(execFileSync("/bin/sh", ["-c", script], { encoding: "utf8", env: {} })).toBe(`${cwd}\n`);
});

test("advice points to Review, and a command in it keeps its whole path", async () => {
  const text = noteText("Glazes", "Fire every glaze at cone six, and let the kiln cool overnight before opening it.");
  const box = sandbox({ "memory/glaze.md": text, "memory/firing.md": text });
  const old = box.path("home/old place/repo");
  box.write({ [`home/.claude/projects/${old.replace(/\W/g, "-")}/memory/kiln.md`]: noteText("Kilns", "Vent it.") });
  addSession(box, ["Hello."], { cwd: old });
  const { region } = await open(box, "#/review");
  await textOf(region("Health")).toContain("Use Review to merge them.");
  await textOf(region("Health").locator("code")).toContain(`carryover relink '${old}'`);
});

test("notes with odd names, in a linked home folder, are edited and moved", async () => {
  const name = "it's 100% &amp; #1";
  const box = sandbox({ "disk/claude/memory/MEMORY.md": "", [`disk/claude/memory/${name}.md`]: "Global.\n" });
  box.link("home/.claude", box.path("disk/claude"));
  const { page, button, link } = await open(box, "#/notes?scope=global");
  await link(/^it's/).click();
  await link("Edit").click();
  await page.getByLabel("Text of the file").fill("Edited.\n");
  await button("Save").click();
  await textOf(page.locator(".note h1, .prose")).toBe(`${name}\nEdited.`);
  await button("Move…").click();
  await button("Move").click();
  await button("Undo").waitFor();
  expect([box.json(["notes", "--global"]), box.json(["notes"])]).toMatchObject([[], [{ description: "Edited." }]]);
});
