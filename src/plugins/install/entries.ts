import type { ConfigChange } from "../../config/changes.ts";
import type { Config } from "../../config/setting.ts";
import { listOf, valueAt } from "../../core/values.ts";

export const ALLOW = ["plugins", "allow"];
export const DENY = ["plugins", "deny"];
export const LOAD_PATHS = ["plugins", "load", "paths"];

export const entryPath = (id: string): string[] => ["plugins", "entries", id];
export const listAt = (config: Config, path: string[]): string[] => listOf(valueAt(config, path)) as string[];

export function appending(config: Config, path: string[], item: string): ConfigChange[] {
  const list = listAt(config, path);
  return list.includes(item) ? [] : [{ path, value: [...list, item] }];
}

export function removing(config: Config, path: string[], isUnwanted: (item: string) => boolean): ConfigChange[] {
  const list = listAt(config, path);
  return list.some(isUnwanted) ? [{ path, value: list.filter((item) => !isUnwanted(item)) }] : [];
}

/** An empty `plugins.allow` admits every plugin, so it stays empty. */
export function enabling(config: Config, id: string): ConfigChange[] {
  const admission = listAt(config, ALLOW).length > 0 ? appending(config, ALLOW, id) : [];
  return [{ path: [...entryPath(id), "enabled"], value: true }, ...admission];
}
