type Maybe = number | undefined;

export const MAX_TIMER_TIMEOUT_MS = 2_147_000_000;
export const MAX_DATE_TIMESTAMP_MS = 8.64e15;

interface Range {
  min?: number;
  max?: number;
  minExclusive?: boolean;
  maxExclusive?: boolean;
}

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, value));

export const asFiniteNumber = (value: unknown): Maybe => (Number.isFinite(value) ? (value as number) : undefined);

export function asFiniteNumberInRange(value: unknown, range: Range): Maybe {
  const number = asFiniteNumber(value);
  if (number === undefined) return undefined;
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = range;
  const fits =
    (range.minExclusive ? number > min : number >= min) && (range.maxExclusive ? number < max : number <= max);
  return fits ? number : undefined;
}

export const asSafeIntegerInRange = (value: unknown, range: Range): Maybe =>
  Number.isSafeInteger(value) ? asFiniteNumberInRange(value, range) : undefined;

export const asPositiveSafeInteger = (value: unknown): Maybe => asSafeIntegerInRange(value, { min: 1 });

/** Text of this form becomes a number. Anything else stays as it is. */
const numberIf = (form: RegExp, value: unknown): unknown =>
  typeof value === "string" && form.test(value.trim()) ? Number(value) : value;

/** A number, or text that is one decimal number and nothing else. */
export const parseStrictFiniteNumber = (value: unknown): Maybe =>
  asFiniteNumber(numberIf(/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i, value));

export const parseFiniteNumber = parseStrictFiniteNumber;

export const parseStrictInteger = (value: unknown): Maybe => asSafeIntegerInRange(numberIf(/^[+-]?\d+$/, value), {});

export const parseStrictPositiveInteger = (value: unknown): Maybe => asPositiveSafeInteger(parseStrictInteger(value));

export const parseStrictNonNegativeInteger = (value: unknown): Maybe =>
  asSafeIntegerInRange(parseStrictInteger(value), { min: 0 });

export const parseTcpPort = (value: unknown): number | null =>
  asSafeIntegerInRange(parseStrictInteger(value), { min: 1, max: 65_535 }) ?? null;

export function resolveIntegerOption(value: unknown, fallback: number, range: Range = {}): number {
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = range;
  return Math.min(max, Math.max(min, Math.floor(asFiniteNumber(value) ?? fallback)));
}

export const resolveNonNegativeIntegerOption = (value: unknown, fallback: number): number =>
  resolveIntegerOption(value, fallback, { min: 0 });

/** A delay that `setTimeout` can hold. */
export const resolveTimerTimeoutMs = (valueMs: unknown, fallbackMs: number, minMs = 1): number =>
  resolveIntegerOption(valueMs, asFiniteNumber(fallbackMs) ?? 0, {
    min: Math.max(0, Math.floor(minMs)),
    max: MAX_TIMER_TIMEOUT_MS,
  });

export const clampTimerTimeoutMs = (valueMs: unknown, minMs = 1): Maybe =>
  Number.isFinite(valueMs) ? resolveTimerTimeoutMs(valueMs, 0, Math.max(1, minMs)) : undefined;

export function finiteSecondsToTimerSafeMilliseconds(value: unknown, { floorSeconds = false } = {}): Maybe {
  const seconds = asFiniteNumber(value) ?? 0;
  const ms = Math.floor((floorSeconds ? Math.floor(seconds) : seconds) * 1000);
  return ms > 0 ? Math.min(ms, MAX_TIMER_TIMEOUT_MS) : undefined;
}

export const asDateTimestampMs = (value: unknown): Maybe =>
  asFiniteNumberInRange(value, { min: -MAX_DATE_TIMESTAMP_MS, max: MAX_DATE_TIMESTAMP_MS });

export const timestampMsToIsoString = (value: unknown): string | undefined =>
  asDateTimestampMs(value) === undefined ? undefined : new Date(value as number).toISOString();

export const isFutureDateTimestampMs = (value: unknown, { nowMs = Date.now() } = {}): boolean =>
  (asDateTimestampMs(value) ?? nowMs) > nowMs;

interface ExpiryOptions {
  nowMs?: number;
  /** How much sooner than stated to let it expire. */
  bufferMs?: number;
  minRemainingMs?: number;
}

/** When something that lasts this long expires, if that is a valid date. */
export function resolveExpiresAtMsFromDurationMs(value: unknown, options: ExpiryOptions = {}): Maybe {
  const { nowMs = Date.now(), bufferMs = 0, minRemainingMs = Number.NEGATIVE_INFINITY } = options;
  const durationMs = asPositiveSafeInteger(value);
  return durationMs && asDateTimestampMs(nowMs + Math.max(durationMs - bufferMs, minRemainingMs));
}

export const resolveExpiresAtMsFromDurationSeconds = (value: unknown, options?: ExpiryOptions): Maybe =>
  resolveExpiresAtMsFromDurationMs((parseStrictPositiveInteger(value) ?? 0) * 1000, options);

export const resolveDateTimestampMs = (value: unknown, fallbackMs: number = Date.now()): number =>
  asDateTimestampMs(value) ?? fallbackMs;

export const resolveOptionalIntegerOption = (
  value: unknown,
  range?: { min?: number; max?: number },
): number | undefined => (asFiniteNumber(value) === undefined ? undefined : resolveIntegerOption(value, 0, range));

export const resolveTimestampMsToIsoString = (value: unknown, fallback: unknown = Date.now()): string =>
  timestampMsToIsoString(value) ?? timestampMsToIsoString(fallback) ?? new Date(0).toISOString();

export const parseDateStringTimestampMs = (value: unknown): number | undefined =>
  typeof value === "string" ? asDateTimestampMs(Date.parse(value)) : undefined;
