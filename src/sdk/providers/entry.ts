import { type Awaitable, isRecord, listOf, valueAt } from "../../core/values.ts";
import type {
  EmbeddingProviderAdapter,
  ImageGenerationProvider,
  MediaUnderstandingProvider,
  SpeechProviderPlugin,
} from "../capabilities/types.ts";
import {
  definePluginEntry,
  type OpenClawPluginApi,
  type OpenClawPluginDefinition,
  type PluginEntryOptions,
} from "../entry/plugin-entry.ts";
import { type ApiKeyAuthOptions, createProviderApiKeyAuthMethod } from "./auth.ts";
import {
  buildManifestModelProviderConfig,
  buildSingleProviderApiKeyCatalog,
  configuredProviderOf,
  readManifestProviderDefaultModelRef,
} from "./catalog.ts";
import type { LiveModelDiscovery } from "./live-models.ts";
import type { ModelProviderConfig, ProviderAuthMethod, ProviderPlugin, ProviderPluginCatalog } from "./types.ts";

type KeyMethod = Omit<ApiKeyAuthOptions, "providerId">;

/** The part of `api` that a vendor's plugin uses. */
export type ProviderPluginApi = OpenClawPluginApi & {
  registerProvider(provider: ProviderPlugin): void;
  registerSpeechProvider(provider: SpeechProviderPlugin): void;
  registerMediaUnderstandingProvider(provider: MediaUnderstandingProvider): void;
  registerImageGenerationProvider(provider: ImageGenerationProvider): void;
  registerEmbeddingProvider(provider: EmbeddingProviderAdapter): void;
};

/** A catalog that is offered once there is a key. */
interface KeyedCatalog {
  /** Absent means the manifest's `modelCatalog`. */
  buildProvider?(): Awaitable<ModelProviderConfig>;
  /** Adds the models that the server lists. */
  liveModelDiscovery?: boolean | LiveModelDiscovery;
}

export interface SingleProvider extends Omit<ProviderPlugin, "id" | "auth" | "catalog"> {
  /** Absent means the plugin's. */
  id?: string;
  /** Ways to give an API key. Absent means the one that the manifest announces, with `manifestAuth` laid over it. */
  auth?: KeyMethod[];
  manifestAuth?: Partial<KeyMethod>;
  extraAuth?: ProviderAuthMethod[];
  catalog: ProviderPluginCatalog | KeyedCatalog;
}

export interface SingleProviderPluginOptions extends Omit<PluginEntryOptions, "register"> {
  manifest?: unknown;
  provider?: SingleProvider | ((api: ProviderPluginApi) => SingleProvider);
  register?(api: ProviderPluginApi): Awaitable<unknown>;
}

function keyMethodsIn(manifest: unknown, providerId: string, overrides?: Partial<KeyMethod>): KeyMethod[] {
  const listAt = (...path: string[]) => listOf(valueAt(manifest, path)).filter(isRecord);
  const choice = listAt("providerAuthChoices").find(
    ({ provider, method }) => provider === providerId && method === "api-key",
  );
  if (!choice) return [];
  const envVar = String(
    valueAt(
      listAt("setup", "providers").find(({ id }) => id === providerId),
      ["envVars", 0],
    ) ?? "",
  );
  const defaultModel = readManifestProviderDefaultModelRef(manifest, providerId);
  return [{ methodId: "api-key", label: String(choice.choiceLabel ?? providerId), envVar, defaultModel, ...overrides }];
}

function runnerOf(providerId: string, manifest: unknown, catalog: KeyedCatalog): ProviderPluginCatalog["run"] {
  const inManifest = () =>
    buildManifestModelProviderConfig({
      providerId,
      catalog: valueAt(manifest, ["modelCatalog", "providers", providerId]),
    });
  const { buildProvider = inManifest, liveModelDiscovery: live } = catalog;
  return async (ctx) => {
    const listed = await buildSingleProviderApiKeyCatalog({ ctx, providerId, buildProvider });
    if (!live || !listed || !("provider" in listed)) return listed;
    const { baseUrl = listed.provider.baseUrl } = configuredProviderOf(ctx.config, providerId);
    const { withLiveModels } = await import("./live-models.ts");
    const models = await withLiveModels({ ...listed.provider, baseUrl }, live === true ? {} : live);
    return { provider: { ...listed.provider, models } };
  };
}

function expand(single: SingleProvider, { id: pluginId, manifest }: SingleProviderPluginOptions): ProviderPlugin {
  const { id: providerId = pluginId, auth, manifestAuth, extraAuth = [], catalog, ...hooks } = single;
  const keyMethods = auth ?? keyMethodsIn(manifest, providerId, manifestAuth);
  return {
    ...hooks,
    id: providerId,
    auth: [...keyMethods.map((method) => createProviderApiKeyAuthMethod({ ...method, providerId })), ...extraAuth],
    catalog: { order: "simple", ...("run" in catalog ? catalog : { run: runnerOf(providerId, manifest, catalog) }) },
  };
}

/** The default export of a plugin that offers one provider of text models. `register` may add more to it. */
export function defineSingleProviderPluginEntry(options: SingleProviderPluginOptions): OpenClawPluginDefinition {
  const { provider, manifest: _, register, ...entry } = options;
  return definePluginEntry({
    ...entry,
    register(api: ProviderPluginApi) {
      const single = typeof provider === "function" ? provider(api) : provider;
      if (single) api.registerProvider(expand(single, options));
      return register?.(api);
    },
  });
}
