import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, open, soon, textOf } from "./support.ts";

const times = (length, make) => Array.from({ length }, (_, i) => make(i + 1));

test("Context shows the loaded, waiting and skipped files, and where the index is cut off", async () => {
  const box = sandbox({
    "home/.claude/CLAUDE.md": "Answer briefly.\n",
    "repo/CLAUDE.md": "Follow @docs/style.md and @docs/gone.md\n",
    "repo/docs/style.md": "A comment says why.\n".repeat(100),
    "repo/.claude/rules/api.md": '---\npaths: ["src/api/**"]\n---\nValidate input.\n',
    "memory/MEMORY.md": times(203, (n) => `- [Fact ${n}](fact-${n}.md) — detail\n`).join(""),
  });
  const { page, region } = await open(box);
  await textOf(region("Loads at the start").locator(".path")).toBe(
    "~/.claude/CLAUDE.md\nCLAUDE.md\ndocs/style.md\nMEMORY.md",
  );
  const { files } = box.json(["context"]);
  const total = files.reduce((sum, { tokens }) => sum + tokens, 0);
  const parts = await page
    .locator(".bar > span")
    .evaluateAll((all) =>
      all.map((one) => [one.offsetWidth / one.parentNode.offsetWidth, getComputedStyle(one).backgroundColor]),
    );
  expect(parts.map(([share]) => share)).toEqual(files.map(({ tokens }) => expect.closeTo(tokens / total, 2)));
  expect(new Set(parts.map(([, colour]) => colour)).size).toBe(3);
  await textOf(page.locator("figcaption strong")).toBe(total.toLocaleString("en"));
  await textOf(region("Skipped")).toContain("docs/gone.md from CLAUDE.md:1");
  await textOf(page.locator(".stop")).toContain("never sees 3 lines, from line 201 on");
  await textOf(page.locator(".cut li")).toBe("Fact 201 — detail\nFact 202 — detail\nFact 203 — detail");
  await page.locator(".tree ul summary").click();
  await textOf(page.locator(".prose")).toContain("A comment says why.");

  await textOf(region("Loads when a matching file is opened")).toContain(".claude/rules/api.md");
  await page.getByLabel("If the agent opens").fill("README.md");
  await textOf(page.locator(".callout")).toContain("loads nothing more");
  await page.getByLabel("If the agent opens").fill("src/api/orders.ts");
  await page.reload();
  await textOf(region("Loads when this file is opened")).toContain("src/api/orders.ts matches src/api/**");
  await expectAccessible(page);
});

test("Projects lists each project with its notes and health, and opens another", async () => {
  const box = sandbox({ "memory/MEMORY.md": "- [Clay](clay.md) — gone\n", "shop/README.md": "A shop.\n" });
  box.run(["remember", "Prices are whole cents"], { cwd: "shop" });
  for (const name of ["shop", "vanished"]) addSession(box, ["Hello."], { cwd: box.path(name) });
  const { page, link } = await open(box, "#/projects");
  const row = (name) => page.getByRole("row").filter({ hasText: box.path(name) });
  await textOf(row("repo")).toMatch(/started here.*1 (error|warning)/s);
  await textOf(row("shop")).toMatch(/\s1\s+1%\s+1\s+today\s+healthy/);
  await textOf(row("vanished")).toContain("folder gone");
  await expectAccessible(page);
  await link("shop").click();
  await link("Notes").click();
  await page.reload();
  await textOf(page.locator(".list .summary")).toBe("Prices are whole cents");
});

test("Search finds notes and sessions while typing, and a hit opens the conversation at its passage", async () => {
  const box = sandbox({ "memory/sweets.md": noteText("Sweets", "Marzipan is in the top drawer."), "shop/x": "" });
  box.run(["remember", "The shop sells no marzipan"], { cwd: "shop" });
  const talk = times(300, (n) => (n === 200 ? "The marzipan ran out." : `Remark ${n}.`));
  addSession(box, [...talk, { run: "npm test" }], { host: "codex", title: "Long talk" });
  const { page, link, button, region } = await open(box, "#/search");
  await link(/Long talk/).waitFor();
  const query = page.getByRole("searchbox", { name: "Search" });
  await query.pressSequentially("marzi");
  await textOf(region("Results").locator("mark")).toMatch(/^marzipan\nmarzipan$/i);
  await expectAccessible(page);

  await link(/ran out/).click();
  await page.reload();
  const found = page.locator(".turn[aria-current=true]");
  await textOf(found).toContain("The marzipan ran out.");
  expect((await found.boundingBox()).y).toSatisfy((y) => y > 0 && y < page.viewportSize().height);
  await expectAccessible(page);
  await button(/Show earlier/).click();
  await button(/Show more/).click();
  await textOf(page.locator(".turns")).toMatch(/Remark 1\..*Remark 300\..*npm test/s);

  await page.goBack();
  await page.getByLabel("Look in").selectOption("notes");
  await page.getByLabel("All projects").check();
  await link(/shop · .*sells no/).click();
  await textOf(page.locator(".prose")).toBe("The shop sells no marzipan");
  await link("Search").click();
  await query.fill("mrazipan");
  await textOf(region("Results")).toMatch(/"mrazipan", so "marzipan" was used.*sells no/s);
  await query.fill("quince");
  await textOf(region("Results")).toContain("Nothing matches");
});

