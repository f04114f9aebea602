export type SqlValue = string | number | Uint8Array | null;

export interface Query {
  /** The same array each time that one line of code runs, so a driver can keep a prepared statement for it. */
  parts: TemplateStringsArray;
  values: SqlValue[];
}

/** A query whose values are bound, never pasted. Write what both SQLite and PostgreSQL accept. */
export function sql(parts: TemplateStringsArray, ...values: SqlValue[]): Query {
  return { parts, values };
}

/** The store's one interface. There are no open transactions: use one statement with `RETURNING`, or a batch. */
export interface Database {
  all<Row>(query: Query): Promise<Row[]>;
  /** The same without waiting, where the store is in this process. */
  allNow?<Row>(query: Query): Row[];
  first<Row>(query: Query): Promise<Row | undefined>;
  /** Resolves to the number of rows changed. */
  run(query: Query): Promise<number>;
  /** Runs all of the queries or none, and resolves to the number of rows that each changed. */
  batch(queries: Query[]): Promise<number[]>;
  /** Every write survives a crash of the gateway. Once this resolves, those made so far survive a power cut too. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

/** One step of the schema. Once released it never changes: a later step alters what it made. */
export interface Migration {
  name: string;
  /** `serialKey` is the column type of a primary key that counts upwards. */
  statements(types: { serialKey: string }): string;
}
