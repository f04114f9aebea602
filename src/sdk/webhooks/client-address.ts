import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import { listOf, memoize } from "../../core/values.ts";

const LOOPBACK = ["127.0.0.0/8", "::1"];

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");

/** The bare address in `[::1]:80`, `1.2.3.4:80` or `::ffff:1.2.3.4`, if there is one. */
function addressIn(text = ""): string | undefined {
  const address = text
    .trim()
    .replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2")
    .replace(/^::ffff:(?=\d+\.)/i, "");
  return isIP(address) ? address.toLowerCase() : undefined;
}

const rangesOf = memoize((entries: readonly string[]) => {
  const ranges = new BlockList();
  for (const [text, bits] of entries.map((entry) => entry.split("/"))) {
    const address = addressIn(text);
    if (address && bits) ranges.addSubnet(address, Number(bits), familyOf(address));
    else if (address) ranges.addAddress(address, familyOf(address));
  }
  return ranges;
});

/** Whether an address is one of these addresses or lies in one of these ranges. */
export function isTrustedProxyAddress(ip: string | undefined, proxies?: readonly string[]): boolean {
  const address = addressIn(ip);
  return Boolean(address && proxies && rangesOf(proxies).check(address, familyOf(address)));
}

export const isLoopbackHost = (host: string): boolean =>
  /^localhost\.?$/i.test(host.trim()) || isTrustedProxyAddress(host, LOOPBACK);

/** Who really sent a request. Forwarding headers are believed only from a trusted proxy. */
export function resolveClientIp(request: {
  remoteAddr?: string;
  forwardedFor?: string;
  realIp?: string;
  trustedProxies?: readonly string[];
  allowRealIpFallback?: boolean;
}): string | undefined {
  const isProxy = (address?: string): boolean => isTrustedProxyAddress(address, request.trustedProxies);
  if (!isProxy(request.remoteAddr)) return addressIn(request.remoteAddr);
  const hops = (request.forwardedFor ?? "").split(",").flatMap((hop) => addressIn(hop) ?? []);
  const client = hops.findLast((hop) => !isProxy(hop) && !isLoopbackHost(hop));
  return client ?? (request.allowRealIpFallback ? addressIn(request.realIp) : undefined);
}

export function resolveRequestClientIp(
  request?: IncomingMessage,
  trustedProxies?: readonly string[],
  allowRealIpFallback = false,
): string | undefined {
  const header = (name: string): string => listOf(request?.headers[name]).join(",");
  const [forwardedFor, realIp] = [header("x-forwarded-for"), header("x-real-ip")];
  const remoteAddr = request?.socket?.remoteAddress;
  return resolveClientIp({ remoteAddr, forwardedFor, realIp, trustedProxies, allowRealIpFallback });
}
