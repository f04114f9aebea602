import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";
import { currentLink, findLink } from "../../dialects/link.ts";
import type { PartMethods } from "../../dialects/openclaw/api-types.ts";
import { gatewaySettings } from "../../gateway/settings.ts";
import { requireEntry } from "../../host/dist.ts";
import { parseTcpPort } from "../values/numbers.ts";

/** The port that the gateway listens on. */
export const resolveGatewayPort = (cfg: Config = {}, env: NodeJS.ProcessEnv = process.env): number =>
  parseTcpPort(env.OPENCLAW_GATEWAY_PORT) ?? gatewaySettings(cfg).port;

/** `gateway.publicOrigin`, if it is a bare origin. */
export function resolveGatewayPublicOrigin(cfg?: Config): string | undefined {
  const url = URL.parse(String(valueAt(cfg, ["gateway", "publicOrigin"])));
  return url && url.href === `${url.origin}/` ? url.origin : undefined;
}

/** `api.registerContextEngine`, as the old root offered it. */
export const registerContextEngine: PartMethods["registerContextEngine"] = (id, factory) =>
  requireEntry<typeof import("../../dialects/openclaw/parts/slots.ts")>("parts/slots")
    .registrars(currentLink())
    .registerContextEngine(id, factory);

/** A channel's `meta`, with its name made from its id. Plugins lay their own words over it. */
export function getChatChannelMeta(id: string): Record<"id" | "label" | "selectionLabel", string> {
  const label = id.charAt(0).toUpperCase() + id.slice(1);
  return { id, label, selectionLabel: label };
}

export function readPluginPackageVersion({ fallback = "unknown" }: { fallback?: string } = {}): string {
  return findLink()?.plugin.version ?? fallback;
}
