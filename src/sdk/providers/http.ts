import { setTimeout as sleep } from "node:timers/promises";
import { getProxyForUrl } from "proxy-from-env";
import { messageOf, Problem } from "../../core/errors.ts";
import { lazy } from "../../core/values.ts";
import { readBody } from "../../media/download.ts";
import { reasonInBody, retryAfterMsOf } from "../../models/protocols/http.ts";
import { parseJson } from "../../models/protocols/protocol.ts";

const MOST_RESPONSE_BYTES = 64 * 1024 * 1024;
const DEFAULT_TIMEOUT_MS = 60_000;

/** The cheapest plans allow one request a second, and a model may ask for several at once. */
const RETRY_DELAYS_MS = [1100, 2200];
const LONGEST_RETRY_DELAY_MS = 10_000;

type Limit = { maxBytes?: number };

/** The start of a body, as much as an error message needs. */
export async function readResponseTextLimited(response: Response, limitBytes = 16_384): Promise<string> {
  let start = Buffer.alloc(0);
  for await (const chunk of response.body ?? []) {
    start = Buffer.concat([start, chunk]);
    if (start.length >= limitBytes) break;
  }
  return start.toString("utf8", 0, limitBytes);
}

export function readProviderBinaryResponse(response: Response, label: string, limit?: Limit): Promise<Buffer> {
  return readBody(response, limit?.maxBytes ?? MOST_RESPONSE_BYTES, `The answer to ${label}`);
}

export async function readProviderTextResponse(response: Response, label: string, limit?: Limit): Promise<string> {
  return new TextDecoder().decode(await readProviderBinaryResponse(response, label, limit));
}

export async function readProviderJsonResponse<Body>(response: Response, label: string, limit?: Limit): Promise<Body> {
  const body = parseJson(await readProviderTextResponse(response, label, limit));
  if (body === undefined) throw new Problem("UPSTREAM_FAILED", `${label}: the answer is not JSON.`);
  return body as Body;
}

export async function assertOkOrThrowProviderError(response: Response, label: string): Promise<void> {
  if (!response.ok) throw await createProviderHttpError(response, label);
}

export async function createProviderHttpError(
  response: Response,
  label: string,
): Promise<Problem & { status: number }> {
  const { status } = response;
  const what = `${label}: HTTP ${status}, ${reasonInBody(await readResponseTextLimited(response))}`;
  const isBadKey = status === 401 || status === 403;
  const fix = isBadKey ? "Check its key." : status === 429 || status >= 500 ? "Try again in a moment." : undefined;
  return Object.assign(new Problem(isBadKey ? "UNAUTHORIZED" : "UPSTREAM_FAILED", what, { fix }), { status });
}

export interface ProviderCall {
  baseUrl: string;
  path: string;
  headers?: Record<string, string | undefined>;
  /** A form is sent as one, and anything else as JSON. Without a body, the request is a GET. */
  body?: object;
  method?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export type VendorAccess = Omit<ProviderCall, "path" | "body"> & { apiKey?: string };

/** A call to an API that takes its key as a bearer token. */
export function bearerCall(path: string, access: VendorAccess, body: object): ProviderCall {
  const { baseUrl, apiKey, headers, timeoutMs, signal } = access;
  return {
    baseUrl,
    path,
    body,
    timeoutMs,
    signal,
    headers: { authorization: apiKey && `Bearer ${apiKey}`, ...headers },
  };
}

const proxyDispatcher = lazy(async () => new (await import("undici")).EnvHttpProxyAgent());

/** Redirects are not followed, so a key goes nowhere else. */
async function send(label: string, call: ProviderCall): Promise<Response> {
  const { baseUrl, path, body, timeoutMs = DEFAULT_TIMEOUT_MS, signal } = call;
  const url = baseUrl.replace(/(?<!\/)\/+$/, "") + path;
  const isJson = body !== undefined && !(body instanceof FormData || body instanceof URLSearchParams);
  const headers = Object.entries({ "content-type": isJson ? "application/json" : undefined, ...call.headers });
  return fetch(url, {
    method: call.method ?? (body ? "POST" : "GET"),
    headers: headers.filter((header): header is [string, string] => Boolean(header[1])),
    body: isJson ? JSON.stringify(body) : body,
    redirect: "manual",
    signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
    dispatcher: url.startsWith("https:") && getProxyForUrl(url) ? await proxyDispatcher() : undefined,
  } as RequestInit).catch((error: Error) => {
    signal?.throwIfAborted();
    throw new Problem(
      "UNREACHABLE",
      `${label}: ${new URL(url).origin} did not answer (${messageOf(error.cause ?? error)})`,
      {
        fix: "Check the network, and that the server is running at that baseUrl.",
      },
    );
  });
}

/** A call to a vendor's API, which succeeds or throws what to do. Only a rate limit is tried again, since nothing was done. */
export async function callProvider(label: string, call: ProviderCall): Promise<Response> {
  let response = await send(label, call);
  for (const usualMs of RETRY_DELAYS_MS) {
    const delayMs = retryAfterMsOf(Object.fromEntries(response.headers)) ?? usualMs;
    if (response.status !== 429 || delayMs > LONGEST_RETRY_DELAY_MS) break;
    await Promise.all([response.body?.cancel(), sleep(delayMs, undefined, { signal: call.signal })]);
    response = await send(label, call);
  }
  await assertOkOrThrowProviderError(response, label);
  return response;
}

export async function callProviderForJson<Body>(label: string, call: ProviderCall): Promise<Body> {
  return readProviderJsonResponse(await callProvider(label, call), label);
}
