import type { Quota } from "../../models/provider.ts";
import { readProviderJsonResponse } from "./http.ts";
import type { ProviderUsageSnapshot } from "./types.ts";

export const PROVIDER_LABELS: Record<string, string> = {
  anthropic: "Claude",
  "openai-codex": "Codex",
  deepseek: "DeepSeek",
  "google-gemini-cli": "Gemini",
  zai: "z.ai",
};

export const clampPercent = (value: number): number => Math.min(100, Math.max(0, Number(value) || 0));

const snapshotOf = (provider: string, quota: Quota): ProviderUsageSnapshot => ({
  provider,
  displayName: PROVIDER_LABELS[provider] ?? provider,
  ...quota,
});

export const buildUsageErrorSnapshot = (provider: string, error: string): ProviderUsageSnapshot =>
  snapshotOf(provider, { windows: [], error });

export function buildUsageHttpErrorSnapshot(failure: {
  provider: string;
  status: number;
  message?: string;
}): ProviderUsageSnapshot {
  const { provider, status, message } = failure;
  return buildUsageErrorSnapshot(provider, `HTTP ${status}${message ? `: ${message}` : ""}`);
}

export function fetchJson(url: string, init: RequestInit, timeoutMs: number, fetchFn = fetch): Promise<Response> {
  return fetchFn(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
}

async function snapshotFrom<Body>(
  provider: string,
  asked: Promise<Response>,
  read: (body: Body) => Quota,
): Promise<ProviderUsageSnapshot> {
  const response = await asked;
  if (response.ok) return snapshotOf(provider, read(await readProviderJsonResponse(response, `Usage of ${provider}`)));
  await response.body?.cancel();
  return buildUsageHttpErrorSnapshot({ provider, status: response.status });
}

const CLAUDE_WINDOWS = { five_hour: "5h", seven_day: "Week", seven_day_sonnet: "Sonnet", seven_day_opus: "Opus" };
type ClaudeUsage = Record<string, { utilization?: number; resets_at?: string } | null>;

export function fetchClaudeUsage(token: string, timeoutMs: number, fetchFn = fetch): Promise<ProviderUsageSnapshot> {
  const headers = {
    authorization: `Bearer ${token}`,
    "anthropic-version": "2023-06-01",
    "anthropic-beta": "oauth-2025-04-20",
  };
  const asked = fetchJson("https://api.anthropic.com/api/oauth/usage", { headers }, timeoutMs, fetchFn);
  return snapshotFrom("anthropic", asked, (body: ClaudeUsage) => ({
    windows: Object.entries(CLAUDE_WINDOWS).flatMap(([field, label]) => {
      const { utilization, resets_at } = body[field] ?? {};
      if (utilization === undefined) return [];
      return [{ label, usedPercent: clampPercent(utilization), resetAt: Date.parse(resets_at ?? "") || undefined }];
    }),
  }));
}

type CodexWindow = { used_percent: number; limit_window_seconds: number; reset_at?: number } | null;
type CodexUsage = { plan_type?: string; rate_limit?: { primary_window?: CodexWindow; secondary_window?: CodexWindow } };

export function fetchCodexUsage(
  token: string,
  accountId: string | undefined,
  timeoutMs: number,
  fetchFn = fetch,
): Promise<ProviderUsageSnapshot> {
  const headers = { authorization: `Bearer ${token}`, ...(accountId && { "chatgpt-account-id": accountId }) };
  const asked = fetchJson("https://chatgpt.com/backend-api/wham/usage", { headers }, timeoutMs, fetchFn);
  return snapshotFrom("openai-codex", asked, ({ plan_type, rate_limit }: CodexUsage) => ({
    plan: plan_type,
    windows: [rate_limit?.primary_window, rate_limit?.secondary_window].flatMap((window) => {
      if (!window) return [];
      const hours = Math.round(window.limit_window_seconds / 3600);
      const resetAt = window.reset_at && window.reset_at * 1000;
      return [{ label: hours === 168 ? "Week" : `${hours}h`, usedPercent: clampPercent(window.used_percent), resetAt }];
    }),
  }));
}

type DeepSeekBalance = { balance_infos?: { currency: string; total_balance: string }[] };

export function fetchDeepSeekUsage(apiKey: string, timeoutMs: number, fetchFn = fetch): Promise<ProviderUsageSnapshot> {
  const headers = { authorization: `Bearer ${apiKey}` };
  const asked = fetchJson("https://api.deepseek.com/user/balance", { headers }, timeoutMs, fetchFn);
  return snapshotFrom("deepseek", asked, ({ balance_infos = [] }: DeepSeekBalance) => ({
    windows: [],
    summary: balance_infos.map(({ currency, total_balance }) => `Balance ${total_balance} ${currency}`).join(", "),
  }));
}

type GeminiQuota = { buckets?: { modelId?: string; remainingFraction?: number }[] };

/** For Pro and for Flash, the model that has least left. */
export function fetchGeminiUsage(
  token: string,
  timeoutMs: number,
  fetchFn = fetch,
  provider = "google-gemini-cli",
): Promise<ProviderUsageSnapshot> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const url = "https://cloudcode-pa.googleapis.com/v1internal:retrieveUserQuota";
  const asked = fetchJson(url, { method: "POST", headers, body: "{}" }, timeoutMs, fetchFn);
  return snapshotFrom(provider, asked, ({ buckets = [] }: GeminiQuota) => ({
    windows: ["Pro", "Flash"].flatMap((label) => {
      const own = buckets.filter(({ modelId }) => modelId?.toLowerCase().includes(label.toLowerCase()));
      const left = Math.min(...own.map(({ remainingFraction }) => remainingFraction ?? 1));
      return own.length > 0 ? [{ label, usedPercent: clampPercent((1 - left) * 100) }] : [];
    }),
  }));
}

const ZAI_UNITS: Record<number, string> = { 1: "d", 3: "h", 5: "m" };
type ZaiLimit = { type: string; percentage: number; unit: number; number: number; nextResetTime?: string | number };
type ZaiQuota = { success?: boolean; msg?: string; data?: { planName?: string; limits?: ZaiLimit[] } };

export function fetchZaiUsage(apiKey: string, timeoutMs: number, fetchFn = fetch): Promise<ProviderUsageSnapshot> {
  const headers = { authorization: `Bearer ${apiKey}` };
  const asked = fetchJson("https://api.z.ai/api/monitor/usage/quota/limit", { headers }, timeoutMs, fetchFn);
  const windowOf = ({ type, percentage, unit, number, nextResetTime }: ZaiLimit): Quota["windows"][number] => ({
    label: type === "TIME_LIMIT" ? "Monthly" : `Tokens (${number}${ZAI_UNITS[unit] ?? ""})`,
    usedPercent: clampPercent(percentage),
    resetAt: new Date(nextResetTime ?? "").getTime() || undefined,
  });
  return snapshotFrom("zai", asked, ({ success, msg, data }: ZaiQuota) =>
    success
      ? { plan: data?.planName, windows: (data?.limits ?? []).map(windowOf) }
      : { windows: [], error: msg || "It gave no reason." },
  );
}
