import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { type Awaitable, type Fields, valueAt } from "../../core/values.ts";
import { currentLink, findLink } from "../../dialects/link.ts";
import { fromRuntime } from "../runtime-members.ts";
import { asOptionalRecord } from "../values/records.ts";

export const loadConfig = fromRuntime("config", "loadConfig");
export const writeConfigFile = fromRuntime("config", "writeConfigFile");
export const replaceConfigFile = fromRuntime("config", "replaceConfigFile");
export const mutateConfigFile = fromRuntime("config", "mutateConfigFile");

export async function updateConfig(change: (cfg: Config) => Awaitable<Config>): Promise<Config> {
  return (await replaceConfigFile({ nextConfig: await change(loadConfig()) })).nextConfig;
}

export function logConfigUpdated(
  runtime: { log(text: string): void },
  what: { path?: string; suffix?: string } = {},
): void {
  const { path = currentLink().paths.configFile, suffix = "" } = what;
  runtime.log(`Updated ${path} ${suffix}`.trim());
}

/** Gives the live config from then on, or outside a gateway the one passed in. */
export function createRuntimeConfigReader(cfg: Config): () => Config {
  const link = findLink();
  return () => link?.config() ?? cfg;
}

export function requireRuntimeConfig(cfg: Config | undefined, action: string): Config {
  if (!cfg) throw new Problem("BAD_INPUT", `${action} was not given the config`, { fix: "Pass it as cfg." });
  return cfg;
}

export const resolvePluginConfigObject = (cfg: Config | undefined, pluginId: string): Fields | undefined =>
  asOptionalRecord(valueAt(cfg, ["plugins", "entries", pluginId, "config"]));

export const resolveLivePluginConfigObject = (
  load: (() => Config | undefined) | undefined,
  pluginId: string,
  atStart?: Fields,
): Fields | undefined => (load ? resolvePluginConfigObject(load(), pluginId) : atStart);
