import { CarryoverError, errorCode, errorMessage } from "../../system/errors.ts";

interface Client {
  query(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  release(destroy?: boolean): void;
  on(event: "error", listener: (error: Error) => void): unknown;
  off(event: "error", listener: (error: Error) => void): unknown;
}

/** The part of `pg.Pool` that the store uses. */
export interface Pool {
  connect(): Promise<Client>;
  on(event: "error", listener: (error: Error) => void): unknown;
}

export type Query = <Row>(sql: string, ...values: unknown[]) => Promise<Row[]>;

const HINTS: Record<string, string> = {
  "42501": "The role must be able to read and write the carryover_ tables, and on first use to create them.",
  "25006": "Connect to the primary server.",
};

/** Returns the server's error code, such as `42P01`. */
export const sqlState = (error: unknown): string | undefined => errorCode((error as Error | undefined)?.cause);

function databaseError(cause: unknown, hint?: string): CarryoverError {
  // If every address of a host refuses the connection, the error has a code and no message.
  return new CarryoverError("external", `PostgreSQL failed: ${errorMessage(cause) || errorCode(cause)}.`, {
    hint: hint ?? HINTS[errorCode(cause) ?? ""] ?? "Nothing was changed. Check the database, and try again.",
    cause,
  });
}

/** Lends one client to `work`. Once a statement has failed, so does each later one, even if `work` caught the error. */
export async function withClient<T>(pool: Pool, work: (query: Query) => Promise<T>): Promise<T> {
  const client = await pool.connect().catch((cause) => Promise.reject(databaseError(cause)));
  let failed: CarryoverError | undefined;
  // The pool does not listen to a client that is checked out, and an unhandled error event ends the process.
  const onError = (cause: Error): void => {
    failed ??= databaseError(cause);
  };
  client.on("error", onError);
  let isReusable = true;
  try {
    return await work(async <Row>(sql: string, ...values: unknown[]) => {
      if (failed) throw failed;
      try {
        return (await client.query(sql, values)).rows as Row[];
      } catch (cause) {
        failed = databaseError(cause, sql === "COMMIT" ? "The change may or may not have been saved." : undefined);
        // After a timeout or a lost connection, the client's state is unknown.
        isReusable = /^(?!08|57P)\d\w{4}$/.test(errorCode(cause) ?? "");
        throw failed;
      }
    });
  } catch (error) {
    if (isReusable) isReusable = await client.query("ROLLBACK").then(Boolean, () => false);
    throw error;
  } finally {
    client.release(!isReusable);
    client.off("error", onError);
  }
}

/** Sets READ COMMITTED, whatever the server's default, so that statements see what the lock's last holder committed. */
export const inTransaction = <T>(pool: Pool, work: (query: Query) => Promise<T>): Promise<T> =>
  withClient(pool, async (query) => {
    await query("BEGIN ISOLATION LEVEL READ COMMITTED");
    const result = await work(query);
    await query("COMMIT");
    return result;
  });
