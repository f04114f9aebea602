export {
  applyAgentDefaultModelPrimary,
  applyProviderConfigWithModelCatalogPreset,
  ensureModelAllowlistEntry,
  type ModelCatalogPreset,
  resolveAgentModelFallbackValues,
  resolveAgentModelPrimaryValue,
  withAgentModelAliases,
} from "../providers/onboard.ts";
export * from "../providers/presets.ts";
export {
  applyProviderConfigWithModelCatalog as applyProviderConfigWithDefaultModel,
  applyProviderConfigWithModelCatalog as applyProviderConfigWithDefaultModels,
  applyProviderConfigWithModelCatalog as applyProviderConfigWithDefaultModelPreset,
  applyProviderConfigWithModelCatalog as applyProviderConfigWithDefaultModelsPreset,
  createModelCatalogPresetAppliers as createDefaultModelPresetAppliers,
  createModelCatalogPresetAppliers as createDefaultModelsPresetAppliers,
  createProviderConnectionPresetAppliers as createDefaultModelsConnectionPresetAppliers,
} from "../providers/presets.ts";
