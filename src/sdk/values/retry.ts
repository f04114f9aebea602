import { causeChainOf, extractErrorCode } from "./errors.ts";
import { clamp, parseStrictNonNegativeInteger } from "./numbers.ts";
import { sleep } from "./waiting.ts";

export interface RetryConfig {
  attempts: number;
  minDelayMs: number;
  maxDelayMs: number;
  /** The share of each delay, from 0 to 1, by which it may vary. */
  jitter: number;
}

export interface RetryOptions extends Partial<RetryConfig> {
  label?: string;
  shouldRetry?(error: unknown, attempt: number): boolean;
  /** How long the server asked for, if it did. */
  retryAfterMs?(error: unknown): number | undefined;
  /** A delay of the caller's own, in place of one that doubles. */
  delayMs?: number | ((failure: { attempt: number; err: unknown }) => number);
  onRetry?(info: { attempt: number; maxAttempts: number; delayMs: number; err: unknown; label?: string }): unknown;
  sleep?(ms: number): Promise<void>;
}

const DEFAULTS: RetryConfig = { attempts: 3, minDelayMs: 300, maxDelayMs: 30_000, jitter: 0 };

export function resolveRetryConfig(defaults = DEFAULTS, overrides: Partial<RetryConfig> = {}): RetryConfig {
  const read = (key: keyof RetryConfig): number =>
    Math.max(0, Number.isFinite(overrides[key]) ? (overrides[key] as number) : defaults[key]);
  return {
    attempts: Math.max(1, Math.round(read("attempts"))),
    minDelayMs: Math.round(read("minDelayMs")),
    maxDelayMs: Math.round(Math.max(read("minDelayMs"), read("maxDelayMs"))),
    jitter: Math.min(1, read("jitter")),
  };
}

/** Tries `work` until it succeeds, with a delay that doubles. The last failure is thrown. */
export async function retryAsync<T>(
  work: () => Promise<T>,
  how: number | RetryOptions = DEFAULTS.attempts,
  firstDelayMs = DEFAULTS.minDelayMs,
): Promise<T> {
  const options: RetryOptions = typeof how === "number" ? { attempts: how, minDelayMs: firstDelayMs } : how;
  const config = resolveRetryConfig(DEFAULTS, options);
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (err) {
      if (attempt >= config.attempts || options.shouldRetry?.(err, attempt) === false) throw err;
      const delayMs = delayAfter({ attempt, err }, options, config);
      await options.onRetry?.({ attempt, maxAttempts: config.attempts, delayMs, err, label: options.label });
      await (options.sleep ?? sleep)(delayMs);
    }
  }
}

function delayAfter(failure: { attempt: number; err: unknown }, options: RetryOptions, config: RetryConfig): number {
  const { minDelayMs, maxDelayMs, jitter } = config;
  const asked = options.retryAfterMs?.(failure.err);
  const own = typeof options.delayMs === "function" ? options.delayMs(failure) : options.delayMs;
  const backOff = (own ?? minDelayMs * 2 ** (failure.attempt - 1)) * (1 + jitter * (2 * Math.random() - 1));
  return Math.round(
    clamp(asked ?? backOff, own === undefined ? minDelayMs : 0, maxDelayMs || Number.POSITIVE_INFINITY),
  );
}

export function computeBackoff(
  { initialMs, maxMs, factor, jitter }: { initialMs: number; maxMs: number; factor: number; jitter: number },
  attempt: number,
): number {
  return Math.min(maxMs, Math.round(initialMs * factor ** Math.max(attempt - 1, 0) * (1 + jitter * Math.random())));
}

const BEFORE_CONNECTING = /^(EAI_AGAIN|ECONNREFUSED|ENETUNREACH|ENOTFOUND|UND_ERR_CONNECT_TIMEOUT)$/i;
const WHILE_CONNECTED = /^(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_(BODY_TIMEOUT|HEADERS_TIMEOUT|SOCKET))$/i;

/** `pre-connect` when nothing can have been sent, `ambiguous` when something may have been. */
export function classifyTransientNetworkErrorCode(code?: string): "pre-connect" | "ambiguous" | undefined {
  if (BEFORE_CONNECTING.test(code?.trim() ?? "")) return "pre-connect";
  return WHILE_CONNECTED.test(code?.trim() ?? "") ? "ambiguous" : undefined;
}

export const isTransientNetworkError = (error: unknown): boolean =>
  causeChainOf(error).some((cause) => classifyTransientNetworkErrorCode(extractErrorCode(cause)));

/** A `Retry-After` header, which holds seconds or a date. */
export function parseRetryAfterHeaderSeconds(value?: string | null, nowMs = Date.now()): number | undefined {
  const at = /^\s*[a-z]{3}/i.test(value ?? "") ? Date.parse(value as string) : Number.NaN;
  return Number.isNaN(at) ? parseStrictNonNegativeInteger(value) : Math.max(0, (at - nowMs) / 1000);
}

const PASSING = /429|timeout|connect|reset|closed|unavailable|temporarily/i;

/** Runs calls to a platform with retries. Unless `strictShouldRetry`, errors that sound passing are tried again too. */
export function createChannelApiRetryRunner(
  options: Pick<RetryOptions, "retryAfterMs" | "shouldRetry"> & {
    retry?: Partial<RetryConfig>;
    strictShouldRetry?: boolean;
  } = {},
): <Result>(call: () => Promise<Result>, label?: string) => Promise<Result> {
  const shouldRetry = (error: unknown, attempt: number): boolean =>
    options.shouldRetry?.(error, attempt) || (!options.strictShouldRetry && PASSING.test(String(error)));
  return (call, label) =>
    retryAsync(call, { ...options.retry, retryAfterMs: options.retryAfterMs, shouldRetry, label });
}
