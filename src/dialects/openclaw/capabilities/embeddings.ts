import type { Embedder } from "../../../capabilities/providers.ts";
import { embeddingSettings } from "../../../capabilities/settings.ts";
import type {
  EmbeddingProvider,
  EmbeddingProviderAdapter,
  EmbeddingProviderCreateOptions,
} from "../../../sdk/capabilities/types.ts";
import type { PluginLink } from "../../link.ts";
import { accessOf, namesOf, surroundingsOf } from "./access.ts";

export function embedderOf(link: PluginLink, adapter: EmbeddingProviderAdapter): Embedder {
  const names = namesOf("registerEmbeddingProvider", adapter, "create");
  const keyOwner = adapter.authProviderId ?? adapter.id;
  // A local provider loads a model when it is made, so it is kept until its settings change.
  let kept: { settings: string; provider: Promise<EmbeddingProvider | null> } | undefined;

  function providerFor(options: EmbeddingProviderCreateOptions): Promise<EmbeddingProvider | null> {
    const settings = JSON.stringify([options.model, options.remote]);
    if (kept?.settings === settings) return kept.provider;
    kept?.provider.then((old) => old?.close?.()).catch((error: unknown) => link.log.warn(error));
    const provider = Promise.resolve(adapter.create(options)).then((created) => created.provider);
    provider.catch(() => (kept = undefined));
    kept = { settings, provider };
    return provider;
  }

  return {
    ...names,
    defaultModel: adapter.defaultModel,
    async isConfigured() {
      if (adapter.transport === "local" || embeddingSettings(link.config()).remote?.apiKey) return true;
      return (await accessOf(link, keyOwner)).isReady;
    },
    async embed({ texts, purpose: inputType, model = adapter.defaultModel ?? "", signal }) {
      const { cfg: config, agentDir } = surroundingsOf(link);
      const own = embeddingSettings(config).remote;
      // A vendor's key does not go to another server.
      const remote = { ...(own?.baseUrl ? {} : (await accessOf(link, keyOwner)).access), ...own };
      const provider = await providerFor({ config, agentDir, provider: adapter.id, model, remote });
      if (!provider) throw new Error("It is not set up.");
      const embedOne = inputType === "query" ? (provider.embedQuery ?? provider.embed) : undefined;
      if (!embedOne) return provider.embedBatch(texts, { inputType, signal });
      return Promise.all(texts.map((text) => embedOne.call(provider, text, { inputType, signal })));
    },
  };
}
