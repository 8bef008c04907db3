import { describe } from "vitest";
import { memorySuite } from "../postgres/memory-suite.ts";
import { tablesSuite } from "../postgres/tables-suite.ts";
import { realServer } from "./server.ts";

const server = realServer();

describe.each([
  ["a pool of one", { max: 1 }],
  ["serializable by default", { options: "-c default_transaction_isolation=serializable" }],
  ["a new session for each checkout, as behind a pooler", { maxUses: 1 }],
])("%s", async (name, options) => {
  const database = name.replace(/\W/g, "_");
  await server.pool().query(`CREATE DATABASE ${database}`);
  const pool = server.pool({ ...options, database });
  tablesSuite(pool);
  memorySuite(pool);
});
