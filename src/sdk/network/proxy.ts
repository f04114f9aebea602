import type { Agent } from "node:http";
import { lazy } from "../../core/values.ts";

/** A `fetch` whose requests go through this proxy. */
export function makeProxyFetch(proxyUrl: string): typeof fetch {
  const agent = lazy(async () => new (await import("undici")).ProxyAgent(proxyUrl));
  return async (input, init) =>
    fetch(input, { ...init, dispatcher: (await agent()) as unknown as RequestInit["dispatcher"] });
}

/** An agent for the proxy that the environment names, if it names one. */
export async function resolveAmbientNodeProxyAgent(options?: { onUsingProxy?(): void }): Promise<Agent | undefined> {
  const { https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY } = process.env;
  const proxy = https_proxy || HTTPS_PROXY || all_proxy || ALL_PROXY;
  if (!proxy) return undefined;
  options?.onUsingProxy?.();
  return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy);
}

/** Node's own `fetch`, which takes a `dispatcher`. */
export const fetchWithRuntimeDispatcher: typeof fetch = (input, init) => fetch(input, init);

export const fetchWithTimeout = (
  url: string,
  init: RequestInit,
  timeoutMs: number,
  send: typeof fetch = fetch,
): Promise<Response> =>
  send(url, {
    ...init,
    signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(init.signal ? [init.signal] : [])]),
  });

/** The proxies that the environment names, as undici's agent takes them. */
export function resolveEnvHttpProxyAgentOptions(
  env = process.env,
): { httpProxy?: string; httpsProxy?: string } | undefined {
  const read = (name: string): string | undefined => (env[name] ?? env[name.toUpperCase()])?.trim() || undefined;
  const httpProxy = read("http_proxy") ?? read("all_proxy");
  const httpsProxy = read("https_proxy") ?? httpProxy;
  return httpsProxy ? { httpProxy, httpsProxy } : undefined;
}

export const resolveFetch = (given?: typeof fetch): typeof fetch => given ?? fetch;
