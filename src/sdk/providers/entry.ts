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
  readManifestProviderDefaultModelRef,
} from "./catalog.ts";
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

export interface SingleProvider extends Omit<ProviderPlugin, "id" | "auth" | "catalog"> {
  /** Absent means the plugin's. */
  id?: string;
  /** Ways to give an API key. Absent means the one that the manifest announces, with `manifestAuth` laid over it. */
  auth?: KeyMethod[];
  manifestAuth?: Partial<KeyMethod>;
  extraAuth?: ProviderAuthMethod[];
  catalog: ProviderPluginCatalog | { buildProvider?(): Awaitable<ModelProviderConfig> };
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

function expand(single: SingleProvider, { id: pluginId, manifest }: SingleProviderPluginOptions): ProviderPlugin {
  const { id: providerId = pluginId, auth, manifestAuth, extraAuth = [], catalog, ...hooks } = single;
  const keyMethods = auth ?? keyMethodsIn(manifest, providerId, manifestAuth);
  const inManifest = () =>
    buildManifestModelProviderConfig({
      providerId,
      catalog: valueAt(manifest, ["modelCatalog", "providers", providerId]),
    });
  const run: ProviderPluginCatalog["run"] =
    "run" in catalog
      ? catalog.run
      : (ctx) =>
          buildSingleProviderApiKeyCatalog({ ctx, providerId, buildProvider: catalog.buildProvider ?? inManifest });
  return {
    ...hooks,
    id: providerId,
    auth: [...keyMethods.map((method) => createProviderApiKeyAuthMethod({ ...method, providerId })), ...extraAuth],
    catalog: { order: ("run" in catalog && catalog.order) || "simple", run },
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
