// Runs the tests that open data written by earlier releases. Arguments go to Vitest.
import { spawnSync } from "node:child_process";
import { buildRelease, RELEASES } from "./releases.mjs";

for (const version of Object.keys(RELEASES)) buildRelease(version);
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", "upgrade", ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1);
