// The many ways in which plugins describe the same change to the config. Each is a catalog preset.

import type { Config } from "../../config/setting.ts";
import { listOf } from "../../core/values.ts";
import { catalogMode } from "../../models/settings.ts";
import {
  type AgentModels,
  applyAgentDefaultModelPrimary,
  applyProviderConfigWithModelCatalogPreset,
  type ModelCatalogPreset,
  withAliases,
} from "./onboard.ts";
import type { ModelDefinitionConfig } from "./types.ts";

type Models = ModelCatalogPreset["catalogModels"];

export interface ProviderPreset extends Omit<ModelCatalogPreset, "catalogModels"> {
  catalogModels?: Models;
  defaultModels?: Models;
  defaultModel?: ModelDefinitionConfig;
  /** Aliases by `provider/model`. */
  agentModels?: AgentModels;
}

export type PresetAppliers<Args extends unknown[]> = Record<
  "applyProviderConfig" | "applyConfig",
  (config: Config, ...args: Args) => Config
>;

export function applyProviderConfigWithModelCatalog(config: Config, preset: ProviderPreset): Config {
  const { catalogModels = preset.defaultModels ?? listOf(preset.defaultModel), agentModels = {} } = preset;
  const named = Object.entries(agentModels).map(([modelRef, { alias }]) => ({ modelRef, alias }));
  const aliases = [...named, ...(preset.aliases ?? [])];
  return applyProviderConfigWithModelCatalogPreset(config, { ...preset, catalogModels, aliases });
}

/** Writes the address alone, since the plugin's catalog supplies the models, unless the config's are to replace it. */
export const applyProviderConnectionConfig = (config: Config, preset: ProviderPreset): Config =>
  applyProviderConfigWithModelCatalog(
    config,
    catalogMode(config) === "replace" ? preset : { ...preset, catalogModels: [] },
  );

const appliersOver =
  (apply: (config: Config, preset: ProviderPreset) => Config) =>
  <Args extends unknown[]>(options: {
    primaryModelRef?: string;
    resolveParams(config: Config, ...args: Args): ProviderPreset | null | undefined;
  }): PresetAppliers<Args> => {
    const applier =
      (primaryModelRef?: string) =>
      (config: Config, ...args: Args): Config => {
        const preset = options.resolveParams(config, ...args);
        return preset ? apply(config, { ...preset, primaryModelRef }) : config;
      };
    return { applyProviderConfig: applier(), applyConfig: applier(options.primaryModelRef) };
  };

export const createModelCatalogPresetAppliers = appliersOver(applyProviderConfigWithModelCatalog);
export const createProviderConnectionPresetAppliers = appliersOver(applyProviderConnectionConfig);

export function createAliasOnlyPresetAppliers(model: { modelRef: string; alias: string }): PresetAppliers<[]> {
  const applyProviderConfig = (config: Config): Config => withAliases(config, [model]);
  return {
    applyProviderConfig,
    applyConfig: (config) => applyAgentDefaultModelPrimary(applyProviderConfig(config), model.modelRef),
  };
}
