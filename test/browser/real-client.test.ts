import { expect, test } from "vitest";
import { isIsolated } from "../../scripts/isolate.mjs";
import { runClaudeCode } from "../clients/drivers/claude-code.mjs";
import { sandbox } from "../support/sandbox.ts";
import { noteText } from "../ui/support.ts";
import { open, refocus, soon } from "./support.ts";

test.beforeEach(({ skip }) => skip(!isIsolated(), "Real clients run only in isolation: use `npm run test:browser`."));

const read = (file_path) => ({ tool: "Read", input: { file_path } });

test("Claude Code writes a note while it is being edited on the page, and neither text is lost", async () => {
  const box = sandbox({ "memory/glaze.md": noteText("Glazes", "Cone six.") });
  const { page, button } = await open(box, "#/notes?name=glaze&tab=edit");
  const mine = noteText("Glazes", "Cone six. Typed in the page.");
  await page.getByLabel("Text of the file").fill(mine);

  const file_path = box.path("memory/glaze.md");
  const write = { tool: "Write", input: { file_path, content: noteText("Glazes", "Cone ten, says the agent.") } };
  const { stderr } = await runClaudeCode({ cwd: box.cwd, env: box.env, replies: [read(file_path), write] });
  const theirs = box.read("memory/glaze.md");
  expect(theirs, stderr).toContain("says the agent");

  await refocus(page);
  await button("Save").click();
  await button("Overwrite with my text").waitFor();
  await soon(() => page.getByLabel("On disk now").inputValue()).toBe(theirs);
  expect([await page.getByLabel("Your text").inputValue(), box.read("memory/glaze.md")]).toEqual([mine, theirs]);
  await button("Overwrite with my text").click();
  await soon(() => box.read("memory/glaze.md")).toContain("Typed in the page.");
  await button("Undo").click();
  await soon(() => box.read("memory/glaze.md")).toBe(theirs);
});

test("Claude Code loads a rule that was promoted on the page, once it reads a matching file", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": "Sell pots.\n",
    "repo/src/api/orders.ts": "x",
    "repo/src/main.ts": "x",
    "memory/glaze.md": noteText("Glazes", "Always use celadon."),
  });
  const { page, button } = await open(box, "#/notes?name=glaze");
  await button(/^Promote/).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Scope").selectOption("rule");
  await dialog.getByRole("textbox").fill("src/api/**");
  await dialog.getByRole("button", { name: "Promote" }).click();
  await soon(() => box.exists("memory/glaze.md")).toBe(false);

  const replies = ["src/main.ts", "src/api/orders.ts"].map((name) => read(box.path(`repo/${name}`)));
  const { requests } = await runClaudeCode({ cwd: box.cwd, env: box.env, replies });
  const sent = requests.map((request) => JSON.stringify(request)).filter((text) => text.includes("Sell pots."));
  expect(sent.map((text) => text.includes("Always use celadon."))).toEqual([false, false, true]);
});
