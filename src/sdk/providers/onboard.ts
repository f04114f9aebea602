import type { Config } from "../../config/setting.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";
import { configuredProviderOf } from "./catalog.ts";
import type { ModelDefinitionConfig } from "./types.ts";

type AgentModels = Record<string, { alias?: string }>;
type ModelAlias = string | { modelRef: string; alias?: string };

function withValue(config: unknown, [key, ...rest]: string[], value: unknown): Fields {
  if (key === undefined) return value as Fields;
  return { ...(isRecord(config) && config), [key]: withValue(valueAt(config, [key]), rest, value) };
}

export function applyAgentDefaultModelPrimary(config: Config, primary: string): Config {
  return withValue(config, ["agents", "defaults", "model", "primary"], primary);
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
  const path = ["agents", "defaults", "models"];
  const next = withValue(withProvider, path, withAgentModelAliases(valueAt(config, path) as AgentModels, aliases));
  return primaryModelRef ? applyAgentDefaultModelPrimary(next, primaryModelRef) : next;
}

export function createModelCatalogPresetAppliers<Args extends unknown[]>(options: {
  primaryModelRef?: string;
  resolveParams(config: Config, ...args: Args): ModelCatalogPreset | null | undefined;
}): Record<"applyProviderConfig" | "applyConfig", (config: Config, ...args: Args) => Config> {
  const applier =
    (primaryModelRef?: string) =>
    (config: Config, ...args: Args): Config => {
      const preset = options.resolveParams(config, ...args);
      return preset ? applyProviderConfigWithModelCatalogPreset(config, { ...preset, primaryModelRef }) : config;
    };
  return { applyProviderConfig: applier(), applyConfig: applier(options.primaryModelRef) };
}
