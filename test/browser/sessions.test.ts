import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { expectAccessible, open, soon, textOf } from "./support.ts";

/** Pastes the clipboard into a new box, as a user would. */
async function paste(page) {
  await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
  await page.keyboard.press("Control+V");
  const box = page.locator("body > textarea");
  await soon(() => box.inputValue()).not.toBe("");
  const text = await box.inputValue();
  await box.evaluate((element) => element.remove());
  return text;
}

test("Sessions is a timeline by day across agents, which a file, a folder or an agent narrows", async () => {
  const box = sandbox({ "repo/web/x": "" });
  const edit = (name) => ({ edit: box.path(`repo/${name}`), content: "x" });
  addSession(box, ["Fix the cart.", { ...edit("src/cart.ts"), branch: "cart" }], { at: "2026-03-02T12:00:00Z" });
  addSession(box, ["Add taxes.", edit("src/tax.ts")], { host: "codex", at: "2026-03-02T12:30:00Z" });
  addSession(box, ["Write the guide.", edit("guide.md")], { host: "gemini", at: "2026-03-04T12:00:00Z" });
  const { page, link, region } = await open(box);
  await link("Sessions").click();
  const titles = region("Timeline").locator("strong");
  await textOf(region("Timeline")).toMatch(
    /^Wednesday 2026-03-04.*Write the guide.*Gemini CLI.*guide\.md.*Monday 2026-03-02.*Add taxes.*Codex.*Fix the cart.*Claude Code · on cart\s+src\/cart\.ts$/s,
  );
  await expectAccessible(page);

  const filter = page.getByLabel("Edited file or folder");
  await filter.fill("src");
  await textOf(titles).toMatch(/^Add taxes\.?\nFix the cart\.?$/);
  expect(await page.locator("datalist option").evaluateAll((all) => all.map(({ value }) => value))).toContain(
    "guide.md",
  );
  await page.getByLabel("Agent").selectOption("gemini");
  await textOf(region("Timeline")).toContain("No session of gemini is known to have edited src.");
  await page.getByLabel("Agent").selectOption("");
  await textOf(titles).toContain("Fix the cart");
  await filter.focus();
  for (const key of ["Tab", "Tab", "Tab", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await textOf(page.locator("h1")).toContain("Fix the cart");
  await page.getByText("Edited 1 file").click();
  await link("src/cart.ts").click();
  await textOf(titles).toMatch(/^Fix the cart\.?$/);
});

test("a long timeline is shown in pages, and Back returns to the same page", async () => {
  const box = sandbox();
  for (let n = 1; n <= 52; n++) addSession(box, [`Task number ${n}`], { at: new Date(n * 1e9).toISOString() });
  const { page, link, button } = await open(box, "#/sessions");
  await soon(() => page.locator(".timeline a").count()).toBe(50);
  await button("Show earlier sessions").click();
  await link(/Task number 1\b/).press("Enter");
  await button("Copy the brief").waitFor();
  await page.goBack();
  await soon(() => page.locator(".timeline a").count()).toBe(52);
  expect(await button("Show earlier sessions").count()).toBe(0);
});

test("the keyboard copies the resume command, with its subfolder, the continue command and the brief", async () => {
  const box = sandbox({ "repo/.git/HEAD": "ref: refs/heads/main\n", "repo/web app/x": "" });
  const cwd = box.path("repo/web app");
  const { id } = addSession(box, ["Never touch the lock file.", "Understood."], { cwd });
  const { page, button } = await open(box, `#/session?id=${id}`);
  async function copy(name) {
    await button(name).press("Enter");
    await textOf(button(name).locator("+ [role=status]")).toBe("Copied");
    return paste(page);
  }
  await button("Copy the resume command").waitFor();
  await page.keyboard.press("Tab");
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Copy the resume command");
  expect(await copy("Copy the resume command")).toBe(`cd '${cwd}' && claude --resume ${id}`);
  await textOf(page.locator(".heading p")).toContain(cwd);
  await page.getByLabel("Continue in").selectOption("gemini");
  expect(await copy("Copy the continue command")).toBe(`carryover continue gemini --session ${id}`);
  const { text } = box.json(["continue", "--session", id]);
  expect(await copy("Copy the brief")).toBe(text);
  await expectAccessible(page);

  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("Not allowed"));
  });
  await button("Copy the brief").click();
  await soon(() => page.getByLabel("The browser did not allow copying").inputValue()).toBe(text);
  await expectAccessible(page);
});

test("a prompt is drawn as Markdown, and keeps its line breaks, numbers and pasted code", async () => {
  const box = sandbox();
  const pasted = "in __init__.py, src/**/*.ts and lib/**/*.js\nat C:\\.git &amp; <b>bold</b>";
  const prompt = `# The plan\n\n${pasted}\n\n[INFO]: started\n\nif x:\n  y()\n\n1. **Yes**\n3. No\n\n\`\`\`js\nrun(1);\n\`\`\``;
  const { id } = addSession(box, [prompt, "It is *done*."]);
  const { page } = await open(box, `#/session?id=${id}`);
  const turn = page.locator(".turn.user");
  await textOf(turn.locator("h2, strong, pre")).toBe("The plan\nYes\nrun(1);");
  await textOf(turn.locator("p")).toContain(`${pasted}\n[INFO]: started\nif x:\n  y()`);
  expect(await turn.locator("ol > li").evaluateAll((all) => all.map(({ value }) => value))).toEqual([1, 3]);
  await textOf(page.locator(".turn.assistant em")).toBe("done");
});

test("a command that the user typed is shown under the user's name", async () => {
  const box = sandbox();
  const { id } = addSession(box, ["It cracked", "Cool it.", "<bash-input>ls kiln</bash-input>", "Fine."]);
  const { page } = await open(box, `#/session?id=${id}`);
  await textOf(page.locator(".turn .speaker")).toMatch(/^You\nAgent\nYou\nAgent$/i);
  await textOf(page.locator(".turn.user .tool-call")).toBe("$ ls kiln");
});
