import { Problem } from "../../core/errors.ts";
import { type Fields, isRecord } from "../../core/values.ts";
import { normalizeLowercaseStringOrEmpty, readStringValue } from "./strings.ts";

export { isRecord };

export const asOptionalRecord = (value: unknown): Fields | undefined => (isRecord(value) ? value : undefined);
export const asNullableRecord = (value: unknown): Fields | null => asOptionalRecord(value) ?? null;
export const asNonArrayRecord = (value: unknown): Fields => asOptionalRecord(value) ?? {};

/** Any object, an array too. */
export const asOptionalObjectRecord = (value: unknown): Fields | undefined =>
  typeof value === "object" && value !== null ? (value as Fields) : undefined;
export const asNullableObjectRecord = (value: unknown): Fields | null => asOptionalObjectRecord(value) ?? null;
export const asRecord = (value: unknown): Fields => asOptionalObjectRecord(value) ?? {};

export const readStringField = (record: Fields | null | undefined, key: string): string | undefined =>
  readStringValue(record?.[key]);

export const asBoolean = (value: unknown): boolean | undefined => (typeof value === "boolean" ? value : undefined);

/** A boolean, or a word for one such as `yes` or `0`. */
export function parseBooleanValue(
  value: unknown,
  { truthy = ["true", "1", "yes", "on"], falsy = ["false", "0", "no", "off"] }: Record<string, string[]> = {},
): boolean | undefined {
  const word = normalizeLowercaseStringOrEmpty(value);
  if (truthy.includes(word)) return true;
  return falsy.includes(word) ? false : asBoolean(value);
}

export const isTruthyEnvValue = (value?: string): boolean => parseBooleanValue(value) === true;

export function safeParseJson<T>(text: string): T | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

interface Parser<T> {
  safeParse(value: unknown): { success: true; data: T } | { success: false };
}

export function safeParseWithSchema<T>(schema: Parser<T>, value: unknown): T | null {
  const result = schema.safeParse(value);
  return result.success ? result.data : null;
}

export function safeParseJsonWithSchema<T>(schema: Parser<T>, text: string): T | null {
  const value = safeParseJson(text);
  return value === null ? null : safeParseWithSchema(schema, value);
}

export function expectDefined<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Problem("PLUGIN_FAILED", `Expected ${what} to be defined.`);
  return value;
}
