import path from "node:path";
import { valueAt } from "../../../core/values.ts";
import type { Plan } from "./plan.ts";

const PROVIDER = "imported";
const FILE = path.join("credentials", "imported-secrets.json");

/** A reference into OpenClaw's secret store becomes one into the file that replaces it. Any other value stays. */
export function referenceFor(value: unknown): unknown {
  const id = valueAt(value, ["id"]);
  const isStored = valueAt(value, ["source"]) === "store" && typeof id === "string";
  return isStored ? { source: "file", provider: PROVIDER, id: `/${id}` } : value;
}

export function planSecretStore(plan: Plan, targetDir: string): void {
  const entries = plan.source.tables.rows("secret_store_entries").filter((row) => row.deleted_at_ms === null);
  if (entries.length === 0) return;
  plan.writes.set(FILE, JSON.stringify(Object.fromEntries(entries.map(({ name, value }) => [name, value])), null, 2));
  plan.configChanges.push({
    path: ["secrets", "providers", PROVIDER],
    value: { source: "file", path: path.join(targetDir, FILE) },
  });
  for (const { name, kind } of entries) {
    plan.carry("key", String(name), `in ${FILE}`);
    if (kind === "env")
      plan.notes.push(`Commands no longer get the variable ${name}. Add it to .env and to tools.exec.passEnv.`);
  }
}
