import type { Fields } from "../../core/values.ts";
import { resolveIntegerOption } from "../values/numbers.ts";
import { setNewest } from "../values/recent.ts";

const MOST_PAIRS = 4096;

interface LoopRules {
  enabled?: boolean;
  maxEventsPerWindow?: number;
  windowSeconds?: number;
  cooldownSeconds?: number;
}

const pairs = new Map<string, { heardAt: number[]; cooldownUntilMs: number }>();

/** Counts a message from one bot to another, and silences a pair that keeps answering each other. */
export function recordChannelBotPairLoopAndCheckSuppression(
  message: Record<"scopeId" | "conversationId" | "senderId" | "receiverId", string> & {
    config?: LoopRules;
    defaultsConfig?: LoopRules;
    defaultEnabled: boolean;
    nowMs?: number;
  },
): { suppressed: boolean; cooldownUntilMs?: number } {
  const { scopeId, conversationId, senderId, receiverId, nowMs = Date.now() } = message;
  const rules = { ...message.defaultsConfig, ...message.config };
  const { enabled = true, maxEventsPerWindow = 20, windowSeconds = 60, cooldownSeconds = 60 } = rules;
  if (!enabled || !message.defaultEnabled || senderId === receiverId) return { suppressed: false };
  const key = JSON.stringify([scopeId, conversationId, ...[senderId, receiverId].sort()]);
  let pair = pairs.get(key) ?? { heardAt: [], cooldownUntilMs: 0 };
  if (pair.cooldownUntilMs <= nowMs) {
    const heardAt = [...pair.heardAt.filter((at) => at > nowMs - windowSeconds * 1000), nowMs];
    const isLoop = heardAt.length > maxEventsPerWindow;
    pair = isLoop ? { heardAt: [], cooldownUntilMs: nowMs + cooldownSeconds * 1000 } : { heardAt, cooldownUntilMs: 0 };
    setNewest(pairs, key, pair, MOST_PAIRS);
  }
  return pair.cooldownUntilMs > nowMs
    ? { suppressed: true, cooldownUntilMs: pair.cooldownUntilMs }
    : { suppressed: false };
}

const withOverrides = (limits: Record<string, number>, overrides: Fields = {}): Fields =>
  Object.fromEntries(
    Object.entries(limits).map(([name, usual]) => [name, resolveIntegerOption(overrides[name], usual, { min: 0 })]),
  );

/** The limits that an encrypted direct message is held to before any work is spent on decrypting it. */
export function createDirectDmPreCryptoGuardPolicy(overrides: Fields & { rateLimit?: Fields } = {}): Fields {
  const rate = { windowMs: 60_000, maxPerSenderPerWindow: 20, maxGlobalPerWindow: 200, maxTrackedSenderKeys: 4096 };
  return {
    allowedKinds: overrides.allowedKinds ?? [4],
    ...withOverrides({ maxFutureSkewSec: 120, maxCiphertextBytes: 16_384, maxPlaintextBytes: 8192 }, overrides),
    rateLimit: withOverrides(rate, overrides.rateLimit),
  };
}

/** Later rules override earlier ones. */
export function mergePairLoopGuardConfig(...layers: (LoopRules | undefined)[]): LoopRules | undefined {
  const given = layers.flatMap((layer) => Object.entries(layer ?? {})).filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
