import { cloneFirstTemplateModel, configuredProviderOf } from "openclaw/plugin-sdk/provider-catalog";
import {
  defineSingleProviderPluginEntry,
  type ProviderAuthContext,
  type ProviderAuthResult,
} from "openclaw/plugin-sdk/provider-entry";
import { discoverModels } from "./server.ts";

const LOCAL_URL = "http://127.0.0.1:11434";

/** A local server needs no key. This is the stand-in that OpenClaw's users have in their configs. */
const NO_KEY = "ollama-local";

async function connect({ prompter, config, env }: ProviderAuthContext): Promise<ProviderAuthResult> {
  const baseUrl = await prompter.text({
    message: "Where is the Ollama server?",
    initialValue: configuredProviderOf(config, "ollama").baseUrl ?? LOCAL_URL,
    validate: (url) => (/^https?:\/\/./.test(url) ? undefined : `Give an address such as ${LOCAL_URL}.`),
  });
  const models = await discoverModels({ baseUrl, apiKey: env.OLLAMA_API_KEY });
  if (models.length === 0) throw new Error(`${baseUrl} has no chat model yet. Get one with \`ollama pull NAME\`.`);
  const options = models.map(({ id }) => ({ value: id, label: id }));
  const chosen = await prompter.select({ message: "Which model?", options, initialValue: options[0]?.value });
  return {
    profiles: [],
    defaultModel: `ollama/${chosen}`,
    configPatch: { models: { providers: { ollama: { baseUrl } } } },
  };
}

export default defineSingleProviderPluginEntry({
  id: "ollama",
  provider: {
    label: "Ollama",
    extraAuth: [{ id: "local", label: "Ollama", kind: "custom", run: connect }],
    catalog: {
      async run({ config, resolveProviderApiKey }) {
        const { baseUrl = LOCAL_URL, models: written = [] } = configuredProviderOf(config, "ollama");
        const { apiKey = NO_KEY } = resolveProviderApiKey();
        const models = written.length > 0 ? [] : await discoverModels({ baseUrl, apiKey });
        return {
          provider: { baseUrl, apiKey, api: /\/v1\/*$/.test(baseUrl) ? "openai-completions" : "ollama", models },
        };
      },
    },
    resolveDynamicModel: (ctx) =>
      cloneFirstTemplateModel({
        ctx,
        providerId: "ollama",
        modelId: ctx.modelId,
        templateIds: [ctx.modelId.replace(/:latest$/, "")],
      }),
    isBinaryThinking: () => true,
  },
});
