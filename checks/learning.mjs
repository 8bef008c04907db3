// Scores `learn` on labelled histories, and fails under the targets.
//   node checks/learning.mjs FOLDER    (which holds score-learning.mjs and corrections.jsonl)
import { execFileSync } from "node:child_process";
import path from "node:path";
import { createScratch } from "../scripts/scratch.mjs";

const TARGETS = { found: 55, precision: 80 };

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node checks/learning.mjs FOLDER");
  process.exit(2);
}

const scratch = createScratch();
try {
  // The scorer passes on no managed folder, and would otherwise have this machine's read.
  const entry = new URL("../dist/index.js", import.meta.url);
  scratch.write({
    "entry.mjs": `import * as library from ${JSON.stringify(entry)};
      export const openMemory = (options) => library.openMemory({ ...options, managedDir: ${JSON.stringify(scratch.path("managed"))} });`,
  });
  const args = ["score-learning.mjs", "corrections.jsonl"].map((name) => path.resolve(folder, name));
  const output = execFileSync(process.execPath, [...args, scratch.path("entry.mjs")], {
    env: scratch.env,
    encoding: "utf8",
  });
  process.stdout.write(output);
  for (const [name, target] of Object.entries(TARGETS)) {
    if (Number(new RegExp(`${name}=([\\d.]+)`).exec(output)?.[1]) >= target) continue;
    console.error(`${name} is under its target of ${target}.`);
    process.exitCode = 1;
  }
} finally {
  scratch.remove();
}
