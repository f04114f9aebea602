import type { Fields } from "../../core/values.ts";
import { timestampMsToIsoString } from "./numbers.ts";

/** Below this, a count since 1970 is taken to be of seconds. */
const LEAST_MS = 1e12;

/** `2026-01-31 09:00 UTC`, or nothing for a date or a zone that does not exist. */
export function formatZonedTimestamp(
  date: Date,
  options: { timeZone?: string; displaySeconds?: boolean } = {},
): string | undefined {
  const { timeZone, displaySeconds } = options;
  try {
    const zone = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "short" })
      .formatToParts(date)
      .at(-1)?.value;
    // Sweden writes dates and times in the order of ISO 8601.
    return `${date.toLocaleString("sv-SE", { timeZone, dateStyle: "short", timeStyle: displaySeconds ? "medium" : "short" })} ${zone}`;
  } catch {
    return undefined;
  }
}

export function formatDurationSeconds(ms: number, { decimals = 1, unit = "s" } = {}): string {
  if (!Number.isFinite(ms)) return "unknown";
  return `${Number((Math.max(0, ms) / 1000).toFixed(decimals))}${unit === "seconds" ? " seconds" : "s"}`;
}

/** Adds a platform's timestamp to a record, in milliseconds and as text. */
export function withNormalizedTimestamp(record: Fields, given: unknown): Fields {
  const count = typeof given === "number" || /^\s*\d+(\.\d+)?\s*$/.test(String(given)) ? Number(given) : undefined;
  const timestampMs =
    count === undefined
      ? new Date((given ?? Number.NaN) as string).getTime()
      : Math.round(count < LEAST_MS ? count * 1000 : count);
  const timestampUtc = timestampMsToIsoString(timestampMs);
  return timestampUtc ? { timestampMs, timestampUtc, ...record } : record;
}
