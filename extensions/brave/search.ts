import { setTimeout as sleep } from "node:timers/promises";
import * as sdk from "openclaw/plugin-sdk/provider-web-search";

type Fields = Record<string, unknown>;

/** The cheapest plans allow one request a second, and a model may ask for several at once. */
const RETRY_DELAYS_MS = [1100, 2200];

interface BraveResult {
  title: string;
  url: string;
  description?: string;
  page_age?: string;
}

function queryOf(args: Fields, settings: Fields): URLSearchParams {
  const read = (name: string): string | undefined => sdk.readStringParam(args, name);
  const period = sdk.parseWebSearchTimeFilters({
    freshnessProvider: "brave",
    rawFreshness: read("freshness"),
    rawDateAfter: read("date_after"),
    rawDateBefore: read("date_before"),
  });
  if ("error" in period) throw new Error(period.message);
  const { dateAfter, dateBefore } = period;
  const range =
    (dateAfter || dateBefore) && `${dateAfter ?? "1970-01-01"}to${dateBefore ?? new Date().toISOString().slice(0, 10)}`;
  const fields = {
    q: sdk.readStringParam(args, "query", { required: true }),
    count: String(sdk.resolveSearchCount(args.count ?? settings.maxResults, sdk.DEFAULT_SEARCH_COUNT)),
    country: read("country")?.toUpperCase(),
    search_lang: read("language")?.toLowerCase(),
    freshness: period.freshness ?? range,
    text_decorations: "false",
  };
  return new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1])));
}

export async function search(args: Fields, settings: Fields, signal?: AbortSignal): Promise<Fields> {
  const apiKey = sdk.readConfiguredSecretString(settings.apiKey) ?? sdk.readProviderEnvValue(["BRAVE_API_KEY"]);
  if (!apiKey) throw new Error("It has no key. Set BRAVE_API_KEY or plugins.entries.brave.config.webSearch.apiKey.");
  const base = String(settings.baseUrl ?? "https://api.search.brave.com").replace(/\/$/, "");
  const url = `${base}/res/v1/web/search?${queryOf(args, settings)}`;
  const ttlMs = sdk.resolveSearchCacheTtlMs(settings);
  const cached = sdk.readCachedSearchPayload(url, ttlMs);
  if (cached) return cached;

  const ask = (): Promise<Response> =>
    fetch(url, { headers: { accept: "application/json", "x-subscription-token": apiKey }, redirect: "error", signal });
  let response = await ask();
  for (const delayMs of RETRY_DELAYS_MS) {
    if (response.status !== 429) break;
    await Promise.all([response.body?.cancel(), sleep(delayMs, undefined, { signal })]);
    response = await ask();
  }
  if (!response.ok) await sdk.throwWebSearchApiError(response, "Brave Search");
  const { web } = (await response.json()) as { web?: { results?: BraveResult[] } };
  const results = (web?.results ?? []).map(({ title, url, description, page_age }) => ({
    title,
    url,
    description,
    published: page_age,
  }));
  const payload = { query: args.query, provider: "brave", count: results.length, results };
  sdk.writeCachedSearchPayload(url, payload, ttlMs);
  return payload;
}
