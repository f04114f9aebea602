import { defineSingleProviderPluginEntry } from "openclaw/plugin-sdk/provider-entry";

export default defineSingleProviderPluginEntry({
  id: "my-plugin",
  name: "My Plugin",
  provider: {
    label: "My Plugin",
    auth: [
      { methodId: "api-key", label: "My Plugin API key", envVar: "MY_PLUGIN_API_KEY", defaultModel: "my-plugin/large" },
    ],
    catalog: {
      buildProvider: () => ({
        api: "openai-completions",
        baseUrl: "https://api.example.com/v1",
        models: [{ id: "large", name: "Large", contextWindow: 128_000, maxTokens: 8192 }],
      }),
    },
  },
});
