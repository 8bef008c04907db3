// Runs the tests that start a real PostgreSQL server. Arguments go to Vitest.
import { spawnSync } from "node:child_process";
import { hasPostgres } from "./postgres.mjs";

if (!hasPostgres()) {
  console.error("PostgreSQL is not installed. On Debian: apt-get install postgresql");
  process.exit(2);
}
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", "postgres", ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1);
