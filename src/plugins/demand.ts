import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { isRecord, listOf, memoize, valueAt } from "../core/values.ts";
import { envVarsOf, hasStoredKey } from "../models/manifest.ts";
import type { PluginPackage } from "./package.ts";

export interface Circumstances {
  paths: Paths;
  config: Config;
  /** The top-level CLI command that is being run, if it may be a plugin's. */
  command?: string;
  /** A model provider that is being signed in to. */
  provider?: string;
}

/** The sections in which a model, a capability's owner or a tool can be named. */
const NAMING_SECTIONS = ["agents", "models", "messages", "tts", "tools"];

/** Every key and word in those sections. `openai/gpt` counts as `openai`. */
const namesIn = memoize((config: Config): Set<string> => {
  const names = new Set<string>();
  const collect = (value: unknown): void => {
    if (typeof value === "string") names.add(value.toLowerCase().split("/")[0] as string);
    else if (Array.isArray(value)) value.forEach(collect);
    else if (isRecord(value)) Object.entries(value).forEach(collect);
  };
  for (const section of NAMING_SECTIONS) collect(config[section]);
  // A plugin that speaks may have speech settings of its own.
  for (const entry of Object.values(valueAt(config, ["plugins", "entries"]) ?? {})) {
    collect(valueAt(entry, ["config", "tts"]));
  }
  return names;
});

const listAt = (plugin: PluginPackage, ...path: string[]): string[] =>
  listOf(valueAt(plugin.manifest, path) as string[]);

/** Whether the user has set up a channel or provider of this built-in. It then needs no place in `plugins.allow`. */
export function isSetUp(plugin: PluginPackage, { paths, config, provider }: Circumstances): boolean {
  const contracts = Object.keys(plugin.manifest.contracts ?? {}).filter((key) => key.endsWith("Providers"));
  const providers = [...plugin.providers, ...contracts.flatMap((key) => listAt(plugin, "contracts", key))];
  return (
    plugin.channels.some((id) => valueAt(config, ["channels", id]) !== undefined) ||
    providers.some((id) => namesIn(config).has(id)) ||
    providers.some((id) => envVarsOf(plugin, id).some((name) => process.env[name])) ||
    plugin.providers.some((id) => id === provider || hasStoredKey(paths, id))
  );
}

/** Whether a built-in that needs no switch is called for, by a tool list or by the command that is running. */
export function isCalledFor(plugin: PluginPackage, { config, command }: Circumstances): boolean {
  if (plugin.manifest.enabledByDefault !== true) return false;
  const tools = listAt(plugin, "contracts", "tools");
  return (
    (tools.length > 0 && [plugin.id, "group:plugins", ...tools].some((name) => namesIn(config).has(name))) ||
    (command !== undefined && listAt(plugin, "activation", "onCommands").includes(command))
  );
}
