import { type LockoutRule, Lockouts, USUAL_LOCKOUT } from "../../core/lockouts.ts";
import { setNewest } from "../values/recent.ts";
import { isLoopbackHost } from "./client-address.ts";

const MOST_KEYS = 4096;

export const WEBHOOK_RATE_LIMIT_DEFAULTS = { windowMs: 60_000, maxRequests: 120, maxTrackedKeys: MOST_KEYS } as const;
export const WEBHOOK_IN_FLIGHT_DEFAULTS = { maxInFlightPerKey: 8, maxTrackedKeys: MOST_KEYS } as const;
export const WEBHOOK_ANOMALY_COUNTER_DEFAULTS = { maxTrackedKeys: MOST_KEYS, ttlMs: 21_600_000, logEvery: 25 } as const;
export const WEBHOOK_ANOMALY_STATUS_CODES: readonly number[] = [400, 401, 408, 413, 415, 429];

interface Tracked {
  size(): number;
  clear(): void;
}

const tracked = (map: Map<string, unknown>): Tracked => ({ size: () => map.size, clear: () => map.clear() });

export interface BoundedCounter extends Tracked {
  increment(key: string, nowMs?: number): number;
}

/** Counts by key. A count starts again `ttlMs` after it began, and the keys that were quiet longest are forgotten. */
export function createBoundedCounter(options: { maxTrackedKeys?: number; ttlMs?: number }): BoundedCounter {
  const { maxTrackedKeys = MOST_KEYS, ttlMs } = options;
  const counts = new Map<string, { count: number; sinceMs: number }>();
  return {
    ...tracked(counts),
    increment(key, nowMs = Date.now()) {
      if (!key) return 0;
      const last = counts.get(key);
      const entry = last && !(ttlMs && nowMs - last.sinceMs >= ttlMs) ? last : { count: 0, sinceMs: nowMs };
      setNewest(counts, key, entry, maxTrackedKeys);
      return ++entry.count;
    },
  };
}

export interface FixedWindowRateLimiter extends Tracked {
  /** Counts a request, and says whether it is one too many. */
  isRateLimited(key: string, nowMs?: number): boolean;
}

export function createFixedWindowRateLimiter(options: {
  windowMs: number;
  maxRequests: number;
  maxTrackedKeys?: number;
}): FixedWindowRateLimiter {
  const { windowMs, maxRequests, maxTrackedKeys } = options;
  const { increment, ...counter } = createBoundedCounter({ maxTrackedKeys, ttlMs: windowMs });
  return { ...counter, isRateLimited: (key, nowMs) => increment(key, nowMs) > maxRequests };
}

interface Anomaly {
  key: string;
  statusCode: number;
  message(count: number): string;
  log?(message: string): void;
  nowMs?: number;
}

/** Counts refused requests, and logs the first of a kind and then one now and again. */
export function createWebhookAnomalyTracker(
  options: { maxTrackedKeys?: number; ttlMs?: number; logEvery?: number; trackedStatusCodes?: readonly number[] } = {},
): Tracked & { record(anomaly: Anomaly): number } {
  const { logEvery = WEBHOOK_ANOMALY_COUNTER_DEFAULTS.logEvery, trackedStatusCodes = WEBHOOK_ANOMALY_STATUS_CODES } =
    options;
  const { increment, ...counter } = createBoundedCounter({ ...WEBHOOK_ANOMALY_COUNTER_DEFAULTS, ...options });
  return {
    ...counter,
    record({ key, statusCode, message, log, nowMs }) {
      if (!trackedStatusCodes.includes(statusCode)) return 0;
      const count = increment(key, nowMs);
      if (count === 1 || count % logEvery === 0) log?.(message(count));
      return count;
    },
  };
}

export interface WebhookInFlightLimiter extends Tracked {
  tryAcquire(key: string): boolean;
  release(key: string): void;
}

export function createWebhookInFlightLimiter(
  options: { maxInFlightPerKey?: number; maxTrackedKeys?: number } = {},
): WebhookInFlightLimiter {
  const { maxInFlightPerKey = WEBHOOK_IN_FLIGHT_DEFAULTS.maxInFlightPerKey, maxTrackedKeys = MOST_KEYS } = options;
  const running = new Map<string, number>();
  return {
    ...tracked(running),
    tryAcquire(key) {
      const count = running.get(key) ?? 0;
      if (count >= maxInFlightPerKey) return false;
      if (key) setNewest(running, key, count + 1, maxTrackedKeys);
      return true;
    },
    release(key) {
      const count = running.get(key) ?? 0;
      if (count > 1) running.set(key, count - 1);
      else running.delete(key);
    },
  };
}

export interface AuthRateLimiter {
  check(ip?: string, scope?: string): { allowed: boolean; remaining: number; retryAfterMs: number };
  recordFailure(ip?: string, scope?: string): void;
  reset(ip?: string, scope?: string): void;
  size(): number;
  dispose(): void;
}

/** Locks out an address that fails to prove itself too often. */
export function createAuthRateLimiter({
  maxAttempts = USUAL_LOCKOUT.maxAttempts,
  windowMs = USUAL_LOCKOUT.windowMs,
  lockoutMs = USUAL_LOCKOUT.lockoutMs,
  exemptLoopback = true,
}: Partial<LockoutRule> & { exemptLoopback?: boolean } = {}): AuthRateLimiter {
  const lockouts = new Lockouts(() => ({ maxAttempts, windowMs, lockoutMs }));
  const keyOf = (ip = "unknown", scope = "default"): string => `${scope} ${ip}`;
  return {
    check(ip, scope) {
      const key = keyOf(ip, scope);
      const retryAfterMs = lockouts.lockedForMs(key);
      const remaining = retryAfterMs > 0 ? 0 : maxAttempts - lockouts.recentFailures(key).length;
      return { allowed: remaining > 0, remaining, retryAfterMs };
    },
    recordFailure(ip, scope) {
      if (!(exemptLoopback && isLoopbackHost(ip ?? ""))) lockouts.fail(keyOf(ip, scope));
    },
    reset: (ip, scope) => void lockouts.keys.delete(keyOf(ip, scope)),
    size: () => lockouts.keys.size,
    dispose: () => lockouts.keys.clear(),
  };
}
