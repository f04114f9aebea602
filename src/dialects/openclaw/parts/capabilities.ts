import { Problem } from "../../../core/errors.ts";
import type {
  EmbeddingProviderAdapter,
  ImageGenerationProvider,
  MediaUnderstandingProvider,
  SpeechProviderPlugin,
  WebSearchProviderPlugin,
} from "../../../sdk/capabilities/types.ts";
import type { PluginLink } from "../../link.ts";
import { namesOf } from "../capabilities/access.ts";
import { embedderOf } from "../capabilities/embeddings.ts";
import { painterOf } from "../capabilities/images.ts";
import { addListed } from "../capabilities/listed.ts";
import { searcherOf } from "../capabilities/search.ts";
import { listenerOf, speakerOf } from "../capabilities/speech.ts";
import { kindsOf, understanderOf } from "../capabilities/understanding.ts";

export interface CapabilityRegistrars {
  registerSpeechProvider(provider: SpeechProviderPlugin): void;
  registerMediaUnderstandingProvider(provider: MediaUnderstandingProvider): void;
  registerImageGenerationProvider(provider: ImageGenerationProvider): void;
  registerWebSearchProvider(provider: WebSearchProviderPlugin): void;
  registerEmbeddingProvider(adapter: EmbeddingProviderAdapter): void;
  registerMemoryEmbeddingProvider(adapter: EmbeddingProviderAdapter): void;
}

export function registrars(link: PluginLink): CapabilityRegistrars {
  const registerEmbeddingProvider = (adapter: EmbeddingProviderAdapter): void =>
    void link.add("embeddings", embedderOf(link, adapter));
  return {
    registerSpeechProvider(provider) {
      const isListenerOnly = provider?.transcribeAudio && !provider.synthesize;
      if (!isListenerOnly) link.add("speech", speakerOf(link, provider));
      if (provider.transcribeAudio) link.add("audioUnderstanding", listenerOf(link, provider));
    },
    registerMediaUnderstandingProvider(provider) {
      const { id } = namesOf("registerMediaUnderstandingProvider", provider);
      const kinds = kindsOf(provider);
      if (kinds.length === 0) {
        throw new Problem(
          "PLUGIN_INVALID",
          `Media provider "${id}" has no describeImage, transcribeAudio or describeVideo.`,
        );
      }
      for (const kind of kinds) link.add(`${kind}Understanding`, understanderOf(link, provider, kind));
    },
    registerImageGenerationProvider(provider) {
      link.add("imageGeneration", painterOf(link, provider));
      addListed(link, "imageGeneration", provider);
    },
    registerWebSearchProvider(provider) {
      link.add("webSearch", searcherOf(link, provider));
      addListed(link, "webSearch", provider);
    },
    registerEmbeddingProvider,
    registerMemoryEmbeddingProvider: registerEmbeddingProvider,
  };
}
