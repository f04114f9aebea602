import type { ConfigChange } from "../../config/changes.ts";
import type { Config } from "../../config/setting.ts";
import { listOf, valueAt } from "../../core/values.ts";
import type { PluginPackage } from "../package.ts";

export const ALLOW = ["plugins", "allow"];
export const DENY = ["plugins", "deny"];
export const LOAD_PATHS = ["plugins", "load", "paths"];

export const entryPath = (id: string): string[] => ["plugins", "entries", id];
export const listAt = (config: Config, path: string[]): string[] => listOf(valueAt(config, path)) as string[];

function appending(config: Config, path: string[], item: string): ConfigChange[] {
  const list = listAt(config, path);
  return list.includes(item) ? [] : [{ path, value: [...list, item] }];
}

export function removing(config: Config, path: string[], isUnwanted: (item: string) => boolean): ConfigChange[] {
  const list = listAt(config, path);
  return list.some(isUnwanted) ? [{ path, value: list.filter((item) => !isUnwanted(item)) }] : [];
}

export const SLOTS: Record<string, string[]> = {
  memory: ["plugins", "slots", "memory"],
  "context-engine": ["plugins", "slots", "contextEngine"],
};

/** The places in the config that this plugin competes for, of which each holds one plugin. */
export const slotsOf = ({ kinds }: PluginPackage): string[][] =>
  Object.entries(SLOTS).flatMap(([kind, slot]) => (kinds.includes(kind) ? [slot] : []));

/** An empty `plugins.allow` admits every plugin, so it stays empty. A slot that the user filled stays theirs. */
export function enabling(config: Config, plugin: PluginPackage): ConfigChange[] {
  const { id } = plugin;
  const freeSlots = slotsOf(plugin).filter((slot) => valueAt(config, slot) === undefined);
  return [
    { path: [...entryPath(id), "enabled"], value: true },
    ...(listAt(config, ALLOW).length > 0 ? appending(config, ALLOW, id) : []),
    ...freeSlots.map((path) => ({ path, value: id })),
  ];
}

export function vacatingSlots(config: Config, id: string): ConfigChange[] {
  return Object.values(SLOTS).flatMap((path) => (valueAt(config, path) === id ? [{ path, value: undefined }] : []));
}
