import { isIP } from "node:net";

/** The name under which a tailnet reaches this machine, or the Tailscale Service that it serves. */
export function resolveTailscalePublishedHost(params: {
  tailscaleMode: string;
  tailnetHost?: string | null;
  serviceName?: string | null;
}): string | null {
  const host = params.tailnetHost?.trim() || null;
  const service = params.tailscaleMode === "serve" && params.serviceName?.trim().replace(/^svc:/, "");
  if (!host || !service) return host;
  return host.includes(".") && !isIP(host) ? service + host.slice(host.indexOf(".")) : null;
}
