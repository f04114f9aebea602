import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { type Awaitable, isRecord, valueAt } from "../../core/values.ts";
import type {
  ModelCatalogEntry,
  ModelDefinitionConfig,
  ModelProviderConfig,
  ProviderCatalogContext,
  ProviderCatalogResult,
  ProviderResolveDynamicModelContext,
  ProviderRuntimeModel,
} from "./types.ts";

export const DEFAULT_CONTEXT_TOKENS = 200_000;

/** `models.providers.ID`, as the user wrote it. */
export function configuredProviderOf(config: Config | undefined, providerId: string): ModelProviderConfig {
  return valueAt(config, ["models", "providers", providerId]) ?? {};
}

/** A catalog that exists once there is a key. */
export async function buildSingleProviderApiKeyCatalog(options: {
  ctx: ProviderCatalogContext;
  providerId: string;
  buildProvider(): Awaitable<ModelProviderConfig>;
}): Promise<ProviderCatalogResult> {
  const { apiKey } = options.ctx.resolveProviderApiKey(options.providerId);
  return apiKey ? { provider: { ...(await options.buildProvider()), apiKey } } : null;
}

/** Several providers that share one key. */
export async function buildPairedProviderApiKeyCatalog(options: {
  ctx: ProviderCatalogContext;
  providerId: string;
  buildProviders(): Awaitable<Record<string, ModelProviderConfig>>;
}): Promise<ProviderCatalogResult> {
  const { apiKey } = options.ctx.resolveProviderApiKey(options.providerId);
  if (!apiKey) return null;
  const entries = Object.entries(await options.buildProviders());
  return { providers: Object.fromEntries(entries.map(([id, provider]) => [id, { ...provider, apiKey }])) };
}

export function buildManifestModelProviderConfig({
  providerId,
  catalog,
}: {
  providerId: string;
  catalog: unknown;
}): ModelProviderConfig {
  if (!isRecord(catalog) || typeof catalog.baseUrl !== "string") {
    throw new Problem("PLUGIN_INVALID", `The manifest has no modelCatalog.providers.${providerId}.baseUrl.`);
  }
  const { baseUrl, api, headers, models = [] } = structuredClone(catalog) as ModelProviderConfig;
  return { baseUrl, api, headers, models };
}

export function readManifestProviderDefaultModelRef(manifest: unknown, providerId: string): string | undefined {
  const id = valueAt(manifest, ["modelCatalog", "providers", providerId, "defaultModel"]);
  return typeof id === "string" ? `${providerId}/${id}` : undefined;
}

export function readConfiguredProviderCatalogEntries(options: {
  config?: Config;
  providerId: string;
  publishedProviderId?: string;
}): ModelCatalogEntry[] {
  const { config, providerId, publishedProviderId: provider = providerId } = options;
  return (configuredProviderOf(config, providerId).models ?? []).map((model) => ({
    name: model.id,
    ...model,
    provider,
  }));
}

export function findCatalogTemplate(options: {
  entries: readonly ModelCatalogEntry[];
  providerId: string;
  templateIds: readonly string[];
}): ModelCatalogEntry | undefined {
  const own = options.entries.filter(({ provider }) => provider === options.providerId);
  return options.templateIds
    .map((wanted) => own.find(({ id }) => id.toLowerCase() === wanted.toLowerCase()))
    .find(Boolean);
}

/** A model that no catalog lists yet, described like one that is. */
export function cloneFirstTemplateModel(options: {
  providerId: string;
  modelId: string;
  templateIds: readonly string[];
  ctx: ProviderResolveDynamicModelContext;
  patch?: Partial<ProviderRuntimeModel>;
}): ProviderRuntimeModel | undefined {
  const { providerId, modelId, templateIds, ctx, patch } = options;
  const template = templateIds.map((id) => ctx.modelRegistry.find(providerId, id)).find(Boolean);
  return template && { ...template, id: modelId, name: modelId, ...patch };
}

interface FamilyModel {
  providerId: string;
  modelId: string;
  normalizedModelId: string;
  template?: ProviderRuntimeModel;
}

/** Models that a vendor may release, and the listed ones to describe them by. */
export interface ModelFamily {
  match: readonly string[] | ((lowerCaseId: string) => boolean);
  templateIds?: readonly string[];
  patch?: Partial<ProviderRuntimeModel> | ((model: FamilyModel) => Partial<ProviderRuntimeModel> | undefined);
}

/** A `resolveDynamicModel` from a table of families. With `synthesize`, a family needs no listed model. */
export function resolveFamilyForwardCompatModel(options: {
  providerId: string;
  ctx: ProviderResolveDynamicModelContext;
  cases: readonly ModelFamily[];
  modelId?: string;
  patch?: Partial<ProviderRuntimeModel>;
  preserveExisting?: boolean;
  synthesize?: boolean;
}): ModelDefinitionConfig | undefined {
  const { providerId, ctx, modelId = ctx.modelId.trim() } = options;
  const normalizedModelId = modelId.toLowerCase();
  const family = options.cases.find(({ match }) =>
    typeof match === "function" ? match(normalizedModelId) : match.includes(normalizedModelId),
  );
  if (!family) return undefined;
  const find = (id: string): ProviderRuntimeModel | undefined => ctx.modelRegistry.find(providerId, id);
  if (options.preserveExisting && find(modelId)) return find(modelId);
  const template = family.templateIds?.map(find).find(Boolean);
  if (!template && !options.synthesize) return undefined;
  const { patch } = family;
  const own = typeof patch === "function" ? patch({ providerId, modelId, normalizedModelId, template }) : patch;
  return { ...template, id: modelId, name: modelId, ...options.patch, ...own };
}

export const applyModelCompatPatch = <Model extends { compat?: object }>(model: Model, patch: object): Model => ({
  ...model,
  compat: { ...model.compat, ...patch },
});

export const resolveFirstProviderCatalogAuth = (
  resolve: ProviderCatalogContext["resolveProviderApiKey"],
  providerIds: readonly string[],
): ReturnType<typeof resolve> | undefined =>
  providerIds.map((id) => resolve(id)).find(({ apiKey, discoveryApiKey }) => apiKey || discoveryApiKey);

/** Spells out that a server which is merely compatible with OpenAI's lacks its newer features, unless the model says otherwise. */
export function normalizeModelCompat(model: ProviderRuntimeModel): ProviderRuntimeModel {
  const { api, baseUrl = "" } = model;
  if (api === "anthropic-messages") return { ...model, baseUrl: baseUrl.replace(/\/v1\/?$/, "") };
  if (api !== "openai-completions" || baseUrl === "" || baseUrl.startsWith("https://api.openai.com/")) return model;
  const lacking = { supportsDeveloperRole: false, supportsUsageInStreaming: false, supportsStrictMode: false };
  return { ...model, compat: { ...lacking, ...model.compat } };
}

/** The models of one of the pi-ai library's tables, which leave the address and protocol to their provider's entry. */
export function listedModels(table: object): ModelDefinitionConfig[] {
  return Object.values(table).map(
    ({ id, name, reasoning, input, cost, contextWindow, maxTokens, compat, thinkingLevelMap }) => ({
      id,
      name,
      reasoning,
      input,
      cost,
      contextWindow,
      maxTokens,
      compat,
      thinkingLevelMap,
    }),
  );
}
