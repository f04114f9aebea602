import { messageOf } from "../../core/errors.ts";
import { type Fields, listOf } from "../../core/values.ts";
import { redactSensitiveText } from "../secrets/redact.ts";
import { asRecord } from "./records.ts";
import { readStringValue } from "./strings.ts";

export function extractErrorCode(error: unknown): string | undefined {
  const { code } = asRecord(error);
  return typeof code === "number" ? String(code) : readStringValue(code);
}

export const readErrorName = (error: unknown): string => readStringValue(asRecord(error).name) ?? "";

/** An error and all that `nested` finds inside it, nearest first, each once. */
export function collectErrorGraphCandidates(error: unknown, nested?: (error: Fields) => Iterable<unknown>): unknown[] {
  const found = new Set([error]);
  for (const current of found) {
    if (typeof current === "object" && current !== null)
      for (const inner of nested?.(current as Fields) ?? []) found.add(inner);
  }
  return [...found].filter((candidate) => candidate !== null && candidate !== undefined);
}

export const causeChainOf = (error: unknown): unknown[] =>
  collectErrorGraphCandidates(error, ({ cause, errors }) => [cause, ...listOf(errors)]);

/** An error's message and those of its causes, on one line, with anything that looks like a secret masked. */
export function formatErrorMessage(error: unknown): string {
  let text = messageOf(error) || readErrorName(error);
  for (const cause of causeChainOf(error).slice(1)) {
    for (const part of [messageOf(cause), extractErrorCode(cause)])
      if (part && !text.includes(part)) text += ` | ${part}`;
  }
  return redactSensitiveText(text);
}

export const formatUncaughtError = (error: unknown): string =>
  error instanceof Error && error.stack ? redactSensitiveText(error.stack) : formatErrorMessage(error);

export function toErrorObject(value: unknown, fallbackMessage: string): Error {
  if (value instanceof Error) return value;
  if (typeof value === "string") return new Error(value);
  return Object.assign(new Error(fallbackMessage, { cause: value }), asRecord(value));
}

/** A send that is known not to have reached the platform, so that trying again cannot send it twice. */
export class PlatformMessageNotDispatchedError extends Error {
  override readonly name = "PlatformMessageNotDispatchedError";
  readonly code = "OPENCLAW_PLATFORM_MESSAGE_NOT_DISPATCHED";
  readonly retryable: boolean;

  constructor(message: string, { cause, retryable = true }: { cause?: unknown; retryable?: boolean } = {}) {
    super(message, { cause });
    this.retryable = retryable;
  }
}

export const toStringifiedError = (value: unknown): Error =>
  value instanceof Error ? value : new Error(String(value));

export const isErrno = (error: unknown): error is NodeJS.ErrnoException => "code" in asRecord(error);

export const hasErrnoCode = (error: unknown, code: string): boolean => asRecord(error).code === code;

const ERROR_KINDS = [
  ["refusal", /refusal|content_filter|sensitive/],
  ["rate_limit", /rate limit|too many requests|429/],
  ["timeout", /timeout|etimedout/],
  ["context_length", /context length|too many tokens|token limit|context_window/],
] as const;

/** What a model's error is about, as far as its words and code tell. */
export function detectErrorKind(error: unknown): (typeof ERROR_KINDS)[number][0] | undefined {
  const words = `${formatErrorMessage(error)} ${extractErrorCode(error)}`.toLowerCase();
  return ERROR_KINDS.find(([, pattern]) => pattern.test(words))?.[0];
}

export function stringifyNonErrorCause(value: unknown): string {
  if (["string", "number", "bigint"].includes(typeof value)) return String(value);
  try {
    return JSON.stringify(value) ?? Object.prototype.toString.call(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}
