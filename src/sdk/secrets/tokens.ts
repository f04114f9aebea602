import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export { randomId as generateSecureUuid } from "../../core/values.ts";

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Compares in a time that says nothing about the secret, not even its length. */
export const safeEqualSecret = (given: unknown, expected: unknown): boolean =>
  typeof given === "string" && typeof expected === "string" && timingSafeEqual(digest(given), digest(expected));

export const generateSecureToken = (bytes = 16): string => randomBytes(bytes).toString("base64url");

/** A short stand-in for an id, so that a log can tell people apart without naming them. */
export const redactIdentifier = (id?: string, { len = 12 } = {}): string =>
  id?.trim() ? `sha256:${digest(id.trim()).toString("hex").slice(0, len)}` : "-";
