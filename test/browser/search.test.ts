import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { noteText } from "../ui/support.ts";
import { expectAccessible, open, soon, textOf } from "./support.ts";

const FILLER = "Some plain filler.\n\n".repeat(150);

const marksInView = (page) =>
  page.locator("mark").evaluateAll((marks) =>
    marks.flatMap((mark) => {
      const { top, bottom } = mark.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight ? mark.textContent : [];
    }),
  );

test("a hit opens with its words marked and in view: stemmed, corrected, unfinished, quoted or in a command", async () => {
  const text = `One migration.\n\n${FILLER}We **ran** the \`migrations\` of the warehouse, to be safe.\n\n${FILLER}`;
  const box = sandbox({ "memory/long.md": noteText("Long note", text) });
  addSession(box, ["Go on.", text, { run: "make zeppelin" }], { title: "Long talk" });
  const { page, ui, link } = await open(box);
  async function expectMarks(query, hit, words) {
    await page.goto(`${ui.address}#/search?q=${encodeURIComponent(query)}`);
    await link(hit).press("Enter");
    await page.locator(".prose").first().waitFor();
    await soon(() => marksInView(page)).toEqual(words);
  }
  for (const hit of [/^long /, /^Long talk/]) {
    await expectMarks("running migration", hit, ["ran", "migrations"]);
    await expectMarks("warheouse", hit, ["warehouse"]);
    await expectMarks("wareh", hit, ["warehouse"]);
    await expectMarks("to be", hit, ["to be"]);
    await expectMarks('"of the warehouse"', hit, ["of the warehouse"]);
  }
  await expectMarks("zeppelins", /^Long talk/, ["zeppelin"]);
});

test("a finished query gives the hits of the command line, with lines of instruction files", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": `Keep the port closed.\n\n${FILLER}Ask before you open a port.\n\n${FILLER}`,
    "memory/port.md": noteText("Ports", "The port has to be 8080."),
    "memory/portal.md": noteText("Portal", "The portal is beautiful, as is its beacon."),
  });
  const { page, link, region } = await open(box, "#/search");
  const query = page.getByRole("searchbox");
  const titles = region("Results").and(page.locator("[aria-busy=false]")).locator("strong");
  const memory = await box.open();
  for (const words of ["to be", "port", "beautiful port", "portal"]) {
    const hits = await memory.search(words, { withInstructions: true, correct: true });
    await query.fill(words);
    await textOf(titles).toBe(hits.map((hit) => hit.name ?? `${path.basename(hit.path)}:${hit.line}`).join("\n"));
  }
  await query.fill("beaco");
  await textOf(titles).toBe("portal");
  await query.fill("beau");
  await query.press("Enter");
  await textOf(region("Results")).toContain("Nothing matches");

  await query.fill("port");
  await link(/CLAUDE\.md:303/).click();
  await textOf(page.locator("h1")).toBe("CLAUDE.md");
  await soon(() => marksInView(page)).toEqual(["port"]);
  expect((await page.getByText("Ask before").boundingBox()).y).toBeLessThan(page.viewportSize().height);
  await expectAccessible(page);
});

test("Notes only lists no sessions, and the arrow keys get past a hit whose project is gone", async () => {
  const box = sandbox({ "memory/own.md": noteText("Own", `A quince. ${FILLER}`), "shop/x": "" });
  box.run(["remember", "Quince, quince and quince", "--name", "lost"], { cwd: "shop" });
  addSession(box, ["Sell it."], { cwd: box.path("shop") });
  addSession(box, ["Pick a quince."]);
  fs.rmSync(box.path("shop"), { recursive: true });
  const { page, link, region } = await open(box, "#/search");
  await link(/Pick a quince/).waitFor();
  await page.getByLabel("Look in").selectOption("notes");
  await textOf(page.getByRole("main")).toContain("Type to search the notes");
  expect(await page.locator(".hits").count()).toBe(0);

  await page.getByLabel("All projects").check();
  await page.getByRole("searchbox").fill("quince");
  await textOf(region("Results").locator(".title")).toMatch(/^lost\s+a project that is gone.*\nown\s+repo[^\n]*$/);
  await page.keyboard.press("ArrowDown");
  await textOf(page.locator(":focus strong")).toBe("own");
});
