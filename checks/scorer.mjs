// Runs a scorer on the built library, in a scratch home, and compares its figures with their minimums.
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
    // The scorers set the environment themselves, so a wrapper passes the managed folder as an option.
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

/** Makes the process fail if a figure is missing or below its minimum. */
export function score(scorer, data, minimums) {
  // The overall figures come last, so they replace the figures for each kind of question.
  const figures = new Map(
    [...run(scorer, data).matchAll(/(\S+)=([\d.]+)/g)].map(([, name, value]) => [name, Number(value)]),
  );
  for (const [name, minimum] of Object.entries(minimums)) {
    const figure = figures.get(name);
    const passes = figure >= minimum;
    console.log(
      `${path.basename(path.resolve(folder, data))}: ${name} ${figure} (minimum ${minimum}${passes ? "" : ", FAILED"})`,
    );
    if (!passes) process.exitCode = 1;
  }
}
