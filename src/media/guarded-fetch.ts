import dns from "node:dns";
import type { LookupFunction } from "node:net";
import { formatDuration, timerDelay } from "../core/deadline.ts";
import { isProblem, messageOf, Problem } from "../core/errors.ts";
import { lazy } from "../core/values.ts";
import { isPrivateAddress, isPrivateHost } from "./private-address.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const DEFAULT_MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Any other header may be a credential, so it does not follow a redirect to another origin. */
const HARMLESS_HEADERS = new Set(["accept", "accept-language", "content-type", "range", "user-agent"]);

export interface FetchGuard {
  allowPrivateNetwork?: boolean;
  /** Hosts that may be private although others may not, such as a server that the user configured. */
  trustedHosts?: readonly string[];
  /** Covers reading the body too. */
  timeoutMs?: number;
  maxRedirects?: number;
  /** Makes each request in place of `fetch`, and must pass the `dispatcher` on. */
  fetchImpl?: typeof fetch;
  /** Sees each URL before it is requested, and may throw to refuse it. */
  checkUrl?(url: URL): void;
}

const refusal = (host: string): Problem =>
  new Problem("REFUSED", `Refused to fetch from ${host}, because it is a private or loopback address.`);

/** A DNS lookup that refuses private answers. The socket uses the very answer that was checked. */
const publicLookup: LookupFunction = (hostname, options, done) => {
  dns.lookup(hostname, { ...options, all: true }, (error, addresses) => {
    const [first] = addresses ?? [];
    if (error || !first) done(error, []);
    else if (addresses.some(({ address }) => isPrivateAddress(address))) done(refusal(hostname), []);
    else if (options.all) done(null, addresses);
    else done(null, first.address, first.family);
  });
};

const publicOnly = lazy(async () => {
  const { Agent } = await import("undici");
  return new Agent({ connect: { lookup: publicLookup } }) as unknown as RequestInit["dispatcher"];
});

/** `fetch` for a URL that someone else chose: HTTP(S) only, with a deadline, and no private address on any hop. */
export async function guardedFetch(
  input: string | URL,
  init: RequestInit = {},
  guard: FetchGuard = {},
): Promise<{ response: Response; url: URL }> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, maxRedirects = DEFAULT_MAX_REDIRECTS } = guard;
  let url = webUrl(input);
  const deadline = new AbortController();
  const late = new Problem("TIMED_OUT", `Fetching from ${url.host} took more than ${formatDuration(timeoutMs)}.`);
  setTimeout(() => deadline.abort(late), timerDelay(timeoutMs)).unref();
  let request: RequestInit = {
    ...init,
    signal: init.signal ? AbortSignal.any([init.signal, deadline.signal]) : deadline.signal,
  };

  for (let redirects = 0; ; redirects++) {
    const response = await fetchOnce(url, request, guard);
    const location = REDIRECTS.has(response.status) && init.redirect !== "manual" && response.headers.get("location");
    if (!location) return { response, url };
    await response.body?.cancel();
    if (redirects >= maxRedirects) {
      throw new Problem("LIMIT_EXCEEDED", `${url.host} redirected more than ${maxRedirects} times.`);
    }
    const next = webUrl(location, url);
    request = { ...request, ...redirected(request, response.status, next.origin !== url.origin) };
    url = next;
  }
}

async function fetchOnce(url: URL, request: RequestInit, guard: FetchGuard): Promise<Response> {
  guard.checkUrl?.(url);
  const isTrusted =
    guard.allowPrivateNetwork || guard.trustedHosts?.some((host) => host.toLowerCase() === url.hostname);
  if (!isTrusted && isPrivateHost(url.hostname)) throw refusal(url.hostname);
  const dispatcher = isTrusted ? request.dispatcher : await publicOnly();
  try {
    return await (guard.fetchImpl ?? fetch)(url, { ...request, dispatcher, redirect: "manual" });
  } catch (error) {
    const cause = error instanceof TypeError ? error.cause : undefined;
    if (cause === undefined || isProblem(cause)) throw cause ?? error;
    throw new Problem("UNREACHABLE", `Cannot reach ${url.host}: ${messageOf(cause)}`, { cause });
  }
}

function redirected({ method = "GET", headers }: RequestInit, status: number, isOtherOrigin: boolean): RequestInit {
  const kept = [...new Headers(headers)].filter(([name]) => !isOtherOrigin || HARMLESS_HEADERS.has(name));
  const becomesGet = status === 303 ? !/^head$/i.test(method) : status < 303 && /^post$/i.test(method);
  if (becomesGet) return { method: "GET", body: null, headers: kept.filter(([name]) => !name.startsWith("content-")) };
  return isOtherOrigin ? { headers: kept, body: null } : { headers: kept };
}

/** Errors never repeat the URL, which may hold a token. */
function webUrl(input: string | URL, base?: URL): URL {
  const url = URL.parse(String(input), base?.href);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Problem("BAD_INPUT", "Only a full http:// or https:// URL can be fetched.");
  }
  if (url.username || url.password) {
    throw new Problem("BAD_INPUT", `The URL for ${url.host} holds a password`, { fix: "Send it in a header instead." });
  }
  return url;
}
