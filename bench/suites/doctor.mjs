// `doctor` as a whole process against two other linters, and `doctor`, `audit` and `review` as the notes grow.
import path from "node:path";
import { createScratch } from "../../scripts/scratch.mjs";
import { installTool } from "../../scripts/tools.mjs";
import { layOut, readCases } from "../../test/parity/cases.mjs";
import { carryover, median, report, runProcess, timeSideBySide } from "../measure.mjs";

const PEERS = {
  "@yawlabs/ctxlint": ["0.14.1", "ctxlint", ["--format", "json"]],
  "claude-code-lint": ["0.5.0", "claudelint", ["check-all", "--format", "json", "--no-cache"]],
};
const FINDINGS = [0, 1];
const scratch = createScratch();

/** Notes of some 60 words from a vocabulary of 5,000, each naming a file. One file in ten is gone. */
function withNotes(count) {
  let seed = 1;
  function random() {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  }
  const word = () =>
    Array.from(Math.floor(5000 ** random()).toString(20), (c) => "bakotumisedalinorupe"[Number.parseInt(c, 20)]).join(
      "a",
    );
  const words = (n) => Array.from({ length: n }, word).join(" ");
  const files = { "repo/CLAUDE.md": Array.from({ length: 100 }, () => `- Always ${words(8)}.\n`).join("") };
  const memory = "home/.claude/projects/{slug}-repo/memory";
  const entries = Array.from({ length: count }, (_, n) => {
    const description = words(10);
    const body = `${description}, in \`src/m${n % 500}.ts\`.\n\n**Why:** ${words(50)}.\n`;
    files[`${memory}/n${n}.md`] =
      `---\nname: n${n}\ndescription: ${description}\nmetadata:\n  type: project\n---\n\n${body}`;
    return `- [Note ${n}](n${n}.md) — ${description}\n`;
  });
  files[`${memory}/MEMORY.md`] = entries.join("");
  return { files, empty: Array.from({ length: 450 }, (_, n) => `repo/src/m${n}.ts`) };
}

const layOutAlone = (test) => layOut(test, path.join(scratch.root, "case"));

async function againstPeers(label, tests) {
  const rows = [];
  for (const test of tests) {
    const place = { ...layOutAlone(test), ok: FINDINGS };
    const jobs = { own: () => carryover(["doctor", "--json"], place) };
    for (const [name, [version, bin, args]] of Object.entries(PEERS)) {
      const script = installTool(`${name}@${version}`, bin);
      jobs[name] = () =>
        runProcess(process.execPath, [script, ...args], { ...place, env: { ...place.env, NO_UPDATE_NOTIFIER: "1" } });
    }
    rows.push(await timeSideBySide(jobs, 3));
  }
  for (const name of Object.keys(PEERS)) {
    const ratios = rows.map((row) => row[name] / row.own);
    const [ms, theirs] = ["own", name].map((key) => median(rows.map((row) => row[key])));
    const note = `theirs ${theirs.toFixed(0)} ms; least ${Math.min(...ratios).toFixed(2)}×`;
    report(`doctor against ${name}, ${label}`, median(ratios), { atLeast: 2, ms, note });
  }
}

try {
  const repos = process.env.BENCH_REPOS && readCases(process.env.BENCH_REPOS);
  await againstPeers(repos ? `median of ${repos.length} real repositories` : "20 notes", repos || [withNotes(20)]);
  for (const count of [100, 1000, 10_000]) {
    const place = { ...layOutAlone(withNotes(count)), ok: FINDINGS };
    const jobs = ["doctor", "audit", "review"].map((name) => [name, () => carryover([name, "--json"], place)]);
    for (const [name, ms] of Object.entries(await timeSideBySide(Object.fromEntries(jobs), 1)))
      report(`${name}, ${count} notes`, ms, { unit: "ms" });
  }
} finally {
  scratch.remove();
}
