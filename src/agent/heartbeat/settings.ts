import * as v from "valibot";
import { optionalText, section } from "../../config/setting.ts";
import { agentSetting } from "../agents.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(?<!\d)(\d+(?:\.\d+)?)\s*(ms|s|m|h|d|$)/gi;
const LONGEST_INTERVAL_MS = 21 * 86_400_000;

/** `1h30m`. A bare number is minutes. */
export function millisecondsOf(every: string): number {
  const parts = [...every.matchAll(PART)].map(
    ([, amount, unit]) => Number(amount) * (UNIT_MS[unit?.toLowerCase() || "m"] ?? 0),
  );
  return every.replaceAll(PART, "").trim() ? Number.NaN : parts.reduce((sum, part) => sum + part, 0);
}

const clockTime = v.pipe(
  v.string(),
  v.check((time) => /^(([01]\d|2[0-3]):[0-5]\d|24:00)$/.test(time), "must be a time such as 08:30"),
);

export const heartbeatSettings = agentSetting(
  "heartbeat",
  section({
    every: v.optional(
      v.pipe(
        v.string(),
        v.check((every) => millisecondsOf(every) <= LONGEST_INTERVAL_MS, "must be a duration such as 30m, up to 21d"),
      ),
      "0m",
    ),
    prompt: optionalText,
    model: optionalText,
    session: optionalText,
    /** `last`, `none` or a channel's id. */
    target: v.optional(v.string(), "last"),
    directPolicy: v.optional(v.picklist(["allow", "block"]), "allow"),
    to: optionalText,
    accountId: optionalText,
    activeHours: v.optional(v.object({ start: clockTime, end: clockTime, timezone: optionalText })),
  }),
);
