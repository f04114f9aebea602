import { listedModels } from "openclaw/plugin-sdk/provider-catalog";
import { defineSingleProviderPluginEntry } from "openclaw/plugin-sdk/provider-entry";

const DEFAULT_MODEL = "claude-opus-5";

export default defineSingleProviderPluginEntry({
  id: "anthropic",
  provider: {
    label: "Anthropic",
    auth: [
      {
        methodId: "api-key",
        label: "Anthropic API key",
        envVar: "ANTHROPIC_API_KEY",
        defaultModel: `anthropic/${DEFAULT_MODEL}`,
      },
    ],
    catalog: {
      async run({ env }) {
        const { ANTHROPIC_MODELS } = await import("@earendil-works/pi-ai/providers/anthropic.models");
        const baseUrl = env.ANTHROPIC_BASE_URL || "https://api.anthropic.com";
        return { provider: { baseUrl, api: "anthropic-messages", models: listedModels(ANTHROPIC_MODELS) } };
      },
    },
    resolveDynamicModel: ({ modelId }) =>
      modelId.startsWith("claude-") ? { id: modelId, input: ["text", "image"], contextWindow: 200_000 } : undefined,
  },
  register(api) {
    api.registerMediaUnderstandingProvider({
      id: "anthropic",
      capabilities: ["image"],
      defaultModels: { image: DEFAULT_MODEL },
    });
  },
});
