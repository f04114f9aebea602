import { cloneFirstTemplateModel, listedModels } from "openclaw/plugin-sdk/provider-catalog";
import { defineSingleProviderPluginEntry } from "openclaw/plugin-sdk/provider-entry";
import { fetchCodexUsage } from "openclaw/plugin-sdk/provider-usage";

const ID = "openai-codex";
const DEFAULT_MODEL = "gpt-6-astra";
const defaultModel = `${ID}/${DEFAULT_MODEL}`;

export default defineSingleProviderPluginEntry({
  id: ID,
  provider: {
    label: "OpenAI Codex",
    extraAuth: [
      {
        id: "oauth",
        label: "ChatGPT subscription",
        kind: "oauth",
        defaultModel,
        async run(context) {
          const tokens = await (await import("./oauth.ts")).signIn(context);
          return { profiles: [{ profileId: `${ID}:default`, credential: { ...tokens, provider: ID } }], defaultModel };
        },
      },
    ],
    catalog: {
      async run() {
        const { OPENAI_CODEX_MODELS } = await import("@earendil-works/pi-ai/providers/openai-codex.models");
        // A subscription is not billed by the token.
        const models = listedModels(OPENAI_CODEX_MODELS).map((model) => ({ ...model, cost: undefined }));
        return { provider: { baseUrl: "https://chatgpt.com/backend-api", api: "openai-codex-responses", models } };
      },
    },
    // Which models a subscription includes changes often, so the server has the last word.
    resolveDynamicModel: (ctx) =>
      ctx.modelId.startsWith("gpt-")
        ? cloneFirstTemplateModel({
            ctx,
            providerId: ID,
            modelId: ctx.modelId,
            templateIds: [DEFAULT_MODEL],
          })
        : undefined,
    refreshOAuth: async (credential) => ({
      ...credential,
      ...(await (await import("./oauth.ts")).refresh(credential)),
    }),
    fetchUsageSnapshot: ({ token, accountId, timeoutMs, fetchFn }) =>
      fetchCodexUsage(token, accountId, timeoutMs, fetchFn),
  },
});
