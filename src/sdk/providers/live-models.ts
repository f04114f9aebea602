import { messageOf } from "../../core/errors.ts";
import { currentScope } from "../../core/scope.ts";
import { type Fields, isRecord, listOf, valueAt } from "../../core/values.ts";
import { callProviderForJson } from "./http.ts";
import type { ModelDefinitionConfig, ModelProviderConfig } from "./types.ts";

const TIMEOUT_MS = 5000;
const MOST_PAGES = 50;
const NOT_FOR_CHAT =
  /embed|rerank|moderation|whisper|transcri|speech|dall-e|(^|[^a-z])(tts|audio|image|video|realtime)([^a-z]|$)/i;

/** Where a vendor's list of models departs from OpenAI's `GET /models`. */
export interface LiveModelDiscovery {
  endpointPath?: string;
  timeoutMs?: number;
  /** Asked only while the provider's address is `requireBaseUrl`, so that a proxy's key does not go to the vendor. */
  endpointUrl?: { url: string; requireBaseUrl: string };
  buildRequestHeaders?(keys: { apiKey?: string; discoveryApiKey?: string }): Record<string, string>;
  readRows?(body: unknown): readonly unknown[];
  /** Decides on each model that the plugin's own list lacks. */
  acceptUnknownModel?(model: { id: string; record: Fields }): boolean;
}

const trimmed = (url: string): string => url.replace(/(?<!\/)\/+$/, "");

function endpointOf(baseUrl: string, { endpointUrl, endpointPath = "models" }: LiveModelDiscovery): URL | undefined {
  if (!endpointUrl) return new URL(`${trimmed(baseUrl)}/${endpointPath.replace(/^\/+/, "")}`);
  return trimmed(endpointUrl.requireBaseUrl) === trimmed(baseUrl) ? new URL(endpointUrl.url) : undefined;
}

/** Follows the list's pages, by changing `url`. */
export async function fetchRows(url: URL, apiKey: string | undefined, options: LiveModelDiscovery): Promise<Fields[]> {
  const headers = options.buildRequestHeaders?.({ apiKey, discoveryApiKey: apiKey }) ?? {
    authorization: apiKey && `Bearer ${apiKey}`,
  };
  const signal = AbortSignal.timeout(options.timeoutMs ?? TIMEOUT_MS);
  const rows: Fields[] = [];
  for (let page = 0; page < MOST_PAGES; page++) {
    const call = { baseUrl: url.origin, path: url.pathname + url.search, headers, signal };
    const body = await callProviderForJson<unknown>("The list of models", call);
    rows.push(...listOf<unknown>(options.readRows?.(body) ?? valueAt(body, ["data"]) ?? body).filter(isRecord));
    const cursor = valueAt(body, ["has_more"]) === true && (valueAt(body, ["last_id"]) ?? rows.at(-1)?.id);
    if (typeof cursor !== "string" || cursor === url.searchParams.get("after")) break;
    url.searchParams.set("after", cursor);
  }
  return rows;
}

function isChatModel({ id, type, status, active, deprecated, archived }: Fields): boolean {
  const isRetired = active === false || deprecated === true || archived === true;
  return !isRetired && !/disabled|archived|deprecated/i.test(String(status)) && !NOT_FOR_CHAT.test(`${id} ${type}`);
}

function modelOf(id: string, { context_window, context_length }: Fields): ModelDefinitionConfig {
  const window = Number(context_window ?? context_length);
  return window > 0 ? { id, contextWindow: window } : { id };
}

/** The plugin's own models, and after them the other chat models that its server lists. A failure costs only the latter. */
export async function withLiveModels(
  provider: ModelProviderConfig,
  options: LiveModelDiscovery,
): Promise<ModelDefinitionConfig[]> {
  const models = new Map(provider.models?.map((model) => [model.id, model]));
  try {
    const url = endpointOf(provider.baseUrl ?? "", options);
    for (const record of url ? await fetchRows(url, provider.apiKey, options) : []) {
      const { id } = record;
      if (typeof id !== "string" || !id || models.has(id) || !isChatModel(record)) continue;
      if (options.acceptUnknownModel?.({ id, record }) !== false) models.set(id, modelOf(id, record));
    }
  } catch (error) {
    currentScope()?.log.warn(`Only the models that it comes with are offered. ${messageOf(error)}`);
  }
  return [...models.values()];
}
