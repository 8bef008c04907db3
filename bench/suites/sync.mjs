// `sync` as a whole process, with 2,000 notes and a bare repository on the same disk.
import fs from "node:fs";
import { createScratch } from "../../scripts/scratch.mjs";
import { carryover, report, timeAgainstNode } from "../measure.mjs";

const NOTES = 2000;
const [a, b] = [createScratch(), createScratch()];
const remote = a.path("remote.git");
const note = (n) => `---\ntype: project\n---\n\nFact ${n}. ${`Module ${n} keeps its queue small. `.repeat(20)}\n`;

async function time(label, job, { runs = 5, atMost } = {}) {
  const { ratio, ms } = await timeAgainstNode(a, job, runs);
  report(`${label}, ${NOTES} notes`, ratio, { ms, atMost });
}

try {
  a.git(["init", "-q", "--bare", remote]);
  const numbers = Array.from({ length: NOTES }, (_, n) => n);
  a.write(Object.fromEntries(numbers.map((n) => [`memory/fact-${n}.md`, note(n)])));
  a.write({ "memory/MEMORY.md": numbers.map((n) => `- [Fact ${n}](fact-${n}.md) — detail ${n}\n`).join("") });
  carryover(["remember", "This save folds the index"], a);
  for (const machine of [a, b]) carryover(["sync", remote, "--name", "bench"], machine);

  await time("sync with nothing to do", () => carryover(["sync"], a), { runs: 21, atMost: 10 });
  await time("sync --status", () => carryover(["sync", "--status"], a), { runs: 11 });
  function send(run) {
    fs.appendFileSync(a.path("memory/fact-1.md"), `Line ${run}\n`);
    carryover(["sync"], a);
  }
  await time("sync that sends one edit", send);
  await time("two syncs: one edit is sent, and then received", (run) => {
    send(run);
    carryover(["sync"], b);
  });
} finally {
  a.remove();
  b.remove();
}
