import type { IncomingMessage } from "node:http";
import { isTrustedProxyAddress } from "openclaw/plugin-sdk/core";
import { isLoopbackHost } from "openclaw/plugin-sdk/gateway-runtime";
import { resolveRequestClientIp } from "openclaw/plugin-sdk/webhook-ingress";
import type { Settings } from "../settings.ts";

const THIS_MACHINE = ["127.0.0.0/8", "::1"];

/** Whose forwarding headers count. A config that expects a proxy and names none means one on this machine. */
function proxiesOf({ webhookSecurity }: Settings): string[] {
  const { trustedProxyIPs, allowedHosts, trustForwardingHeaders } = webhookSecurity;
  if (trustedProxyIPs.length > 0) return trustedProxyIPs;
  return allowedHosts.length > 0 || trustForwardingHeaders ? THIS_MACHINE : [];
}

export const clientAddressOf = (request: IncomingMessage, settings: Settings): string =>
  resolveRequestClientIp(request, proxiesOf(settings)) ?? String(request.socket.remoteAddress);

export const isStraightFromThisMachine = ({ socket, headers }: IncomingMessage): boolean =>
  isLoopbackHost(socket.remoteAddress ?? "") && !Object.keys(headers).some((name) => name.includes("forwarded"));

/** The addresses, without a query, that the carrier may have used and so signed. */
export function webhookUrlsOf({ headers, socket }: IncomingMessage, settings: Settings): string[] {
  const { publicUrl, serve, webhookSecurity } = settings;
  const first = (name: string): string | undefined => headers[name]?.toString().split(",")[0]?.trim();
  const forwarded = `${first("x-forwarded-proto") ?? "https"}://${first("x-forwarded-host") ?? headers.host}${serve.path}`;
  const isAllowed = ({ host, hostname }: URL): boolean =>
    webhookSecurity.allowedHosts.length === 0 ||
    webhookSecurity.allowedHosts.some((allowed) => [host, hostname].includes(allowed.toLowerCase()));
  const isBelieved =
    isTrustedProxyAddress(socket.remoteAddress, proxiesOf(settings)) &&
    URL.canParse(forwarded) &&
    isAllowed(new URL(forwarded));
  const urls = [publicUrl, isBelieved && forwarded, !publicUrl && `http://${headers.host}${serve.path}`];
  return urls.filter((url): url is string => typeof url === "string" && URL.canParse(url));
}
