import { memoize } from "../../core/values.ts";
import { findLink } from "../../dialects/link.ts";

const valuesOf = memoize((_owner: object) => new Map<symbol, unknown>());

/** One value for a key, shared by all the modules of one load of a plugin. A reload starts afresh. */
export function resolveGlobalSingleton<Value>(key: symbol, create: () => Value): Value {
  const values = valuesOf(findLink() ?? globalThis);
  if (!values.has(key)) values.set(key, create());
  return values.get(key) as Value;
}

export const resolveGlobalMap = <Key, Value>(key: symbol): Map<Key, Value> =>
  resolveGlobalSingleton(key, () => new Map());
