import { listOf } from "../../core/values.ts";

type List = readonly unknown[] | null | undefined;

export const readStringValue = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** A string as it is, unless it is empty. */
export const readNonEmptyStringPreservingWhitespace = (value: unknown): string | undefined =>
  readStringValue(value) || undefined;

/** A string without the space around it, unless nothing is left. */
export const normalizeOptionalString = (value: unknown): string | undefined =>
  readStringValue(value)?.trim() || undefined;

export const normalizeNullableString = (value: unknown): string | null => normalizeOptionalString(value) ?? null;

export const hasNonEmptyString = (value: unknown): value is string => normalizeOptionalString(value) !== undefined;

/** A string as it is, unless it is blank. */
export const readNonBlankString = (value: unknown): string | undefined =>
  hasNonEmptyString(value) ? value : undefined;

export const normalizeOptionalLowercaseString = (value: unknown): string | undefined =>
  normalizeOptionalString(value)?.toLowerCase();

export const normalizeLowercaseStringOrEmpty = (value: unknown): string =>
  normalizeOptionalLowercaseString(value) ?? "";

export const lowercasePreservingWhitespace = (text: string): string => text.toLowerCase();

/** Like `normalizeOptionalString`, and numbers and booleans count as their text. */
export function normalizeStringifiedOptionalString(value: unknown): string | undefined {
  return normalizeOptionalString(["number", "boolean", "bigint"].includes(typeof value) ? String(value) : value);
}

/** An id that a platform may send as a string or as a number. */
export function normalizeOptionalStringifiedId(value: unknown): string | undefined {
  return Number.isFinite(value) ? String(Math.trunc(value as number)) : normalizeOptionalString(value);
}

export const uniqueValues = <T>(values: Iterable<T>): T[] => [...new Set(values)];

export const uniqueStrings: (values: Iterable<string>) => string[] = uniqueValues;

export const sortUniqueStrings = (values: Iterable<string>): string[] => uniqueStrings(values).sort();

/** Every entry as trimmed text, without the blank ones. */
export const normalizeStringEntries = (list?: List): string[] =>
  (list ?? []).map((entry) => String(entry).trim()).filter(Boolean);

export const normalizeStringEntriesLower = (list?: List): string[] =>
  normalizeStringEntries(list).map(lowercasePreservingWhitespace);

export const normalizeUniqueStringEntries = (list?: Iterable<unknown>): string[] =>
  uniqueStrings(normalizeStringEntries([...(list ?? [])]));

export const normalizeStringifiedEntries = (list?: List): string[] =>
  (list ?? []).flatMap((entry) => normalizeStringifiedOptionalString(entry) ?? []);

export const filterStringEntries = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((entry) => typeof entry === "string") : [];

export const normalizeTrimmedStringList = (value: unknown): string[] =>
  normalizeStringEntries(filterStringEntries(value));

export const normalizeUniqueTrimmedStringList = (value: unknown): string[] =>
  uniqueStrings(normalizeTrimmedStringList(value));

export const normalizeSingleOrTrimmedStringList = (value: unknown): string[] =>
  normalizeTrimmedStringList(listOf(value));

/** The entries of a list that a person typed, with commas, semicolons or line breaks between them. */
export const splitSetupEntries = (text: string): string[] => normalizeStringEntries(text.split(/[\n,;]/));

export function parseOptionalDelimitedEntries(text?: string): string[] | undefined {
  const entries = splitSetupEntries(text ?? "");
  return entries.length > 0 ? entries : undefined;
}

const slugSource = (text: unknown): string => normalizeLowercaseStringOrEmpty(text).normalize("NFC");

/** `My Room!` becomes `my-room`. The marks `#@._+` stay. */
export const normalizeHyphenSlug = (text?: string | null): string =>
  slugSource(text)
    .replaceAll(/[^\p{L}\p{M}\p{N}#@._+]+/gu, "-")
    .replaceAll(/^[-.]+|(?<![-.])[-.]+$/g, "");

/** `#My_Room` becomes `my-room`. */
export const normalizeAtHashSlug = (text?: string | null): string =>
  slugSource(text)
    .replaceAll(/[^\p{L}\p{M}\p{N}]+/gu, "-")
    .replaceAll(/^-|-$/g, "");

/** The digits of a phone number, after a plus sign. */
export const normalizeE164 = (number: string): string => `+${number.replace(/^[a-z][\w-]*:/i, "").replace(/\D/g, "")}`;

const splitsPair = (text: string, index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff;

/** `slice`, which drops half of a surrogate pair at either end. */
export function sliceUtf16Safe(text: string, start: number, end: number = text.length): string {
  const place = (index: number): number => (index < 0 ? Math.max(text.length + index, 0) : index);
  const [from, to] = [place(start), place(end)];
  return text.slice(splitsPair(text, from) ? from + 1 : from, splitsPair(text, to) ? to - 1 : to);
}

export const truncateUtf16Safe = (text: string, maxLength: number): string =>
  sliceUtf16Safe(text, 0, Math.max(Math.floor(maxLength), 0));

export const escapeRegExp = (text: string): string => text.replaceAll(/[.*+?^${}()|[\]\\]/g, "\\$&");

const ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "#39" };

export const escapeHtml = (text: string): string => text.replaceAll(/[&<>"']/g, (mark) => `&${ENTITIES[mark]};`);
