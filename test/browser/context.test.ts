import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { expectAccessible, open, soon, textOf } from "./support.ts";

const rule = (pattern) => `---\npaths: ["${pattern}"]\n---\nValidate input.\n`;
const ADVICE = "- Keep functions short, and name each one for what it returns to its caller.\n".repeat(3);

test("a path may start at the home folder, at the project's root or at the folder that ui started in", async () => {
  const box = sandbox({
    "home/shop/.claude/rules/api.md": rule("web/src/api/**"),
    "home/shop/web/src/api/orders.ts": "",
    "home/shop/tools/fire.py": "",
  });
  box.git(["init", "-q", box.path("home/shop")]);
  const { page, region } = await open(box, "", { cwd: "home/shop/web" });
  const field = page.getByLabel("If the agent opens");
  for (const typed of ["~/shop/web/src/api/a.ts", "web/src/api/b.ts", "src/api/c.ts", "./src/api/d.ts"]) {
    await field.fill(typed);
    await textOf(region("Loads when this file is opened")).toContain(`web/src/api/${typed.slice(-4)} matches`);
  }
  await field.fill("tools/fire.py");
  await textOf(page.locator(".callout")).toContain("outside the folder that the agent starts in");
  await field.fill("src/main.ts");
  await textOf(page.locator(".callout")).toBe("Opening src/main.ts loads nothing more.");
});

test("files and sections are sorted by cost, and an index line is shown whole", async () => {
  const detail = "the glaze needs a second firing, ".repeat(5);
  const box = sandbox({
    "home/.claude/CLAUDE.md": "Answer briefly.\n",
    "repo/CLAUDE.md": `## Short\n\nFollow @docs/style.md\n\n## Long\n\n${ADVICE.repeat(3)}`,
    "repo/docs/style.md": "A comment says why.\n".repeat(100),
    "memory/MEMORY.md": `- [Glaze](glaze.md) — ${detail}${"x".repeat(120)}\n`,
  });
  const { page, region } = await open(box);
  const files = region("Loads at the start").locator(".path");
  await textOf(files).toBe("~/.claude/CLAUDE.md\nCLAUDE.md\ndocs/style.md\nMEMORY.md");
  await textOf(region("Sections")).toMatch(/Short.*Long.*docs\/style.md/s);
  await page.getByLabel("Sort").selectOption("Most tokens first");
  await page.reload();
  await textOf(files).toBe("docs/style.md\nCLAUDE.md\nMEMORY.md\n~/.claude/CLAUDE.md");
  await textOf(region("Sections")).toMatch(/docs\/style.md.*Long.*Short/s);
  const line = region("Lines of the index").getByRole("listitem").first();
  expect(await line.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  expect(await line.innerText()).toContain(detail);
});

test("another agent's view shows what it loads by itself, and what carryover adds once it is installed", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "Use pnpm.\n", "repo/GEMINI.md": "Answer briefly.\n" });
  box.run(["remember", "Prices are whole cents"]);
  const { page, region } = await open(box);
  const files = region("Loads at the start").locator("summary");
  await textOf(files.locator(".path")).toBe("CLAUDE.md\nMEMORY.md");
  await page.getByLabel("Agent", { exact: true }).selectOption("Gemini CLI");
  await textOf(files.locator(".path")).toBe("GEMINI.md");
  await textOf(page.locator(".callout")).toContain("carryover install gemini");
  await textOf(region("Skipped")).toMatch(/CLAUDE.md.*MEMORY.md/s);
  await textOf(region("Index")).toContain("No index loads");
  await textOf(region("Sections").locator(".path")).toBe("GEMINI.md");

  box.json(["install", "gemini"]);
  await page.reload();
  await textOf(files.filter({ hasText: "from carryover" }).locator(".path")).toBe("CLAUDE.md\nMEMORY.md");
  await textOf(region("Index")).toContain("Prices are whole cents");
  const total = box.json(["context", "--host", "gemini"]).files.reduce((sum, { tokens }) => sum + tokens, 0);
  await textOf(page.locator("figcaption strong")).toBe(String(total));
  await expectAccessible(page);
});

test("each section shows its tokens, and a split is approved beside them", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": `# Kiln\n\nSell pots.\n\n## API (\`src/api/\`)\n\n${ADVICE}`,
    "repo/src/api/orders.ts": "",
    "repo/src/main.ts": "",
    "memory/MEMORY.md": "- [Clay](clay.md) — gone\n",
  });
  const { page, button, region } = await open(box);
  const { line, totalTokens } = box.json(["context", "--sections"]).sections[1];
  const row = region("Sections").getByRole("row").filter({ hasText: "API" });
  await textOf(row.getByRole("cell")).toMatch(new RegExp(`^${line}\n${totalTokens}\n\\d+%$`));
  await textOf(region("Could load later").getByRole("heading")).toMatch(/1 item\n.*API/);
  await expectAccessible(page);
  await button("Approve").click();
  await textOf(region("Could load later")).toContain("Nothing to move");
  await soon(() => row.count()).toBe(0);
  await textOf(region("Loads when a matching file is opened")).toContain(".claude/rules/");
  await button("Undo").click();
  await textOf(region("Could load later")).toContain("API");
});
