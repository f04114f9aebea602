import { configuredProviderOf, listedModels } from "openclaw/plugin-sdk/provider-catalog";
import { defineSingleProviderPluginEntry } from "openclaw/plugin-sdk/provider-entry";
import { usualOpenAIBaseUrl } from "openclaw/plugin-sdk/provider-http";
import { buildOpenAISpeechProvider } from "openclaw/plugin-sdk/speech";
import { embeddings } from "./embeddings.ts";
import { images } from "./images.ts";
import { understanding } from "./transcription.ts";

export default defineSingleProviderPluginEntry({
  id: "openai",
  provider: {
    label: "OpenAI",
    auth: [
      { methodId: "api-key", label: "OpenAI API key", envVar: "OPENAI_API_KEY", defaultModel: "openai/gpt-6-astra" },
    ],
    catalog: {
      async run({ config }) {
        const { OPENAI_MODELS } = await import("@earendil-works/pi-ai/providers/openai.models");
        const baseUrl = configuredProviderOf(config, "openai").baseUrl ?? usualOpenAIBaseUrl();
        // Every server that stands in for OpenAI has chat completions, and only some have responses.
        const api = /^https:\/\/([\w-]+\.)?api\.openai\.com\//.test(baseUrl)
          ? "openai-responses"
          : "openai-completions";
        return { provider: { baseUrl, api, models: listedModels(OPENAI_MODELS) } };
      },
    },
    resolveDynamicModel: ({ modelId }) =>
      /^(gpt-|o\d|ft:)/.test(modelId)
        ? { id: modelId, input: ["text", "image"], reasoning: /^(gpt-[5-9]|o\d)/.test(modelId) }
        : undefined,
  },
  register(api) {
    api.registerSpeechProvider(buildOpenAISpeechProvider());
    api.registerMediaUnderstandingProvider(understanding);
    api.registerImageGenerationProvider(images);
    api.registerEmbeddingProvider(embeddings);
  },
});
