// Runs a scorer on the built library, in a scratch home, and sets its figures beside their targets.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { createScratch } from "../scripts/scratch.mjs";

const [script, folder] = process.argv.slice(1);
if (!folder) {
  console.error(`usage: node checks/${path.basename(script)} FOLDER`);
  process.exit(2);
}

function run(scorer, data) {
  const scratch = createScratch();
  try {
    // The scorers choose the environment, so the managed folder is given another way.
    scratch.write({
      "entry.mjs": `import { openMemory as open } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
        export const openMemory = (options) => open({ ...options, managedDir: ${JSON.stringify(scratch.path("managed"))} });`,
    });
    const args = [path.resolve(folder, scorer), path.resolve(folder, data), scratch.path("entry.mjs")];
    return execFileSync(process.execPath, args, { env: scratch.env, encoding: "utf8" });
  } finally {
    scratch.remove();
  }
}

/** The process will fail if a figure is missing, or is more than `slack` under its target. */
export function score(scorer, data, targets, slack = 0) {
  // The overall figures come last, and so replace those of the parts.
  const figures = new Map(
    [...run(scorer, data).matchAll(/(\S+)=([\d.]+)/g)].map(([, name, value]) => [name, Number(value)]),
  );
  for (const [name, target] of Object.entries(targets)) {
    const figure = figures.get(name);
    const passes = figure >= target - slack;
    const verdict = figure >= target ? "" : passes ? ", just under" : ", MISSED";
    console.log(`${data}: ${name} ${figure} (target ${target}${verdict})`);
    if (!passes) process.exitCode = 1;
  }
}
