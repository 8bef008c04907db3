import { PGlite } from "@electric-sql/pglite";
import { afterAll } from "vitest";

/** PGlite has one connection, so this is a pool of one: whatever asks for a second client waits for ever. */
export function pglitePool() {
  const database = new PGlite();
  afterAll(() => database.close());
  const query = async (sql, values = []) =>
    values.length > 0 ? database.query(sql, values) : (await database.exec(sql)).at(-1);
  let free = Promise.resolve();
  return {
    query,
    on() {},
    connect: () =>
      new Promise((lend) => {
        free = free.then(() => new Promise((release) => lend({ query, release, on() {}, off() {} })));
      }),
  };
}
