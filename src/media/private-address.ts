import { BlockList, isIP } from "node:net";
import { lazy } from "../core/values.ts";

/** The ranges that IANA's special-purpose registries mark as not globally reachable, and multicast. */
const PRIVATE_V4 = [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.0.2.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "198.51.100.0/24",
  "203.0.113.0/24",
  "224.0.0.0/3",
];
/** The same for IPv6, with the tunnels (Teredo, 6to4) that can wrap a private IPv4 address. */
const PRIVATE_V6 = ["::/96", "64:ff9b:1::/48", "100::/64", "2001::/32", "2001:db8::/32", "2002::/16", "fc00::/6"];
const NAT64_PREFIX = "64:ff9b::";

const privateRanges = lazy(() => {
  const list = new BlockList();
  const add = (range: string, family: "ipv4" | "ipv6", extraBits = 0): void => {
    const [address, bits] = range.split("/") as [string, string];
    list.addSubnet(address, Number(bits) + extraBits, family);
  };
  for (const range of PRIVATE_V4) {
    add(range, "ipv4");
    add(NAT64_PREFIX + range, "ipv6", 96);
  }
  for (const range of PRIVATE_V6) add(range, "ipv6");
  return list;
});

/** Whether `address` is an IP address off the public internet. It may be in brackets, as in a URL. */
export function isPrivateAddress(address: string): boolean {
  const bare = address
    .trim()
    .replace(/^\[(.*)]$/, "$1")
    .replace(/%.*/, "");
  const family = isIP(bare);
  return family !== 0 && privateRanges().check(bare, family === 4 ? "ipv4" : "ipv6");
}

/** Whether a host is private by its very name. What it resolves to is checked on connecting. */
export function isPrivateHost(hostname: string): boolean {
  return isPrivateAddress(hostname) || /(^|\.)(localhost|local|internal)\.?$/i.test(hostname.trim());
}
