import type { Entry } from "../../core/registry.ts";
import type { Host } from "../../host/host.ts";
import { pluginSettings } from "../../plugins/settings.ts";

/** The engine that `plugins.slots.contextEngine` names, by its own id or its plugin's. */
export function chosenEngine(host: Host): Entry<"contextEngine"> | undefined {
  const { contextEngine: wanted } = pluginSettings(host.config.current).slots;
  return host.registry.list("contextEngine").find(({ item, scope }) => wanted === item.id || wanted === scope.id);
}

/** What the plugin in `plugins.slots.memory` registered. Any other plugin's is idle. */
export function chosenMemory<K extends "memoryFlush" | "memoryBackend">(host: Host, kind: K): Entry<K> | undefined {
  const { memory: wanted } = pluginSettings(host.config.current).slots;
  return host.registry.list(kind).findLast(({ scope }) => scope.id === wanted);
}
