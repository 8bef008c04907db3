export type SqlValue = string | number | null | Uint8Array;

/**
 * What each SQLite library provides. The parameters of a statement are either all `?` or all numbered, as in `?1`. An
 * integer above 2^53 is read as the nearest number. An error of a statement has a `code` such as `SQLITE_BUSY`.
 */
export interface Connection {
  exec(sql: string): void;
  run(sql: string, ...params: SqlValue[]): { changes: number; lastInsertRowid: number };
  all<Row>(sql: string, ...params: SqlValue[]): Row[];
  close(): void;
}
