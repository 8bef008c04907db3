// usage: node worker.mjs NAMESPACE NAME COUNT
// Saves notes until each is acknowledged, and prints the name of each that was.
import { setTimeout as sleep } from "node:timers/promises";
import { CarryoverError, openMemory } from "carryover";
import { postgresStore } from "carryover/postgres";
import pg from "pg";

const [namespace, name, count] = process.argv.slice(2);
const pool = new pg.Pool();
const memory = await openMemory({ store: postgresStore(pool, { namespace }) });
for (let n = 0; n < Number(count); ) {
  try {
    console.log((await memory.remember(`Worker ${name} learned fact ${n}`)).name);
    n++;
  } catch (error) {
    if (!(error instanceof CarryoverError && error.code === "external")) throw error;
    console.error(error.message);
    await sleep(100);
  }
}
await memory.close();
await pool.end();
