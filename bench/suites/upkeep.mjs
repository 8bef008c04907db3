// `learn`, `init`, `sweep` and `purge` as whole processes, on generated sessions.
import fs from "node:fs";
import { createScratch } from "../../scripts/scratch.mjs";
import { writeSession } from "../../scripts/sessions/write.mjs";
import { carryover, report, timeAgainstNode, timeSideBySide } from "../measure.mjs";
import { createTextGenerator, generateTranscripts } from "../transcripts.mjs";

const OPENINGS = ["Don't", "Always", "Never", "No, use", "We keep"];

/** Sessions of ordinary work, and a fifth as many again in which the user corrects the agent. */
function fill(scratch, sessions) {
  const cwds = [scratch.cwd, ...["b", "c", "d"].map((name) => scratch.path(name))];
  generateTranscripts(scratch.home, { cwds, sessions, meanBytes: 30_000 });
  const { prose } = createTextGenerator(2);
  for (let n = 0; n < sessions / 5; n++) {
    const steps = OPENINGS.flatMap((opening) => [{ assistant: prose(200) }, { user: `${opening} ${prose(50)}` }]);
    writeSession(scratch.home, { cwd: scratch.cwd, steps });
  }
}

async function timeSessions(scratch, sessions) {
  fill(scratch, sessions);
  scratch.write({ "home/.claude/settings.json": { cleanupPeriodDays: 1 } });
  const label = `${sessions * 1.2} sessions`;
  const jobs = {
    learn: ["learn"],
    "sweep --dry-run": ["sweep", "--dry-run"],
    "purge --dry-run": ["purge", "--dry-run"],
  };
  const entries = Object.entries(jobs).map(([name, args]) => [name, () => carryover(args, scratch)]);
  for (const [name, ms] of Object.entries(await timeSideBySide(Object.fromEntries(entries), 3))) {
    report(`${name}, ${label}`, ms, { unit: "ms" });
  }
  const start = performance.now();
  carryover(["purge", "--yes"], scratch);
  report(`purge of one project in four, ${label}`, performance.now() - start, { unit: "ms" });
}

async function timeInit(scratch, files) {
  scratch.write({ "repo/README.md": "# Kiln\n\nA web shop.\n", "repo/package.json": { scripts: { test: "vitest" } } });
  for (let n = 0; n < files; n += 20) {
    fs.mkdirSync(scratch.path(`repo/m${n}`));
    for (let i = 0; i < 20; i++) fs.writeFileSync(scratch.path(`repo/m${n}/f${i}.ts`), "export {};\n");
  }
  const { ratio, ms } = await timeAgainstNode(scratch, () => carryover(["init", "--dry-run"], scratch), 7);
  report(`init --dry-run, ${files} files`, ratio, { ms });
}

for (const [time, size] of [
  [timeInit, 100],
  [timeInit, 10_000],
  [timeSessions, 250],
  [timeSessions, 2500],
]) {
  const scratch = createScratch();
  try {
    scratch.git(["init", "-q"]);
    await time(scratch, size);
  } finally {
    scratch.remove();
  }
}