const OPEN_HIT = {
  async "the session had loaded"(page, hit) {
    await page.evaluate(() => (window.fetch = () => new Promise(() => {})));
    await hit.click();
    await page.locator("main .waiting").waitFor({ state: "attached" });
  },
  "the new view was drawn": (_, hit) =>
    hit.evaluate(({ href }) => {
      history.pushState(null, "", href);
      for (const type of ["hashchange", "pagehide"]) dispatchEvent(new Event(type));
      // The real reload comes later, and must not replace what was saved at this moment.
      Storage.prototype.setItem = () => {};
    }),
};

test.each(Object.keys(OPEN_HIT))("a hit is in view even if the page was reloaded before %s", async (moment) => {
  const box = sandbox();
  addSession(
    box,
    times(100, (n) => (n === 60 ? "The marzipan ran out." : `Remark ${n}.`)),
  );
  const { page, link } = await open(box, "#/search?q=marzipan");
  await link(/ran out/).waitFor();
  await OPEN_HIT[moment](page, link(/ran out/));
  await page.reload();
  const found = page.locator(".turn[aria-current=true]");
  await textOf(found).toContain("The marzipan ran out.");
  expect((await found.boundingBox()).y).toSatisfy((y) => y > 0 && y < page.viewportSize().height);
});

test("Review approves, edits and rejects, and shows the doctor's findings", async () => {
  const box = sandbox({
    "memory/MEMORY.md": "- [Clay](clay.md) — gone\n",
    "memory/glaze.md": noteText("Glazes", "Cone six."),
  });
  for (const task of ["Add a parser.", "Add a logger."]) {
    addSession(box, [task, "Done, with npm.", "No, never use npm here. Always use pnpm.", "Understood."]);
  }
  const { page, region } = await open(box, "#/review");
  const card = (words) => region("Queue").getByRole("listitem").filter({ hasText: words });
  const press = (words, name) => card(words).getByRole("button", { name }).click();
  await textOf(region("Health")).toContain("clay.md is missing");
  await press("pnpm", "Edit");
  await page.getByLabel("Text to write").fill("Install with pnpm only.");
  await page.getByLabel("Scope").selectOption("user");
  await expectAccessible(page);
  await press("pnpm", "Approve");
  await soon(() => box.exists("home/.claude/CLAUDE.md") && box.read("home/.claude/CLAUDE.md")).toContain("pnpm only");
  await press("clay.md", "Approve");
  await soon(() => box.read("memory/MEMORY.md")).not.toContain("clay.md");
  await press("glaze.md", "Reject");
  await textOf(region("Queue")).toContain("Nothing to review");
  expect(box.json(["review"])).toEqual([]);
  expect(box.read("memory/MEMORY.md")).not.toContain("glaze.md");
  await page.getByLabel("Include decided").check();
  await textOf(card("glaze.md")).toContain("decided before");
});

test("with nothing to show, or memory off, each view says so", async () => {
  const box = sandbox();
  const { ui, page } = await open(box);
  for (const [view, words] of Object.entries({
    context: "Nothing loads at the start",
    projects: "No project has notes or sessions yet",
    notes: "No notes yet",
    search: "No sessions yet",
    review: "No problems",
    history: "No changes yet",
    "session?id=none": "There is no such session",
    "notes?project=/nowhere": "is not a project",
    nonsense: "There is no such page",
  })) {
    await page.goto(`${ui.address}#/${view}`);
    await textOf(page.getByRole("main")).toContain(words);
  }
  box.write({ "home/.claude/settings.json": { autoMemoryEnabled: false } });
  await page.goto(`${ui.address}#/notes`);
  await textOf(page.getByRole("alert")).toMatch(/Auto memory is off.*carryover on/);
  await expectAccessible(page);
});

test("paths in a memory folder are shortened wherever the project keeps that folder", async () => {
  const box = sandbox({ "home/.claude/settings.json": { autoMemoryDirectory: "~/elsewhere/for-repo/notes" } });
  box.write({ "home/elsewhere/for-repo/notes/MEMORY.md": "- [Clay](clay.md) — gone\n" });
  const { region } = await open(box, "#/review");
  await textOf(region("Health").locator(".path")).toBe("…/notes/MEMORY.md:1");
});
