const MOST_KEYS = 4096;

export interface LockoutRule {
  maxAttempts: number;
  windowMs: number;
  lockoutMs: number;
}

export const USUAL_LOCKOUT: LockoutRule = { maxAttempts: 10, windowMs: 60_000, lockoutMs: 300_000 };

/** Counts failures by key, and locks out a key that has too many in one window. */
export class Lockouts {
  readonly #rule: () => LockoutRule;
  readonly keys = new Map<string, { failedAt: number[]; lockedUntil: number }>();

  constructor(rule: () => LockoutRule) {
    this.#rule = rule;
  }

  lockedForMs(key: string): number {
    return Math.max(0, (this.keys.get(key)?.lockedUntil ?? 0) - Date.now());
  }

  recentFailures(key: string): number[] {
    return this.keys.get(key)?.failedAt.filter((at) => at > Date.now() - this.#rule().windowMs) ?? [];
  }

  fail(key: string): void {
    if (this.lockedForMs(key) > 0) return;
    const failedAt = [...this.recentFailures(key), Date.now()];
    const isLocked = failedAt.length >= this.#rule().maxAttempts;
    const lockedUntil = isLocked ? Date.now() + this.#rule().lockoutMs : 0;
    this.keys.delete(key);
    this.keys.set(key, { failedAt: isLocked ? [] : failedAt, lockedUntil });
    const [quietest = key] = this.keys.keys();
    if (this.keys.size > MOST_KEYS) this.keys.delete(quietest);
  }
}
