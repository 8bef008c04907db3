// Search and recall, as whole processes and warm, on generated notes and transcripts.
// The comparison with qmd needs Node 22: set BENCH_NODE22 to the folder that holds that `node`.
import fs from "node:fs";
import path from "node:path";
import { openMemory } from "../../dist/index.js";
import { CLI } from "../../scripts/scratch.mjs";
import { installTool } from "../../scripts/tools.mjs";
import { carryover, report, runProcess, timeAgainstNode, timeSideBySide } from "../measure.mjs";
import { createSample } from "../sample.mjs";
import { generateTranscripts, wordAt } from "../transcripts.mjs";

/** A different query on each run: one very common word, and two rarer ones. */
const query = (run) => [40 + (run % 30), 150 + 7 * run, 1500 + 31 * run].map(wordAt).join(" ");

const rareQuery = (run) => [5000 + 31 * run, 9000 + 53 * run].map(wordAt).join(" ");

function timed(job) {
  const start = performance.now();
  return { result: job(), ms: performance.now() - start };
}

async function inSample(notes, measure) {
  const scratch = createSample({ notes });
  try {
    await measure(scratch);
  } finally {
    scratch.remove();
  }
}

async function wholeProcess(scratch, label, atMost) {
  for (const [words, makeQuery] of Object.entries({ mixed: query, rare: rareQuery })) {
    const { ratio, ms } = await timeAgainstNode(scratch, (run) => carryover(["search", makeQuery(run)], scratch));
    report(`search for ${words} words, ${label}`, ratio, { atMost: atMost[words], ms });
  }
}

function firstPass(scratch, bytes) {
  scratch.write({ "peak.cjs": "process.on('exit', () => console.log(process.resourceUsage().maxRSS))" });
  const args = ["-r", scratch.path("peak.cjs"), CLI, "search", query(0), "--in", "sessions"];
  const { result, ms } = timed(() => runProcess(process.execPath, args, scratch));
  report(`first pass over ${(bytes / 1e9).toFixed(2)} GB of transcripts`, bytes / 1000 / ms, {
    unit: "MB/s",
    atLeast: 130,
    ms,
  });
  report("its cache", fs.statSync(scratch.path("home/.carryover/cache/sessions.db")).size / 1e6, {
    unit: "MB",
    atMost: 80,
  });
  report("its peak memory", Number(result.stdout.trim().split("\n").at(-1)) / 1000, { unit: "MB", atMost: 300 });
}

async function warm(scratch) {
  const memory = await openMemory(scratch);
  await memory.search(query(0));
  const times = await timeSideBySide({
    notes: (run) => memory.search(query(run), { in: "notes" }),
    recall: (run) => memory.recall(`why does ${query(run)} fail`),
    keystroke: (run) => memory.search(query(run).slice(0, 2 + run), { prefix: true }),
  });
  await memory.close();
  report("warm search, 10,000 notes", times.notes, { unit: "ms" });
  report("warm recall, 10,000 notes", times.recall, { unit: "ms" });
  report("warm search on a keystroke, 10,000 notes and 3,000 sessions", times.keystroke, { unit: "ms", atMost: 100 });
}

async function againstQmd(scratch) {
  const ours = timed(() => carryover(["search", query(0)], scratch)).ms;
  const node22 = process.env.BENCH_NODE22;
  if (!node22)
    return report("first index, 10,000 notes", ours, { unit: "ms", note: "set BENCH_NODE22 to compare with qmd" });
  const PATH = node22 + path.delimiter + process.env.PATH;
  const bin = installTool("@tobilu/qmd@2.8.3", "qmd", { ...process.env, PATH });
  const qmd = (...args) => runProcess(bin, args, { cwd: scratch.cwd, env: { ...scratch.env, PATH } });
  const theirs = timed(() => qmd("collection", "add", scratch.memoryDir, "--name", "notes")).ms;
  report("first index, 10,000 notes: times as fast as qmd", theirs / ours, {
    atLeast: 5,
    ms: ours,
    note: `qmd ${theirs.toFixed(0)} ms`,
  });
  const cold = await timeSideBySide(
    { ours: (run) => carryover(["search", query(run)], scratch), qmd: (run) => qmd("search", query(run)) },
    9,
  );
  report("search, 10,000 notes: times as fast as qmd", cold.qmd / cold.ours, {
    atLeast: 5,
    ms: cold.ours,
    note: `qmd ${cold.qmd.toFixed(0)} ms`,
  });
}

const addSessions = (scratch, sessions) => generateTranscripts(scratch.home, { cwds: [scratch.cwd], sessions });

await inSample(200, async (scratch) => {
  addSessions(scratch, 300);
  await wholeProcess(scratch, "200 notes and 300 sessions", { mixed: 3, rare: 2.2 });
});
await inSample(2000, async (scratch) => {
  firstPass(scratch, addSessions(scratch, 3000).bytes);
  await wholeProcess(scratch, "2,000 notes and 3,000 sessions", { mixed: 5, rare: 3 });
});
await inSample(10_000, async (scratch) => {
  await againstQmd(scratch);
  addSessions(scratch, 3000);
  await warm(scratch);
});
