import { markUntrusted } from "../../capabilities/untrusted.ts";
import { resolveSecret } from "../../config/secrets.ts";
import type { Fields } from "../../core/values.ts";
import { guardedFetch } from "../../media/guarded-fetch.ts";
import { asFiniteNumber, clamp } from "../values/numbers.ts";
import * as caching from "./web-cache.ts";

export const DEFAULT_SEARCH_COUNT = 5;
export const MAX_SEARCH_COUNT = 10;

export const wrapWebContent = (text: string, source = "web_search"): string => markUntrusted(text, source);

export const readConfiguredSecretString = (value: unknown): string | undefined =>
  resolveSecret(value)?.trim() || undefined;

export const readProviderEnvValue = (names: string[]): string | undefined =>
  names.map((name) => process.env[name]?.trim()).find(Boolean);

export const resolveSearchCount = (value: unknown, fallback: number): number =>
  clamp(Math.floor(asFiniteNumber(value) ?? fallback), 1, MAX_SEARCH_COUNT);

export const resolveSearchTimeoutSeconds = (search?: Fields): number =>
  caching.resolveTimeoutSeconds(search?.timeoutSeconds, caching.DEFAULT_TIMEOUT_SECONDS);

export const resolveSearchCacheTtlMs = (search?: Fields): number =>
  caching.resolveCacheTtlMs(search?.cacheTtlMinutes, caching.DEFAULT_CACHE_TTL_MINUTES);

export const resolveSiteName = (url?: string): string | undefined => URL.parse(url ?? "")?.hostname;

const cache = new Map<string, caching.CacheEntry<Fields>>();

export const buildSearchCacheKey = (parts: unknown[]): string => JSON.stringify(parts);

export function readCachedSearchPayload(key: string, ttlMs?: number): Fields | undefined {
  const kept = caching.readCache(cache, key, ttlMs);
  return kept ? { ...kept.value, cached: true } : undefined;
}

export const writeCachedSearchPayload = (key: string, payload: Fields, ttlMs: number): void =>
  caching.writeCache(cache, key, payload, ttlMs);

interface Endpoint {
  url: string;
  init?: RequestInit;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

type Use<Argument> = <Result>(endpoint: Endpoint, read: (argument: Argument) => Promise<Result>) => Promise<Result>;
type Fetched = { response: Response; finalUrl: string };

const toolsEndpoint =
  (allowPrivateNetwork: boolean): Use<Fetched> =>
  async ({ url, init, timeoutSeconds, signal = init?.signal }, read) => {
    const guard = { allowPrivateNetwork, timeoutMs: timeoutSeconds && timeoutSeconds * 1000 };
    const fetched = await guardedFetch(url, { ...init, signal }, guard);
    try {
      return await read({ response: fetched.response, finalUrl: fetched.url.href });
    } finally {
      if (!fetched.response.bodyUsed) await fetched.response.body?.cancel();
    }
  };

export const withTrustedWebToolsEndpoint = toolsEndpoint(false);
export const withSelfHostedWebToolsEndpoint = toolsEndpoint(true);
export const withTrustedWebSearchEndpoint: Use<Response> = (endpoint, read) =>
  withTrustedWebToolsEndpoint(endpoint, ({ response }) => read(response));
export const withSelfHostedWebSearchEndpoint: Use<Response> = (endpoint, read) =>
  withSelfHostedWebToolsEndpoint(endpoint, ({ response }) => read(response));

/** Posts JSON with a bearer key. `read` sees only an answer that succeeded. */
export function postTrustedWebToolsJson<Result>(
  post: Endpoint & { apiKey: string; body: unknown; errorLabel: string; extraHeaders?: Record<string, string> },
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  const headers = { ...post.extraHeaders, authorization: `Bearer ${post.apiKey}`, "content-type": "application/json" };
  const init = { method: "POST", headers, body: JSON.stringify(post.body) };
  return withTrustedWebSearchEndpoint({ ...post, init }, (response) =>
    response.ok ? read(response) : throwWebSearchApiError(response, post.errorLabel),
  );
}

export const resolveWebSearchProviderCredential = (key: {
  credentialValue: unknown;
  envVars: string[];
}): string | undefined => readConfiguredSecretString(key.credentialValue) ?? readProviderEnvValue(key.envVars);

export async function throwWebSearchApiError(response: Response, label: string): Promise<never> {
  throw new Error(`${label} answered HTTP ${response.status}: ${(await response.text()).slice(0, 500)}`);
}

const PERIODS = ["day", "week", "month", "year"];
const BRAVE_PERIODS = ["pd", "pw", "pm", "py"];

/** A period in the words of Brave (`pw`, or a range of dates) or of Perplexity (`week`). */
export function normalizeFreshness(value: string | undefined, provider: string): string | undefined {
  const wanted = value?.trim().toLowerCase() ?? "";
  const at = Math.max(PERIODS.indexOf(wanted), BRAVE_PERIODS.indexOf(wanted));
  if (provider !== "brave") return PERIODS[at];
  const [from = "", to = ""] = wanted.split("to").map(normalizeToIsoDate);
  return BRAVE_PERIODS[at] ?? (from && from <= to ? `${from}to${to}` : undefined);
}

export function normalizeToIsoDate(value: string): string | undefined {
  const american = (_: string, month: string, day: string, year: string): string =>
    `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  const date = value.trim().replace(/^(\d\d?)\/(\d\d?)\/(\d{4})$/, american);
  return /^\d{4}-\d\d-\d\d$/.test(date) && new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}

type TimeFilterParams = { freshnessProvider: string } & Partial<
  Record<
    | `raw${"Freshness" | "DateAfter" | "DateBefore"}`
    | `invalid${"Freshness" | "DateAfter" | "DateBefore" | "DateRange"}Message`,
    string
  >
>;

export function parseWebSearchTimeFilters(
  params: TimeFilterParams,
): { freshness?: string; dateAfter?: string; dateBefore?: string } | { error: string; message: string } {
  const { rawFreshness, rawDateAfter, rawDateBefore } = params;
  const freshness = normalizeFreshness(rawFreshness, params.freshnessProvider);
  const [dateAfter, dateBefore] = [rawDateAfter, rawDateBefore].map((raw) => normalizeToIsoDate(raw ?? ""));
  const refuse = (error: string, message: string) => ({ error, message });
  if (rawFreshness && !freshness)
    return refuse("invalid_freshness", params.invalidFreshnessMessage ?? "freshness is day, week, month or year.");
  if (freshness && (rawDateAfter || rawDateBefore))
    return refuse("conflicting_time_filters", "Give freshness or dates, not both.");
  if (rawDateAfter && !dateAfter)
    return refuse("invalid_date", params.invalidDateAfterMessage ?? "date_after is written YYYY-MM-DD.");
  if (rawDateBefore && !dateBefore)
    return refuse("invalid_date", params.invalidDateBeforeMessage ?? "date_before is written YYYY-MM-DD.");
  if (dateAfter && dateBefore && dateAfter > dateBefore)
    return refuse("invalid_date_range", params.invalidDateRangeMessage ?? "date_after is later than date_before.");
  return { freshness, dateAfter, dateBefore };
}
