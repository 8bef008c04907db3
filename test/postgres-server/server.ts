import pg from "pg";
import { afterAll } from "vitest";
import { startPostgres } from "../../scripts/postgres.mjs";

/** A server for one test file. `pool` makes pools that end with it. */
export function realServer() {
  const server = startPostgres();
  const pools = [];
  afterAll(async () => {
    await Promise.all(pools.map((pool) => pool.end()));
    server.remove();
  });
  function pool(options = {}) {
    pools.push(new pg.Pool({ ...server.config, ...options }));
    return pools.at(-1);
  }
  return { ...server, pool };
}
