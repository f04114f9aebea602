import type { KeyedStore, KeyedStoreOptions, SyncKeyedStore } from "../../dialects/openclaw/runtime/keyed-store.ts";
import { fromRuntime } from "../runtime-members.ts";

// The store is always the calling plugin's own, whichever id it gives.

export function createPluginStateKeyedStore<Value>(_pluginId: string, options: KeyedStoreOptions): KeyedStore<Value> {
  return fromRuntime("state", "openKeyedStore")(options);
}

export function createPluginStateSyncKeyedStore<Value>(
  _pluginId: string,
  options: KeyedStoreOptions,
): SyncKeyedStore<Value> {
  return fromRuntime("state", "openSyncKeyedStore")(options);
}
