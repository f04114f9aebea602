import { keyPrefixOf } from "../runtime/keyed-store.ts";
import type { Plan } from "./plan.ts";

/** What plugins keep through `runtime.state.openKeyedStore`. */
export function planPluginState(plan: Plan): void {
  const totals = new Map<string, number>();
  for (const row of plan.source.tables.rows("plugin_state_entries")) {
    const pluginId = String(row.plugin_id);
    const expiresAt = row.expires_at === null ? undefined : Number(row.expires_at);
    // OpenClaw keeps things of its own there too.
    if (pluginId.startsWith("core:") || (expiresAt ?? Number.POSITIVE_INFINITY) <= Date.now()) continue;
    plan.pluginState.push({
      pluginId,
      key: keyPrefixOf(String(row.namespace)) + row.entry_key,
      value: { value: JSON.parse(String(row.value_json)), createdAt: Number(row.created_at), expiresAt },
    });
    totals.set(pluginId, (totals.get(pluginId) ?? 0) + 1);
  }
  for (const [pluginId, total] of totals) plan.carry("data", `values that "${pluginId}" stored (${total})`);
}
