import { once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { type Awaitable, lazy, listOf, memoize } from "../../core/values.ts";
import { waitUntilAbort } from "../channels/lifecycle.ts";
import type { FixedWindowRateLimiter, WebhookInFlightLimiter } from "./limits.ts";

export interface WebhookGuards {
  req: IncomingMessage;
  res: ServerResponse;
  allowMethods?: readonly string[];
  rateLimiter?: FixedWindowRateLimiter;
  rateLimitKey?: string;
  nowMs?: number;
  requireJsonContentType?: boolean;
  inFlightLimiter?: WebhookInFlightLimiter;
  inFlightKey?: string;
  inFlightLimitStatusCode?: number;
  inFlightLimitMessage?: string;
}

export function refuse(response: ServerResponse, statusCode: number, text: string): false {
  response.statusCode = statusCode;
  response.end(text);
  return false;
}

export const isJsonContentType = (header: string | string[] | undefined): boolean =>
  /^(application\/json|[^;]*\+json)\s*(;|$)/i.test(listOf(header)[0]?.trim() ?? "");

/** Checks the method, the rate and the content type. On `false` the request has been answered. */
export function applyBasicWebhookRequestGuards(guards: WebhookGuards): boolean {
  const { req, res, allowMethods = [], rateLimitKey } = guards;
  if (allowMethods.length > 0 && !allowMethods.includes(req.method ?? "")) {
    res.setHeader("Allow", allowMethods.join(", "));
    return refuse(res, 405, "Method Not Allowed");
  }
  if (rateLimitKey && guards.rateLimiter?.isRateLimited(rateLimitKey, guards.nowMs)) {
    return refuse(res, 429, "Too Many Requests");
  }
  const needsJson = guards.requireJsonContentType && req.method === "POST";
  return !needsJson || isJsonContentType(req.headers["content-type"]) || refuse(res, 415, "Unsupported Media Type");
}

export const rejectNonPostWebhookRequest = (req: IncomingMessage, res: ServerResponse): boolean =>
  !applyBasicWebhookRequestGuards({ req, res, allowMethods: ["POST"] });

/** The basic checks, and a place among the requests in flight, which `release` gives back. */
export function beginWebhookRequestPipelineOrReject(
  guards: WebhookGuards,
): { ok: true; release(): void } | { ok: false } {
  const { inFlightLimiter, inFlightKey = "", inFlightLimitStatusCode = 429 } = guards;
  if (!applyBasicWebhookRequestGuards(guards)) return { ok: false };
  if (inFlightLimiter?.tryAcquire(inFlightKey) === false) {
    return { ok: refuse(guards.res, inFlightLimitStatusCode, guards.inFlightLimitMessage ?? "Too Many Requests") };
  }
  return { ok: true, release: lazy(() => inFlightLimiter?.release(inFlightKey)) };
}

const queueOf = memoize((_socket: object) => new KeyedQueue());

/** Handles the requests of one connection in turn, and none that come after a refusal has closed it. */
export function runHttpConnectionRequest({ socket }: IncomingMessage, handle: () => Awaitable<void>): Promise<void> {
  return queueOf(socket).enqueue("", () => (socket.writable ? handle() : undefined));
}

/** Starts work that outlasts the request, once the handler has had its chance to answer. */
export const runDetachedWebhookWork = <T>(work: () => Awaitable<T>): Promise<T> => Promise.resolve().then(work);

/** Keeps `startAccount` pending until the account's own server closes, which `onAbort` should bring about. */
export async function keepHttpServerTaskAlive(task: {
  server: Server;
  abortSignal?: AbortSignal;
  onAbort?(): unknown;
}): Promise<void> {
  const closed = once(task.server, "close");
  await Promise.race([closed, waitUntilAbort(task.abortSignal, task.onAbort)]);
  await closed;
}
