import { Problem } from "../core/errors.ts";
import type { Migration } from "./database.ts";

export const MIGRATIONS_TABLE =
  "CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY, applied_at BIGINT NOT NULL)";

/** The steps that a store has yet to take. It throws for a store that has taken one which this release lacks. */
export function pendingSteps(
  store: string,
  applied: { name: string }[],
  migrations: readonly Migration[],
): Migration[] {
  const unknown = applied.find((row) => !migrations.some(({ name }) => name === row.name));
  if (unknown) {
    throw new Problem("STORE_FAILED", `The store ${store} was written by a newer Pulseclaw (step "${unknown.name}")`, {
      fix: "It was left untouched. Upgrade Pulseclaw to open it.",
    });
  }
  return migrations.filter(({ name }) => !applied.some((row) => row.name === name));
}

export function inUseByOlder(store: string): Problem {
  return new Problem("CONFLICT", `The store ${store} is in use by an older Pulseclaw, and this one must upgrade it`, {
    fix: "It was left untouched. Restart the gateway with this release first.",
  });
}
