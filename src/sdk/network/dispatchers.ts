import type { Agent as HttpAgent } from "node:http";
import type { LookupFunction } from "node:net";
import { isIP } from "node:net";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { Agent, EnvHttpProxyAgent, ProxyAgent } from "undici";
import type { Fields } from "../../core/values.ts";

/** What `fetch` takes as its `dispatcher`. */
export interface Dispatcher {
  close(): Promise<void>;
  destroy(): Promise<void>;
}

/** Connects only to the addresses that were checked, whatever the DNS says by then. Through a proxy, the proxy resolves. */
export function createPinnedDispatcher(
  { addresses }: { addresses: string[] },
  policy?: { mode: string; proxyUrl?: string; connect?: Fields },
): Dispatcher {
  if (policy?.proxyUrl) return new ProxyAgent(policy.proxyUrl.trim());
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_host, { all }, done) =>
    all ? done(null, answers) : done(null, answers[0]?.address ?? "", answers[0]?.family);
  const connect = { ...policy?.connect, lookup };
  return policy?.mode === "env-proxy" ? new EnvHttpProxyAgent({ connect }) : new Agent({ connect });
}

/** Ends its connections at once, since the caller is done with their responses. */
export const closeDispatcher = async (dispatcher?: Dispatcher | null): Promise<void> =>
  dispatcher?.destroy().catch(() => {});

export const createHttp1EnvHttpProxyAgent = (
  options?: Partial<Record<"httpProxy" | "httpsProxy" | "noProxy", string>>,
): Dispatcher => new EnvHttpProxyAgent(options);

/** An agent for `node:https` and WebSockets: through the given proxy, or the one that the environment names for the target. */
export function createNodeProxyAgent({
  proxyUrl,
  targetUrl = "",
}: {
  proxyUrl?: string | URL;
  targetUrl?: string | URL;
}): HttpAgent | undefined {
  const proxy = proxyUrl ?? getProxyForUrl(String(targetUrl).replace(/^ws/, "http"));
  return proxy ? new HttpsProxyAgent(proxy) : undefined;
}
