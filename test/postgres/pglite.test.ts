import { memorySuite } from "./memory-suite.ts";
import { pglitePool } from "./pglite.ts";
import { tablesSuite } from "./tables-suite.ts";

const pool = pglitePool();
tablesSuite(pool);
memorySuite(pool);
