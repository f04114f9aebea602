import { createHash } from "node:crypto";
import { Problem } from "../core/errors.ts";
import type { SqlValue } from "../store/database.ts";

export interface Table {
  name: string;
  columns: string[];
}

/** One end of a copy, inside a transaction. A row has its values in the order of the table's columns. */
export interface Side {
  read(table: Table): AsyncIterable<SqlValue[]> | Iterable<SqlValue[]>;
  write(table: Table, rows: SqlValue[][]): Promise<void>;
}

export type RowCounts = Record<string, number>;

const MOST_ROWS_AT_ONCE = 500;
const MOST_BYTES_AT_ONCE = 16 * 1024 * 1024;

export const columnsOf = ({ columns }: Table): string => columns.map((column) => `"${column}"`).join(", ");

/** A sum of the rows' hashes, which the two databases' ways of sorting cannot change. */
class Digest {
  rows = 0;
  sum = 0n;

  add(row: SqlValue[]): void {
    const hash = createHash("sha256");
    for (const value of row) {
      if (value instanceof Uint8Array) hash.update(`${value.length}:`).update(value);
      else hash.update(`${JSON.stringify(value)},`);
    }
    this.rows++;
    this.sum += BigInt(`0x${hash.digest("hex")}`);
  }
}

/** Copies tables into empty ones, then reads every row back and compares it. */
export async function copyTables(tables: Table[], from: Side, to: Side): Promise<RowCounts> {
  const counts: RowCounts = {};
  for (const table of tables) {
    const [sent, arrived] = [new Digest(), new Digest()];
    let [lot, bytes]: [SqlValue[][], number] = [[], 0];
    for await (const row of from.read(table)) {
      sent.add(row);
      for (const value of row) bytes += typeof value === "number" ? 0 : (value?.length ?? 0);
      if (lot.push(row) < MOST_ROWS_AT_ONCE && bytes < MOST_BYTES_AT_ONCE) continue;
      await to.write(table, lot);
      [lot, bytes] = [[], 0];
    }
    if (lot.length > 0) await to.write(table, lot);
    for await (const row of to.read(table)) arrived.add(row);
    if (arrived.sum !== sent.sum) {
      const what = `The copy of "${table.name}" differs from its source (${arrived.rows} rows of ${sent.rows})`;
      throw new Problem("STORE_FAILED", what, {
        fix: "Nothing was changed. Check that the database's encoding is UTF8.",
      });
    }
    counts[table.name] = sent.rows;
  }
  return counts;
}
