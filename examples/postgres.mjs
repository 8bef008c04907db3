// One memory for each tenant, in PostgreSQL. PGHOST, PGUSER and the other usual variables name the database.
import { openMemory } from "carryover";
import { postgresStore } from "carryover/postgres";
import pg from "pg";

const pool = new pg.Pool();
const memoryOf = (namespace) => openMemory({ store: postgresStore(pool, { namespace }) });
const tenants = { acme: await memoryOf("acme"), globex: await memoryOf("globex") };

await tenants.acme.remember("Invoices are numbered per year");

for (const [name, memory] of Object.entries(tenants)) {
  const [hit] = await memory.search("invoice numbers");
  console.log(`${name}: ${hit?.description ?? "nothing"}`);
  await memory.close();
}
await pool.end();
