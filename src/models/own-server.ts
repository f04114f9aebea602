import { Problem } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { configuredChoice } from "./choose.ts";
import { storeProfiles } from "./credentials.ts";
import { primaryChange } from "./select.ts";
import { providersInConfig } from "./settings.ts";
import type { SignedIn } from "./sign-in.ts";

export interface OwnServer {
  baseUrl?: string;
  modelId?: string;
  apiKey?: string;
  compatibility?: "openai" | "anthropic";
}

/** Adds a server that no plugin speaks for. Each has an id of its own, so that one's key is never sent to another. */
export async function addOwnServer(host: Host, server: OwnServer): Promise<SignedIn> {
  const [baseUrl = "", modelId, key] = [server.baseUrl, server.modelId, server.apiKey].map((given) => given?.trim());
  if (!URL.canParse(baseUrl) || !modelId) {
    throw new Problem("BAD_INPUT", "A server of your own needs an address and a model's id", {
      fix: "For example: --custom-base-url http://127.0.0.1:8080/v1 --custom-model-id qwen3",
    });
  }
  const provider = `custom-${new URL(baseUrl).host.replaceAll(/\W+/g, "-")}`;
  const api = server.compatibility === "anthropic" ? "anthropic-messages" : "openai-completions";
  const { models = [] } = providersInConfig(host.config.current).get(provider) ?? {};
  const fields = {
    baseUrl,
    api,
    models: models.some(({ id }) => id === modelId) ? models : [...models, { id: modelId }],
  };
  const [suggestedModel, chosen] = [`${provider}/${modelId}`, configuredChoice(host).primary];
  await host.config.edit((config) => [
    ...Object.entries(fields).map(([name, value]) => ({ path: ["models", "providers", provider, name], value })),
    ...(chosen ? [] : [primaryChange(config, suggestedModel)]),
  ]);
  const profiles = key ? { [`${provider}:default`]: { type: "api_key", provider, key } as const } : {};
  await storeProfiles(host.paths, profiles);
  return {
    provider,
    profiles: Object.keys(profiles),
    suggestedModel,
    defaultModel: chosen ?? suggestedModel,
    notes: [],
  };
}
