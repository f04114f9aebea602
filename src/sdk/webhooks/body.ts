import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "../../core/errors.ts";
import { resolveIntegerOption, resolveTimerTimeoutMs } from "../values/numbers.ts";

const FAILURES = {
  PAYLOAD_TOO_LARGE: { statusCode: 413, text: "Payload too large" },
  REQUEST_BODY_TIMEOUT: { statusCode: 408, text: "Request body timeout" },
  CONNECTION_CLOSED: { statusCode: 400, text: "Connection closed" },
};

export type RequestBodyLimitErrorCode = keyof typeof FAILURES;

/** The limits for a body whose sender is not known yet, and for one whose sender is. */
export const WEBHOOK_BODY_READ_DEFAULTS = {
  preAuth: { maxBytes: 64 * 1024, timeoutMs: 5000 },
  postAuth: { maxBytes: 1024 * 1024, timeoutMs: 30_000 },
} as const;

export const DEFAULT_WEBHOOK_MAX_BODY_BYTES: number = WEBHOOK_BODY_READ_DEFAULTS.postAuth.maxBytes;
export const DEFAULT_WEBHOOK_BODY_TIMEOUT_MS: number = WEBHOOK_BODY_READ_DEFAULTS.postAuth.timeoutMs;

export const requestBodyErrorToText = (code: RequestBodyLimitErrorCode): string => FAILURES[code].text;

export class RequestBodyLimitError extends Error {
  override readonly name = "RequestBodyLimitError";
  readonly code: RequestBodyLimitErrorCode;
  readonly statusCode: number;

  constructor({ code, message }: { code: RequestBodyLimitErrorCode; message?: string }) {
    super(message ?? FAILURES[code].text);
    this.code = code;
    this.statusCode = FAILURES[code].statusCode;
  }
}

export function isRequestBodyLimitError(
  error: unknown,
  code?: RequestBodyLimitErrorCode,
): error is RequestBodyLimitError {
  return error instanceof RequestBodyLimitError && (code === undefined || error.code === code);
}

interface BodyLimits {
  maxBytes?: number;
  timeoutMs?: number;
  profile?: "pre-auth" | "post-auth";
}

interface BodyWatcher {
  onChunk?(chunk: Buffer): void;
  onEnd?(): void;
  onFailure(error: RequestBodyLimitError): void;
}

/** Follows a body until it ends or breaks a limit. The socket stays open, so that the sender can be told why. */
function watchBody(request: IncomingMessage, limits: BodyLimits, watcher: BodyWatcher): () => void {
  const defaults = WEBHOOK_BODY_READ_DEFAULTS[limits.profile === "pre-auth" ? "preAuth" : "postAuth"];
  const maxBytes = resolveIntegerOption(limits.maxBytes, defaults.maxBytes, { min: 1 });
  let bytes = 0;
  const fail = (code: RequestBodyLimitErrorCode): void => {
    stop();
    request.pause();
    watcher.onFailure(new RequestBodyLimitError({ code }));
  };
  const onData = (data: Buffer | string): void => {
    const chunk = typeof data === "string" ? Buffer.from(data) : data;
    bytes += chunk.length;
    if (bytes > maxBytes) fail("PAYLOAD_TOO_LARGE");
    else watcher.onChunk?.(chunk);
  };
  const onEnd = (): void => {
    stop();
    watcher.onEnd?.();
  };
  const onClose = (): void => fail("CONNECTION_CLOSED");
  const timer = setTimeout(fail, resolveTimerTimeoutMs(limits.timeoutMs, defaults.timeoutMs), "REQUEST_BODY_TIMEOUT");
  function stop(): void {
    clearTimeout(timer);
    request.off("data", onData).off("end", onEnd).off("close", onClose).off("error", onClose);
  }
  request.on("data", onData).on("end", onEnd).on("close", onClose).on("error", onClose);
  if (Number(request.headers["content-length"]) > maxBytes) fail("PAYLOAD_TOO_LARGE");
  else if (request.destroyed) onClose();
  return stop;
}

