import { Problem } from "../../../core/errors.ts";
import { type Model, refOf } from "../../../models/model.ts";
import { CATALOG_ORDERS, type ModelProvider, type ProviderKey } from "../../../models/provider.ts";
import type { ProviderEntry } from "../../../models/settings.ts";
import { parseThinkingLevel, THINKING_LEVELS } from "../../../models/thinking.ts";
import type {
  ProviderContext,
  ProviderModelContext,
  ProviderPlugin,
  ProviderPluginCatalog,
} from "../../../sdk/providers/types.ts";

export const MODEL_HOOKS = [
  "augmentModelCatalog",
  "suppressBuiltInModel",
  "resolveDynamicModel",
  "prepareDynamicModel",
  "normalizeResolvedModel",
  "isModernModelRef",
  "buildReplayPolicy",
  "isCacheTtlEligible",
  "isBinaryThinking",
  "supportsXHighThinking",
  "resolveDefaultThinkingLevel",
  "resolveThinkingProfile",
] as const;

async function runCatalog(
  catalog: ProviderPluginCatalog,
  context: ProviderContext,
  keys: Record<string, ProviderKey>,
): Promise<Record<string, ProviderEntry>> {
  const resolve = (id = context.provider) => {
    const { apiKey, mode = "none", source = "none", name } = keys[id.toLowerCase()] ?? {};
    return { apiKey, discoveryApiKey: apiKey, mode, source, profileId: source === "profile" ? name : undefined };
  };
  const result = await catalog.run({ ...context, resolveProviderApiKey: resolve, resolveProviderAuth: resolve });
  if (!result) return {};
  return "providers" in result ? result.providers : { [context.provider]: result.provider };
}

function thinkingOf(provider: ProviderPlugin, context: ProviderModelContext, model: Model): Partial<Model> {
  const names = { ...model.thinkingLevelMap };
  const profile = provider.resolveThinkingProfile?.(context);
  const offered = profile?.levels.map(({ id }) => parseThinkingLevel(id));
  for (const level of offered ? THINKING_LEVELS : []) {
    if (!offered?.includes(level)) names[level] = null;
    else if (level !== "off") names[level] ??= level;
  }
  const hasXHigh = provider.supportsXHighThinking?.(context);
  if (hasXHigh !== undefined) names.xhigh = hasXHigh ? (names.xhigh ?? "xhigh") : null;
  if (provider.isBinaryThinking?.(context)) {
    for (const level of THINKING_LEVELS) if (level !== "off" && level !== "low") names[level] = null;
  }
  const usual =
    profile?.defaultLevel ?? provider.resolveDefaultThinkingLevel?.({ ...context, reasoning: model.reasoning });
  return { thinkingLevelMap: names, defaultThinking: parseThinkingLevel(usual ?? undefined) };
}

function compatOf(provider: ProviderPlugin, context: ProviderModelContext, model: Model): Model["compat"] {
  const { capabilities = {} } = provider;
  const isHinted = (hints: string[] = []): boolean =>
    hints.some((hint) => model.id.toLowerCase().includes(hint.toLowerCase()));
  const replay = provider.buildReplayPolicy?.({ ...context, model, modelApi: model.api });
  const idMode = replay?.toolCallIdMode ?? capabilities.transcriptToolCallIdMode;
  return {
    toolCallIds: isHinted(capabilities.transcriptToolCallIdModelHints) ? "strict9" : idMode,
    dropThinking: isHinted(capabilities.dropThinkingBlockModelHints) || replay?.dropThinkingBlocks,
    dropOldThinking: replay?.dropReasoningFromHistory,
    functionTools: capabilities.anthropicToolSchemaMode === "openai-functions",
    supportsLongCacheRetention: provider.isCacheTtlEligible?.(context),
    ...model.compat,
  };
}

function refine(provider: ProviderPlugin, shared: ProviderContext, listed: Model): Model {
  const context = { ...shared, modelId: listed.id };
  const { id: upstreamId, ...rewritten } = provider.normalizeResolvedModel?.({ ...context, model: listed }) ?? listed;
  const model = { ...listed, ...rewritten, provider: listed.provider, upstreamId };
  const modern = provider.isModernModelRef?.(context);
  return { ...model, ...thinkingOf(provider, context, model), compat: compatOf(provider, context, model), modern };
}

/** The hooks that say which models there are, and what each can do. */
export function modelHooks(provider: ProviderPlugin, context: () => ProviderContext): Partial<ModelProvider> {
  const hooks: Partial<ModelProvider> = {
    async refine(models) {
      const shared = context();
      return models.map((model) => refine(provider, shared, model));
    },
  };
  const catalog = provider.catalog ?? provider.discovery ?? provider.staticCatalog;
  if (catalog) {
    const order = CATALOG_ORDERS.find((each) => each === (catalog.order ?? "late"));
    if (!order) {
      throw new Problem("PLUGIN_INVALID", `Provider "${provider.id}" has the catalog order "${catalog.order}"`, {
        fix: `Use one of: ${CATALOG_ORDERS.join(", ")}.`,
      });
    }
    hooks.catalog = { order, list: (keys) => runCatalog(catalog, context(), keys) };
  }
  if (provider.augmentModelCatalog) {
    hooks.moreModels = async (entries) => [
      ...((await provider.augmentModelCatalog?.({ ...context(), entries })) ?? []),
    ];
  }
  if (provider.suppressBuiltInModel) {
    hooks.withdrawn = async (models) => {
      const shared = context();
      const reasons = models.flatMap((model) => {
        const verdict = provider.suppressBuiltInModel?.({ ...shared, provider: model.provider, modelId: model.id });
        return verdict?.suppress
          ? [[refOf(model), verdict.errorMessage ?? `"${provider.id}" no longer offers it.`]]
          : [];
      });
      return Object.fromEntries(reasons);
    };
  }
  if (provider.resolveDynamicModel || provider.prepareDynamicModel) {
    hooks.findModel = async (modelId, providerConfig, listed) => {
      const find = (owner: string, id: string) => listed.find((model) => model.provider === owner && model.id === id);
      const asked = { ...context(), modelId, providerConfig, modelRegistry: { find, getAll: () => listed } };
      const known = provider.resolveDynamicModel?.(asked);
      if (known || !provider.prepareDynamicModel) return known ?? undefined;
      return (await provider.prepareDynamicModel(asked)) || provider.resolveDynamicModel?.(asked) || undefined;
    };
  }
  return hooks;
}
