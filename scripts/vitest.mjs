import { spawnSync } from "node:child_process";

/** Runs Vitest projects with the calling script's arguments, and exits with its status. */
export function runVitest(...projects) {
  const selection = projects.map((name) => `--project=${name}`);
  const vitest = ["node_modules/vitest/vitest.mjs", "run", ...selection, ...process.argv.slice(2)];
  process.exit(spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1);
}
