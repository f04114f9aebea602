import { normalizeLowercaseStringOrEmpty } from "../values/strings.ts";

export const DEFAULT_ACCOUNT_ID = "default";

const VALID_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;
const UNSAFE_KEYS = ["__proto__", "prototype", "constructor"];

/** An id as config and session keys spell it: lower case, with a dash for each run of other characters. */
export function normalizeOptionalAccountId(value?: string | null): string | undefined {
  const text = normalizeLowercaseStringOrEmpty(value);
  const dashed = text.replaceAll(/[^a-z0-9_-]+/g, "-").replaceAll(/^-+|(?<!-)-+$/g, "");
  const id = VALID_ID.test(text) ? text : dashed.slice(0, 64);
  return id && !UNSAFE_KEYS.includes(id) ? id : undefined;
}

export const normalizeAccountId = (value?: string | null): string =>
  normalizeOptionalAccountId(value) ?? DEFAULT_ACCOUNT_ID;
