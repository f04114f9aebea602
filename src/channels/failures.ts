import { messageOf } from "../core/errors.ts";
import { type Awaitable, type Fields, isRecord, valueAt } from "../core/values.ts";
import type { SendFailure, SendOutcome } from "./channel.ts";

const NEVER_REACHED =
  /\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|UND_ERR_CONNECT_TIMEOUT|connect E[A-Z]+)\b|not connected|before secure TLS|Proxy response/i;
const ASKED_TO_WAIT = /rate.?limit|too many requests/i;
const LOST_ON_THE_WAY =
  /\b(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_\w+|AbortError)\b|hang up|time(d )?out|aborted|terminated|closed/i;
const STATUS_IN_TEXT = /(?:http|status|code|answered|returned|responded|error|failed)\D{0,8}\b([45]\d\d)\b(?! ?ms)/i;
const DEEPEST_CAUSE = 4;

/** Runs a plugin's send. A throw or `ok: false` is a failure, and any other result is a success. */
export async function outcomeOf(send: () => Awaitable<unknown>): Promise<SendOutcome> {
  try {
    const result = await send();
    if (!isRecord(result)) return {};
    if (result.ok === false)
      return failureOf({ ...result, message: messageOf(result.error ?? "it answered ok: false") }, "failed");
    return result.messageId === undefined ? {} : { messageId: String(result.messageId) };
  } catch (error) {
    return failureOf(error, "uncertain");
  }
}

/**
 * Reads what HTTP clients and platform libraries put on their errors, to tell whether the message left. A throw that
 * says nothing of that may have come after the platform took it, as when its answer cannot be parsed.
 */
function failureOf(thrown: unknown, otherwise: "failed" | "uncertain"): SendFailure {
  const chain: Fields[] = [];
  for (let link = thrown; isRecord(link) && chain.length < DEEPEST_CAUSE; link = link.cause ?? link.error)
    chain.push(link);
  const numberAt = (...paths: string[]): number | undefined =>
    chain
      .flatMap((link) => paths.map((path) => valueAt(link, path.split("."))))
      .find((value): value is number => typeof value === "number");

  const error = messageOf(thrown);
  const clues = [error, ...chain.flatMap(({ name, code, message }) => [name, code, message])].join(" ");
  const status =
    numberAt("status", "statusCode", "error_code", "response.status") ?? Number(STATUS_IN_TEXT.exec(error)?.[1]);
  const seconds = numberAt("retryAfter", "retry_after", "parameters.retry_after");
  const retryAfterMs = numberAt("retryAfterMs") ?? (seconds === undefined ? undefined : seconds * 1000);

  if (retryAfterMs !== undefined || status === 429 || status === 503)
    return { failure: "unavailable", error, retryAfterMs };
  if (status === 408 || status === 500) return { failure: "failed", error };
  // A proxy that lost the platform's answer cannot say whether the platform acted.
  if (status >= 400) return { failure: status > 500 ? "uncertain" : "rejected", error };
  if (NEVER_REACHED.test(clues)) return { failure: "unavailable", error };
  if (LOST_ON_THE_WAY.test(clues)) return { failure: "uncertain", error };
  return { failure: ASKED_TO_WAIT.test(clues) ? "unavailable" : otherwise, error };
}
