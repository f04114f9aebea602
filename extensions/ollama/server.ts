import type { ModelDefinitionConfig } from "openclaw/plugin-sdk/provider-catalog";
import { callProviderForJson } from "openclaw/plugin-sdk/provider-http";

const TIMEOUT_MS = 5000;

/** The server sets memory aside for the whole window, so a model's full one could exhaust the machine. */
const MOST_CONTEXT_TOKENS = 32_768;
/** For a family that cannot stop thinking, and heeds only a level. */
const ONLY_LEVELS = { off: null, minimal: null, low: "low", medium: "medium", high: "high" };

export interface Server {
  baseUrl: string;
  apiKey?: string;
}

interface Details {
  capabilities?: string[];
  model_info?: Record<string, unknown>;
}

function ask<Body>({ baseUrl, apiKey }: Server, path: string, body?: object): Promise<Body> {
  const headers = { authorization: apiKey && `Bearer ${apiKey}` };
  return callProviderForJson("Ollama", {
    baseUrl: baseUrl.replace(/\/v1\/*$/, ""),
    path,
    headers,
    body,
    timeoutMs: TIMEOUT_MS,
  });
}

async function describe(server: Server, id: string): Promise<ModelDefinitionConfig[]> {
  // A model that cannot be described, as one that is being removed, must not hide the others.
  const details = await ask<Details>(server, "/api/show", { model: id }).catch((): Details => ({}));
  const { capabilities = ["completion"], model_info: facts = {} } = details;
  if (!capabilities.includes("completion")) return [];
  const trainedFor = Number(facts[`${facts["general.architecture"]}.context_length`]) || MOST_CONTEXT_TOKENS;
  const contextWindow = Math.min(trainedFor, MOST_CONTEXT_TOKENS);
  const input = capabilities.includes("vision") ? ["text", "image"] : ["text"];
  const reasoning = capabilities.includes("thinking");
  const thinkingLevelMap = facts["general.architecture"] === "gptoss" ? ONLY_LEVELS : undefined;
  const maxTokens = Math.floor(contextWindow / 4);
  return [{ id: id.replace(/:latest$/, ""), input, reasoning, thinkingLevelMap, contextWindow, maxTokens }];
}

/** The chat models that the server has pulled. */
export async function discoverModels(server: Server): Promise<ModelDefinitionConfig[]> {
  const { models = [] } = await ask<{ models?: { name: string }[] }>(server, "/api/tags");
  return (await Promise.all(models.map(({ name }) => describe(server, name)))).flat();
}
