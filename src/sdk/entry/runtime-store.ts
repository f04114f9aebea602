import { Problem } from "../../core/errors.ts";
import { memoize } from "../../core/values.ts";
import { findLink } from "../../dialects/link.ts";

export interface PluginRuntimeStore<Runtime> {
  setRuntime(runtime: Runtime): void;
  clearRuntime(): void;
  tryGetRuntime(): Runtime | null;
  /** Throws while none is set. */
  getRuntime(): Runtime;
}

export interface NamedStoreOptions {
  pluginId?: string;
  key?: string;
  errorMessage: string;
}

interface Slot {
  runtime: unknown;
}

const OUTSIDE_A_GATEWAY = {};
const slotsOf = memoize((_load: object) => new Map<string, Slot>());

/** Copies of one module share a named slot. Two loads of a plugin do not, or a failed reload would spoil the old one. */
function namedSlot(name: string): Slot {
  const slots = slotsOf(findLink() ?? OUTSIDE_A_GATEWAY);
  const slot = slots.get(name) ?? { runtime: null };
  slots.set(name, slot);
  return slot;
}

/** Holds `api.runtime` in memory for a plugin's other modules. A string is the error for reading it too early. */
export function createPluginRuntimeStore<Runtime>(options: string | NamedStoreOptions): PluginRuntimeStore<Runtime> {
  const { pluginId, key, errorMessage }: NamedStoreOptions =
    typeof options === "string" ? { errorMessage: options } : options;
  const name = pluginId ?? key;
  const slot: Slot = name ? namedSlot(name) : { runtime: null };
  return {
    setRuntime(runtime) {
      slot.runtime = runtime;
    },
    clearRuntime() {
      slot.runtime = null;
    },
    tryGetRuntime: () => (slot.runtime ?? null) as Runtime | null,
    getRuntime() {
      if (slot.runtime === null || slot.runtime === undefined) throw new Problem("NOT_CONFIGURED", errorMessage);
      return slot.runtime as Runtime;
    },
  };
}
