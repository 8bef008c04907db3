// `carryover ui` in Chromium, with 10,000 notes and 3,000 sessions. A time ends when the answer has been painted.
import { launchBrowser, startUi } from "../../scripts/browser.mjs";
import { carryover, median, report } from "../measure.mjs";
import { createSample } from "../sample.mjs";
import { wordAt } from "../transcripts.mjs";

const sample = createSample({ notes: 10_000, sessions: 3000 });
const browser = await launchBrowser();

/** Runs in the page. It ends after the first frame in which `selector` matches. */
async function painted(selector) {
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(selector));
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now();
}

/** Starts a new server and times it until the view is painted. `then` receives the loaded page. */
async function launch(hash, selector, then) {
  const page = await browser.newPage();
  const start = performance.now();
  const ui = await startUi(sample);
  try {
    await page.goto(ui.address + hash, { waitUntil: "commit" });
    await page.evaluate(painted, selector);
    const ms = performance.now() - start;
    await then?.(page);
    return ms;
  } finally {
    await Promise.all([page.close(), ui.stop()]);
  }
}

async function timeLaunch(label, hash, selector, { runs = 5, ...target } = { atMost: 1000 }) {
  const times = [];
  while (times.length < runs) times.push(await launch(hash, selector));
  report(`from the command to ${label}`, median(times), { unit: "ms", ...target });
}

/** Times the first visit to a view, a moment after a new server has shown another one. */
async function timeVisit(label, hash, selector) {
  const times = [];
  const from = hash === VIEWS.Context[0] ? VIEWS.History : VIEWS.Context;
  while (times.length < 3) {
    await launch(...from, async (page) => {
      await page.waitForTimeout(READING_MS);
      const start = await page.evaluate((to) => {
        location.hash = to;
        return performance.now();
      }, hash);
      times.push((await page.evaluate(painted, selector)) - start);
    });
  }
  report(`from a click to ${label}`, median(times), { unit: "ms", atMost: 1000 });
}

/** Types each text into the field, a key at a time. `shown` matches once a key has had its effect. */
async function timeKeys(page, label, field, shown, texts) {
  // Timed inside the page, so that driving the browser adds nothing.
  await page.evaluate(`onkeydown = ({ timeStamp }) => {
    window.took = (${painted})(${JSON.stringify(shown)}).then((end) => end - timeStamp);
  }; undefined`);
  const times = [];
  for (const text of texts) {
    await page.getByLabel(field, { exact: true }).fill("");
    for (const key of text) {
      await page.keyboard.press(key);
      times.push(await page.evaluate(() => window.took));
    }
  }
  const sorted = times.toSorted((a, b) => a - b);
  const [p95, slowest] = [sorted[Math.floor(times.length * 0.95)], sorted.at(-1)].map(Math.round);
  const note = `95th percentile ${p95}, slowest ${slowest}, of ${times.length}`;
  report(`from a keystroke to ${label}`, median(times), { unit: "ms", atMost: 100, note });
}

const queries = Array.from({ length: 8 }, (_, n) => [20 + n, 300 + 17 * n, 2000 + 91 * n].map(wordAt).join(" "));
const RESULTS = "[aria-label=Results][aria-busy=false]";

const READING_MS = 2000;
/** The address of each view, and a selector that matches once it shows its content. */
const VIEWS = {
  Projects: ["#/projects", ".projects tbody tr"],
  Context: ["#/context", ".bar"],
  Notes: ["#/notes", ".list .row"],
  Sessions: ["#/sessions", ".timeline .row"],
  "one session": [`#/session?id=${sample.sessions[0].id}`, ".turn"],
  "search results": [`#/search?q=${queries[0]}`, RESULTS],
  Review: ["#/review", "[aria-label=Queue]"],
  History: ["#/history", ".card .action"],
};

try {
  await timeLaunch("Context, with no cache", ...VIEWS.Context, { runs: 1, atMost: 1000 });
  await timeLaunch("a progress bar, with no cache", VIEWS.Sessions[0], "progress", { runs: 1 });
  await timeLaunch("search results, while the index is built", ...VIEWS["search results"], { runs: 1 });
  carryover(["remember", "Invoices are numbered per year"], sample);
  await timeLaunch("Review, with no cached facts", ...VIEWS.Review, { runs: 1 });
  for (const [label, view] of Object.entries(VIEWS)) {
    await timeLaunch(label, ...view);
    await timeVisit(label, ...view);
  }
  await launch("#/search", "[type=search]", async (page) => {
    await timeKeys(page, "search results", "Search", RESULTS, queries);
    await page.getByRole("link", { name: "Notes", exact: true }).click();
    await page.evaluate(painted, ".list .row");
    await timeKeys(page, "the filtered notes", "Filter notes", ".list", queries.slice(0, 3));
  });
} finally {
  await browser.close();
  sample.remove();
}
