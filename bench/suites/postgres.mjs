// Saving and searching on a real server: in a database with one namespace, and in one with 10,000.
import pg from "pg";
import { openMemory } from "../../dist/index.js";
import { postgresStore } from "../../dist/postgres.js";
import { hasPostgres, startPostgres } from "../../scripts/postgres.mjs";
import { report, timeSideBySide } from "../measure.mjs";

const NAMESPACES = 10_000;
const fact = (n) => `Service ${n} keeps its queue in region ${n % 17}, and team ${n % 23} is on call for it`;
const open = (pool, namespace = "tenant") => openMemory({ env: {}, store: postgresStore(pool, { namespace }) });

async function save(memory, from, to) {
  for (let n = from; n < to; n++) await memory.remember(fact(n));
}

/** Gives each other namespace the rows that the first one has. */
async function addNamespaces(pool) {
  const others = `generate_series(2, ${NAMESPACES}) n`;
  await pool.query(`
    INSERT INTO carryover_namespaces SELECT 'tenant' || n, revision FROM carryover_namespaces, ${others};
    INSERT INTO carryover_files SELECT 'tenant' || n, path, revision, modified, content, ending FROM carryover_files, ${others};
    INSERT INTO carryover_changes (namespace, id, folders, paths, json)
      SELECT 'tenant' || n, id, folders, paths, json FROM carryover_changes, ${others};
    CHECKPOINT`);
}

async function firstSearch(pool) {
  const memory = await open(pool);
  await memory.search("queue region 3");
  await memory.close();
}

if (!hasPostgres()) {
  console.log("  Skipped: PostgreSQL is not installed.");
  process.exit();
}
const server = startPostgres();
const one = new pg.Pool(server.config);
const many = new pg.Pool({ ...server.config, database: "many" });
try {
  await one.query("CREATE DATABASE many");
  const [alone, crowded] = [await open(one), await open(many)];
  for (const memory of [alone, crowded]) await save(memory, 0, 10);
  await addNamespaces(many);

  async function compare(label, job) {
    const ms = await timeSideBySide({ one: (n) => job(alone, one, n), many: (n) => job(crowded, many, n) }, 101);
    report(`${label}, 10,000 namespaces against one`, ms.many / ms.one, { atMost: 1.5, ms: ms.many });
  }
  await compare("save", (memory, _, n) => memory.remember(fact(10 + n)));
  await compare("search", (memory, _, n) => memory.search(`queue of service ${n}`));
  await compare("open and first search of 112 notes", (_, pool) => firstSearch(pool));

  await save(alone, 112, 2000);
  const jobs = {
    save: (n) => alone.remember(fact(2000 + n)),
    "search after a save": (n) => alone.search(`queue of service ${n}`),
    "list all": () => alone.notes(),
    "open and first search": () => firstSearch(one),
  };
  for (const [label, ms] of Object.entries(await timeSideBySide(jobs, 7)))
    report(`${label}, 2,000 notes`, ms, { unit: "ms" });
  await Promise.all([alone.close(), crowded.close()]);
} finally {
  await Promise.all([one.end(), many.end()]);
  server.remove();
}