/** A whole body as text. Rejects with a `RequestBodyLimitError` when it is too large, too slow or cut off. */
export function readRequestBodyWithLimit(
  request: IncomingMessage & { rawBody?: Buffer | string },
  options: BodyLimits & { encoding?: BufferEncoding } = {},
): Promise<string> {
  // For some dialects the gateway has read the stream before the handler runs.
  if (request.rawBody !== undefined) return Promise.resolve(Buffer.from(request.rawBody).toString(options.encoding));
  return new Promise((resolve, onFailure) => {
    const chunks: Buffer[] = [];
    const onEnd = (): void => resolve(Buffer.concat(chunks).toString(options.encoding));
    watchBody(request, options, { onChunk: (chunk) => chunks.push(chunk), onEnd, onFailure });
  });
}

type Failed = { ok: false; code: RequestBodyLimitErrorCode | "INVALID_JSON"; error: string };
type JsonLimits = BodyLimits & { emptyObjectOnEmpty?: boolean };

const failed = (error: unknown): Failed => ({
  ok: false,
  code: isRequestBodyLimitError(error) ? error.code : "INVALID_JSON",
  error: messageOf(error),
});

export function readJsonBodyWithLimit(
  request: IncomingMessage,
  options: JsonLimits = {},
): Promise<{ ok: true; value: unknown } | Failed> {
  const ifEmpty = options.emptyObjectOnEmpty === false ? "" : "{}";
  return readRequestBodyWithLimit(request, options)
    .then((text) => ({ ok: true as const, value: JSON.parse(text.trim() || ifEmpty) }))
    .catch(failed);
}

/** Answers a request whose body will not be read, and closes its connection. */
export async function sendHttpRequestRejection(
  _request: IncomingMessage,
  response: ServerResponse,
  statusCode: number,
  body: string,
  contentType = "text/plain; charset=utf-8",
): Promise<void> {
  if (response.headersSent) response.destroy();
  else response.writeHead(statusCode, { "content-type": contentType, connection: "close" }).end(body);
}

interface Exchange {
  req: IncomingMessage;
  res: ServerResponse;
}

type Read<Value> = Promise<{ ok: true; value: Value } | { ok: false }>;

async function reject({ req, res }: Exchange, { code }: Failed, invalidText = "Bad Request"): Promise<{ ok: false }> {
  const { statusCode, text } = code === "INVALID_JSON" ? { statusCode: 400, text: invalidText } : FAILURES[code];
  await sendHttpRequestRejection(req, res, statusCode, text);
  return { ok: false };
}

/** The body as text. If it cannot be had, the request has been answered. */
export function readWebhookBodyOrReject(options: Exchange & BodyLimits): Read<string> {
  return readRequestBodyWithLimit(options.req, options).then(
    (value) => ({ ok: true, value }),
    (error: unknown) => reject(options, failed(error)),
  );
}

/** The body as JSON. If it cannot be had, the request has been answered. */
export async function readJsonWebhookBodyOrReject(
  options: Exchange & JsonLimits & { invalidJsonMessage?: string },
): Read<unknown> {
  const body = await readJsonBodyWithLimit(options.req, options);
  return body.ok ? body : reject(options, body, options.invalidJsonMessage);
}

/** Holds a body that other code reads to the limits, and answers the request itself when one is broken. */
export function installRequestBodyLimitGuard(
  request: IncomingMessage,
  response: ServerResponse,
  options: BodyLimits & { responseFormat?: "json" | "text"; responseText?: Record<string, string> },
): { dispose(): void; isTripped(): boolean; code(): RequestBodyLimitErrorCode | null } {
  let tripped: RequestBodyLimitErrorCode | null = null;
  const onFailure = ({ code, statusCode, message }: RequestBodyLimitError): void => {
    if (code === "CONNECTION_CLOSED") return;
    tripped = code;
    const error = options.responseText?.[code] ?? message;
    if (options.responseFormat === "text") void sendHttpRequestRejection(request, response, statusCode, error);
    else void sendHttpRequestRejection(request, response, statusCode, JSON.stringify({ error }), "application/json");
  };
  return {
    dispose: watchBody(request, options, { onFailure }),
    isTripped: () => tripped !== null,
    code: () => tripped,
  };
}

/** A WebSocket message, in whichever form `ws` gave it, as text. */
export function rawDataToString(data: Buffer | ArrayBuffer | Buffer[], encoding?: BufferEncoding): string {
  return Buffer.concat(data instanceof ArrayBuffer ? [Buffer.from(data)] : [data].flat()).toString(encoding);
}
