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

try {
  await timeLaunch("Context, with no cache", "", ".bar", { runs: 1, atMost: 1000 });
  await timeLaunch("search results, with no cache", `#/search?q=${queries[0]}`, RESULTS, { runs: 1 });
  carryover(["search", queries[0]], sample);
  await timeLaunch("Context", "", ".bar");
  await timeLaunch("Projects", "#/projects", "tbody tr");
  await timeLaunch("Notes", "#/notes", ".list .row");
  await timeLaunch("search results", `#/search?q=${queries[0]}`, RESULTS);
  await timeLaunch("Review, with no cached facts", "#/review", "[aria-label=Queue]", { runs: 1 });
  await timeLaunch("Review", "#/review", "[aria-label=Queue]");
  await launch("#/search", ".hits", async (page) => {
    await timeKeys(page, "search results", "Search", RESULTS, queries);
    await page.getByRole("link", { name: "Notes", exact: true }).click();
    await page.evaluate(painted, ".list .row");
    await timeKeys(page, "the filtered notes", "Filter notes", ".list", queries.slice(0, 3));
  });
} finally {
  await browser.close();
  sample.remove();
}
