import { callProviderForJson } from "openclaw/plugin-sdk/provider-http";
import * as sdk from "openclaw/plugin-sdk/provider-web-search";

type Fields = Record<string, unknown>;

/** Where Brave's code for a language is not the usual one. */
const LANGUAGES = new Map(
  Object.entries({
    ja: "jp",
    no: "nb",
    pt: "pt-br",
    zh: "zh-hans",
    "zh-cn": "zh-hans",
    "zh-tw": "zh-hant",
    "en-us": "en",
  }),
);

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
  const language = read("language")?.toLowerCase() ?? "";
  const fields = {
    q: sdk.readStringParam(args, "query", { required: true }),
    count: String(sdk.resolveSearchCount(args.count ?? settings.maxResults, sdk.DEFAULT_SEARCH_COUNT)),
    country: read("country")?.toUpperCase(),
    search_lang: LANGUAGES.get(language) ?? language,
    freshness: period.freshness ?? range,
    text_decorations: "false",
  };
  return new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1])));
}

export async function search(args: Fields, settings: Fields, signal?: AbortSignal): Promise<Fields> {
  const apiKey = sdk.readConfiguredSecretString(settings.apiKey) ?? sdk.readProviderEnvValue(["BRAVE_API_KEY"]);
  if (!apiKey) throw new Error("It has no key. Set BRAVE_API_KEY or plugins.entries.brave.config.webSearch.apiKey.");
  const baseUrl = String(settings.baseUrl ?? "https://api.search.brave.com");
  const path = `/res/v1/web/search?${queryOf(args, settings)}`;
  const ttlMs = sdk.resolveSearchCacheTtlMs(settings);
  const cached = sdk.readCachedSearchPayload(baseUrl + path, ttlMs);
  if (cached) return cached;

  const headers = { accept: "application/json", "x-subscription-token": apiKey };
  const call = { baseUrl, path, headers, signal };
  const { web } = await callProviderForJson<{ web?: { results?: BraveResult[] } }>("Brave Search", call);
  const results = (web?.results ?? []).map(({ title, url, description, page_age }) => ({
    title,
    url,
    description,
    published: page_age,
  }));
  const payload = { query: args.query, provider: "brave", count: results.length, results };
  sdk.writeCachedSearchPayload(baseUrl + path, payload, ttlMs);
  return payload;
}
