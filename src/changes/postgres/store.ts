import { CarryoverError } from "../../system/errors.ts";
import type { Store } from "../store.ts";
import { busyError, LOCK_TIMEOUT_MS, WriteQueue } from "../write-queue.ts";
import { inTransaction, type Pool, type Query, sqlState, withClient } from "./connection.ts";
import { createReader } from "./reader.ts";
import { remaskHistory } from "./remask.ts";
import { checkVersion, withSchema } from "./schema.ts";
import { createTransaction } from "./transaction.ts";

export interface PostgresOptions {
  /** Whose memory this is, such as a tenant's or a user's id. */
  namespace: string;
}

const MAX_NAMESPACE_BYTES = 1024;
const LOCK_TIMED_OUT = "55P03";

// These settings last for one transaction. They make a frozen worker lose the lock, and make a commit wait for the
// disk. The table's id in the lock key separates this namespace from one of the same name in another schema.
const lockStatement = (lockFunction: string): string => `
  SELECT version,
    set_config('lock_timeout', '${LOCK_TIMEOUT_MS}', true),
    set_config('idle_in_transaction_session_timeout', '${LOCK_TIMEOUT_MS / 2}', true),
    CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END,
    ${lockFunction}(hashtextextended($1, tableoid::bigint))::text AS taken
  FROM carryover_format`;

/** Writers wait here without a client, so that a busy namespace takes up one connection and not the whole pool. */
const queuesByPool = new WeakMap<Pool, WriteQueue>();

function getQueue(pool: Pool): WriteQueue {
  const queue = queuesByPool.get(pool) ?? new WriteQueue();
  // The pool emits an error when an idle client loses its connection. Without a listener, that would end the process.
  if (!queuesByPool.has(pool)) pool.on("error", () => {});
  queuesByPool.set(pool, queue);
  return queue;
}

function checkArguments(pool: Pool, namespace: unknown): void {
  if (typeof pool?.connect !== "function" || "connectionParameters" in pool) {
    throw new CarryoverError("bad-input", "postgresStore needs a pool.", { hint: "Pass `new pg.Pool(…)`." });
  }
  // Half of a surrogate pair would reach the server as U+FFFD, and two namespaces would become one.
  const isText = typeof namespace === "string" && /^[^\0\ud800-\udfff]+$/u.test(namespace);
  if (!isText || Buffer.byteLength(namespace) > MAX_NAMESPACE_BYTES) {
    const message = `A namespace must be text of 1 to ${MAX_NAMESPACE_BYTES} bytes, with no NUL.`;
    throw new CarryoverError("bad-input", message, { hint: "Pass `{ namespace }` with the id of the tenant or user." });
  }
}

/** Stores notes, their index and their history in PostgreSQL. Creating one is cheap. It never closes the pool. */
export function postgresStore(pool: Pool, options: PostgresOptions): Store {
  const namespace = options?.namespace;
  checkArguments(pool, namespace);
  const queue = getQueue(pool);
  const name = `the namespace ${JSON.stringify(namespace)}`;

  async function lock(query: Query, wait: boolean): Promise<void> {
    const sql = lockStatement(wait ? "pg_advisory_xact_lock" : "pg_try_advisory_xact_lock");
    const [row] = await query<{ version: number; taken: string }>(sql, namespace).catch((error) => {
      throw sqlState(error) === LOCK_TIMED_OUT ? busyError(name) : error;
    });
    checkVersion(row);
    if (row?.taken === "false") throw busyError(name);
  }

  const queryOutsideTransaction: Query = (sql, ...values) =>
    withSchema(pool, () => withClient(pool, (query) => query(sql, ...values)));
  const write: Store["write"] = (work, { wait = true } = {}) =>
    queue.run(name, wait, () =>
      withSchema(pool, () =>
        inTransaction(pool, async (query) => {
          await lock(query, wait);
          await remaskHistory(query, namespace);
          return work(createTransaction(query, namespace));
        }),
      ),
    );
  return { offDisk: true, ...createReader(queryOutsideTransaction, namespace, write), write };
}
