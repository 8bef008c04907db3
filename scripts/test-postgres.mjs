// Runs the tests that start a real PostgreSQL server. Arguments go to Vitest.

import { hasPostgres } from "./postgres.mjs";
import { runVitest } from "./vitest.mjs";

if (!hasPostgres()) {
  console.error("PostgreSQL is not installed. On Debian: apt-get install postgresql");
  process.exit(2);
}
runVitest("postgres");
