export type { Pool } from "../changes/postgres/connection.ts";
export { type PostgresOptions, postgresStore } from "../changes/postgres/store.ts";
