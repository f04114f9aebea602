import { listedModels } from "openclaw/plugin-sdk/provider-catalog";
import { defineSingleProviderPluginEntry } from "openclaw/plugin-sdk/provider-entry";
import { GEMINI_URL, understanding } from "./understanding.ts";

export default defineSingleProviderPluginEntry({
  id: "google",
  provider: {
    label: "Google Gemini",
    aliases: ["gemini"],
    auth: [
      {
        methodId: "api-key",
        label: "Google Gemini API key",
        envVar: "GEMINI_API_KEY",
        defaultModel: "google/gemini-3.1-pro-preview",
      },
    ],
    catalog: {
      async run() {
        const { GOOGLE_MODELS } = await import("@earendil-works/pi-ai/providers/google.models");
        const models = listedModels(GOOGLE_MODELS).filter(({ id }) => /^(gemini|gemma)-/.test(id));
        return { provider: { baseUrl: GEMINI_URL, api: "google-generative-ai", models } };
      },
    },
    resolveDynamicModel: ({ modelId }) =>
      modelId.startsWith("gemini-") ? { id: modelId, input: ["text", "image"], contextWindow: 1_000_000 } : undefined,
  },
  register: (api) => api.registerMediaUnderstandingProvider(understanding),
});
