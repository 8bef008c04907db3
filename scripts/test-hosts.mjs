// Runs the tests that drive real agent clients against scripted models. Arguments go to Vitest.
import { spawnSync } from "node:child_process";
import { isolate } from "./isolate.mjs";
import { CLIENTS, installClient } from "./tools.mjs";

for (const name of Object.keys(CLIENTS)) installClient(name);
isolate();
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", "clients", ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1);
