// Scores session search and recall at prompt time, and fails under the targets.
// usage: node checks/recall.mjs FOLDER   (the folder holds the scorers and their data; build first)
import { execFileSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createScratch } from "../scripts/scratch.mjs";

const CHECKS = [
  ["score.mjs", "locomo.jsonl", { "any@1": 76, "any@5": 94, "passage@5": 76 }],
  ["score.mjs", "beam-coding.jsonl.gz", { "any@5": 78 }],
  ["score-prompts.mjs", "prompts.jsonl", { found: 75, quiet: 93, precision: 85 }],
];

const folder = path.resolve(process.argv[2]);
const scratch = createScratch();
try {
  // The scorers choose the environment, so the managed folder is given another way.
  const library = pathToFileURL(path.join(import.meta.dirname, "../dist/index.js"));
  scratch.write({
    "entry.mjs": `import { openMemory as open } from ${JSON.stringify(library)};
      export const openMemory = (options) => open({ ...options, managedDir: ${JSON.stringify(scratch.path("managed"))} });`,
  });
  for (const [scorer, data, targets] of CHECKS) {
    const args = [path.join(folder, scorer), path.join(folder, data), scratch.path("entry.mjs")];
    const overall = execFileSync(process.execPath, args, { env: scratch.env, encoding: "utf8" })
      .trim()
      .split("\n")
      .at(-1);
    const scores = Object.fromEntries(overall.split(" ").map((figure) => figure.split("=")));
    const missed = Object.entries(targets).filter(([name, least]) => !(Number(scores[name]) >= least));
    console.log(`${data}: ${overall}${missed.map(([name, least]) => `; MISSED ${name} ≥ ${least}`).join("")}`);
    if (missed.length > 0) process.exitCode = 1;
  }
} finally {
  scratch.remove();
}
