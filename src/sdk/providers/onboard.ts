import type { Config } from "../../config/setting.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";
import { pluginSettings } from "../../plugins/settings.ts";
import { configuredProviderOf } from "./catalog.ts";
import type { ModelDefinitionConfig } from "./types.ts";

export type AgentModels = Record<string, { alias?: string }>;
type ModelAlias = string | { modelRef: string; alias?: string };

function withValue(config: unknown, [key, ...rest]: string[], value: unknown): Fields {
  if (key === undefined) return value as Fields;
  return { ...(isRecord(config) && config), [key]: withValue(valueAt(config, [key]), rest, value) };
}

export function applyAgentDefaultModelPrimary(config: Config, primary: string): Config {
  return withValue(config, ["agents", "defaults", "model", "primary"], primary);
}

/** Switches a plugin on, unless the config forbids it. */
export function enablePluginInConfig(
  config: Config,
  id: string,
): { config: Config; enabled: boolean; pluginId: string; reason?: string } {
  const { enabled, allow, deny } = pluginSettings(config);
  if (!enabled) return { config, enabled, pluginId: id, reason: "plugins disabled" };
  if (deny.includes(id)) return { config, enabled: false, pluginId: id, reason: "blocked by denylist" };
  if (allow.length > 0 && !allow.includes(id))
    return { config, enabled: false, pluginId: id, reason: "blocked by allowlist" };
  return { config: withValue(config, ["plugins", "entries", id, "enabled"], true), enabled, pluginId: id };
}

/** An alias that the user has set stays. */
export function withAgentModelAliases(existing: AgentModels | undefined, aliases: readonly ModelAlias[]): AgentModels {
  const models = { ...existing };
  for (const entry of aliases) {
    const { modelRef, alias } = typeof entry === "string" ? { modelRef: entry, alias: undefined } : entry;
    models[modelRef] = { ...(alias && { alias }), ...models[modelRef] };
  }
  return models;
}

export function withAliases(config: Config, aliases: readonly ModelAlias[]): Config {
  const path = ["agents", "defaults", "models"];
  return withValue(config, path, withAgentModelAliases(valueAt(config, path) as AgentModels, aliases));
}

export const ensureModelAllowlistEntry = ({ cfg, modelRef }: { cfg: Config; modelRef: string }): Config =>
  withAliases(cfg, [modelRef]);

/** Reads a `model` setting, which is a reference or an object. */
export const resolveAgentModelPrimaryValue = (model?: string | { primary?: string }): string | undefined =>
  (typeof model === "object" ? model.primary : model)?.trim() || undefined;

export const resolveAgentModelFallbackValues = (model?: string | { fallbacks?: string[] }): string[] =>
  typeof model === "object" ? (model.fallbacks ?? []) : [];

export interface ModelCatalogPreset {
  providerId: string;
  api: string;
  baseUrl: string;
  catalogModels: ModelDefinitionConfig[] | (() => ModelDefinitionConfig[]);
  aliases?: readonly ModelAlias[];
  primaryModelRef?: string;
}

/** Adds a provider, its models and their aliases to a config. What the user has written for it stays. */
export function applyProviderConfigWithModelCatalogPreset(config: Config, preset: ModelCatalogPreset): Config {
  const { providerId, api, baseUrl, catalogModels, aliases = [], primaryModelRef } = preset;
  const { models: own = [], ...written } = configuredProviderOf(config, providerId);
  const offered = typeof catalogModels === "function" ? catalogModels() : catalogModels;
  const models = [...own, ...offered.filter(({ id }) => !own.some((model) => model.id === id))];
  const withProvider = withValue(config, ["models", "providers", providerId], { api, baseUrl, ...written, models });
  const next = withAliases(withProvider, aliases);
  return primaryModelRef ? applyAgentDefaultModelPrimary(next, primaryModelRef) : next;
}
