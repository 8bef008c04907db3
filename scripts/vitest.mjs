import { spawnSync } from "node:child_process";

/** Runs one Vitest project with the calling script's arguments, and exits with its status. */
export function runVitest(project) {
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", project, ...process.argv.slice(2)];
  process.exit(spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1);
}
