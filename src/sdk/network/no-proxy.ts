import { BlockList, isIPv4 } from "node:net";

const DEFAULT_PORTS: Record<string, string> = { "http:": "80", "https:": "443" };

/** `10.0.0.0/8`, `10.*` or `10.*.0.1`. */
function isInRange(address: string, range: string): boolean {
  const [, base = "", bits] = /^(.+)\/(3[0-2]|[12]?\d)$/.exec(range) ?? [];
  if (isIPv4(base)) {
    const subnet = new BlockList();
    subnet.addSubnet(base, Number(bits));
    return subnet.check(address);
  }
  const [octets, wanted] = [address.split("."), range.split(".")];
  const isWhole = wanted.length === 4 || (wanted.length > 1 && wanted.at(-1) === "*");
  return isWhole && wanted.every((part, at) => part === "*" || part === octets[at]);
}

const bare = (host: string): string => host.replace(/^\[(.*)]$/, "$1").replace(/\.$/, "");

/** Whether `NO_PROXY` says to reach this URL directly. A name there covers its subdomains too. */
export function matchesNoProxy(targetUrl: string | URL, env = process.env): boolean {
  const url = URL.parse(String(targetUrl));
  if (!url?.hostname) return false;
  const list = (env.no_proxy ?? env.NO_PROXY ?? "").trim().toLowerCase();
  const [host, port] = [bare(url.hostname), url.port || DEFAULT_PORTS[url.protocol]];

  function isCoveredBy(entry: string): boolean {
    const [, written = entry, onlyPort = port] = /^(\[.*]|[^:]*):(\d+)$/.exec(entry) ?? [];
    const name = bare(written).replace(/^\*?\./, "");
    if (!name || onlyPort !== port) return false;
    return host === name || host.endsWith(`.${name}`) || (isIPv4(host) && isInRange(host, name));
  }
  return list === "*" || list.split(/[\s,]+/).some(isCoveredBy);
}
