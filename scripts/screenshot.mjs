// Makes docs/ui.png from the sample project. Run `npm run build` first.
import path from "node:path";
import { launchBrowser, startUi } from "./browser.mjs";
import { openSample } from "./sample.mjs";
import { writeSession } from "./sessions/write.mjs";

const NOTES = [
  ["feedback", "small-commits", "Keep each commit to one change."],
  ["feedback", "real-database", "Test orders against a real database."],
  ["project", "glaze-clock", "Glaze tests need the fake clock."],
  ["project", "invoice-numbers", "Invoices are numbered per year."],
  ["project", "firing-days", "Orders ship after Tuesday's firing."],
  ["project", "seconds", "Seconds are sold at half price."],
  ["reference", "carrier-rates", "Rates are in the carrier's portal."],
  ["user", "background", "Knows SQL well, and is new to CSS."],
];

const sample = openSample();
const browser = await launchBrowser();
let ui;
try {
  sample.write({
    "repo/CLAUDE.md": `${sample.read("repo/CLAUDE.md")}\n${[
      "- The shop is in `src/shop`, and the studio's own pages in `src/studio`.",
      "- Each pot is one of a kind: stock is 0 or 1, and a basket holds it for 20 minutes.",
      "- Change the schema only by a migration.",
    ].join("\n")}\n`,
    "repo/CLAUDE.local.md": "My database is on port 5544. Seed it before the browser tests, and never reset it.\n",
  });
  for (const [type, name, text] of NOTES) sample.run(["remember", text, "--type", type, "--name", name]);
  writeSession(sample.home, {
    cwd: sample.cwd,
    steps: [{ user: "Why do the glaze tests fail at night?" }, { assistant: "They read the real clock." }],
  });
  ui = await startUi(sample);
  const page = await browser.newPage({ viewport: { width: 1200, height: 874 } });
  await page.goto(`${ui.address}#/context?touch=src/api/orders.ts`);
  await page.getByRole("region", { name: "Loads when this file is opened" }).waitFor();
  // The sample is in a temporary folder, whose name would differ in each screenshot.
  await page.locator(".open-project").evaluate((label) => {
    [label.firstChild.textContent, label.lastChild.textContent] = ["kiln", "~/code/kiln"];
  });
  if ((await page.locator("body").innerText()).includes(sample.root)) throw new Error("A temporary path is showing.");
  await page.screenshot({ path: path.join(import.meta.dirname, "../docs/ui.png") });
} finally {
  await Promise.all([browser.close(), ui?.stop()]);
  sample.remove();
}
