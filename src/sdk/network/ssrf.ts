import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { getProxyForUrl } from "proxy-from-env";
import { isProblem, Problem } from "../../core/errors.ts";
import { guardedFetch } from "../../media/guarded-fetch.ts";
import { isPrivateHost } from "../../media/private-address.ts";
import { asRecord } from "../values/records.ts";
import { normalizeStringEntriesLower } from "../values/strings.ts";
import { makeProxyFetch } from "./proxy.ts";

/** Where a URL that someone else chose may lead. By default, to public addresses only. */
export interface SsrFPolicy {
  allowPrivateNetwork?: boolean;
  dangerouslyAllowPrivateNetwork?: boolean;
  /** Hosts that may be private. */
  allowedHostnames?: string[];
  /** If given, the only hosts that may be reached at all. `*.example.org` covers subdomains. */
  hostnameAllowlist?: string[];
}

export class SsrFBlockedError extends Problem {
  override readonly name = "SsrFBlockedError";

  constructor(message: string) {
    super("REFUSED", message);
  }
}

/** As a URL reads the host, to which `0x7f.1` is 127.0.0.1. */
const canonicalHost = (host: string): string =>
  URL.parse(`http://${host.trim()}`)?.hostname ?? host.trim().toLowerCase();

export const isBlockedHostnameOrIp = (host: string): boolean => isPrivateHost(canonicalHost(host));

export const normalizeHostname = (host: string): string =>
  host
    .trim()
    .toLowerCase()
    .replace(/(?<!\.)\.+$/, "")
    .replace(/^\[(.*)\]$/, "$1");

export const isPrivateIpAddress = (address: string): boolean =>
  isIP(normalizeHostname(canonicalHost(address))) > 0 && isBlockedHostnameOrIp(address);

/** Reads a flag, a policy or an account's config. */
export function isPrivateNetworkOptInEnabled(input: unknown): boolean {
  const places = [asRecord(input), asRecord(asRecord(input).network)];
  return (
    input === true || places.some((at) => at.allowPrivateNetwork === true || at.dangerouslyAllowPrivateNetwork === true)
  );
}

export const ssrfPolicyFromPrivateNetworkOptIn = (input: unknown): SsrFPolicy | undefined =>
  isPrivateNetworkOptInEnabled(input) ? { allowPrivateNetwork: true } : undefined;

export const ssrfPolicyFromHttpBaseUrlAllowedHostname = (baseUrl: string): SsrFPolicy | undefined =>
  URL.canParse(baseUrl) ? { allowedHostnames: [new URL(baseUrl).hostname] } : undefined;

export const normalizeHostnameSuffixAllowlist = (
  suffixes?: readonly string[],
  defaults?: readonly string[],
): string[] =>
  normalizeStringEntriesLower(suffixes?.length ? suffixes : defaults).map((suffix) => suffix.replace(/^\*?\./, ""));

export function isHttpsUrlAllowedByHostnameSuffixAllowlist(url: string, domains: readonly string[]): boolean {
  const { protocol, hostname } = URL.canParse(url) ? new URL(url) : { protocol: "", hostname: "" };
  return protocol === "https:" && domains.some((domain) => domain === "*" || `.${hostname}`.endsWith(`.${domain}`));
}

export function buildHostnameAllowlistPolicyFromSuffixAllowlist(suffixes?: readonly string[]): SsrFPolicy | undefined {
  const domains = normalizeHostnameSuffixAllowlist(suffixes);
  if (domains.length === 0 || domains.includes("*")) return undefined;
  return { hostnameAllowlist: domains.flatMap((domain) => [domain, `*.${domain}`]) };
}

function assertListed(host: string, policy?: SsrFPolicy): void {
  const patterns = normalizeStringEntriesLower(policy?.hostnameAllowlist);
  const fits = (pattern: string): boolean =>
    pattern.startsWith("*") ? host.endsWith(pattern.slice(1)) : host === pattern;
  if (patterns.length > 0 && !patterns.some(fits))
    throw new SsrFBlockedError(`Refused to fetch from ${host}, which is not among the allowed hosts.`);
}

/** The addresses of a host, if the policy allows them all. */
export async function resolvePinnedHostnameWithPolicy(
  host: string,
  { policy }: { policy?: SsrFPolicy } = {},
): Promise<{ hostname: string; addresses: string[] }> {
  const hostname = normalizeHostname(host);
  assertListed(hostname, policy);
  const mayBePrivate = isPrivateNetworkOptInEnabled(policy) || policy?.allowedHostnames?.includes(hostname);
  const check = (names: string[]): void => {
    if (!mayBePrivate && names.some(isBlockedHostnameOrIp))
      throw new SsrFBlockedError(`${hostname} is a private or loopback address.`);
  };
  check([hostname]);
  const addresses = (await lookup(hostname, { all: true })).map(({ address }) => address);
  check(addresses);
  return { hostname, addresses };
}

/** Plain `http:` is fit only for a private network. */
export async function assertHttpUrlTargetsPrivateNetwork(
  url: string,
  options: SsrFPolicy & { errorMessage?: string } = {},
): Promise<void> {
  const { protocol, hostname } = new URL(url);
  if (protocol !== "http:" || isBlockedHostnameOrIp(hostname)) return;
  if (isPrivateNetworkOptInEnabled(options)) {
    const { addresses } = await resolvePinnedHostnameWithPolicy(hostname, { policy: options });
    if (addresses.every(isPrivateIpAddress)) return;
  }
  throw new SsrFBlockedError(options.errorMessage ?? `${hostname} is not on a private network, so it needs https.`);
}

export function guardOf(policy?: SsrFPolicy): Parameters<typeof guardedFetch>[2] {
  return {
    allowPrivateNetwork: isPrivateNetworkOptInEnabled(policy),
    trustedHosts: policy?.allowedHostnames,
    checkUrl: ({ hostname }) => assertListed(hostname, policy),
  };
}

const ENV_PROXY = "trusted_env_proxy";

/** Lets a guarded request go through the proxy that the environment names for it, which then resolves the host. */
export const withTrustedEnvProxyGuardedFetchMode = <Request>(request: Request): Request & { mode: string } => ({
  ...request,
  mode: ENV_PROXY,
});

/** `fetch` under a policy, on every redirect too. Call `release` when done with the response. */
export async function fetchWithSsrFGuard(request: {
  url: string;
  init?: RequestInit;
  policy?: SsrFPolicy;
  timeoutMs?: number;
  maxRedirects?: number;
  fetchImpl?: typeof fetch;
  signal?: AbortSignal;
  mode?: string;
}): Promise<{ response: Response; finalUrl: string; release(): Promise<void> }> {
  const proxy = request.mode === ENV_PROXY && getProxyForUrl(request.url);
  const { init, timeoutMs, maxRedirects, fetchImpl = proxy ? makeProxyFetch(proxy) : undefined } = request;
  const guard = { ...guardOf(request.policy), timeoutMs, maxRedirects, fetchImpl };
  const { response, url } = await guardedFetch(
    request.url,
    { ...init, signal: request.signal ?? init?.signal },
    guard,
  ).catch((error: unknown) =>
    Promise.reject(isProblem(error, "REFUSED") ? new SsrFBlockedError(error.message) : error),
  );
  const release = async (): Promise<void> => {
    if (!response.bodyUsed && !response.body?.locked) await response.body?.cancel().catch(() => {});
  };
  return { response, finalUrl: url.href, release };
}

export const resolveRequestUrl = (input: string | URL | Request): string =>
  typeof input === "object" && "url" in input ? input.url : String(input);
