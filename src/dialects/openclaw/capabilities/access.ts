import { agentDirOf } from "../../../agent/agents.ts";
import type { Offer } from "../../../capabilities/providers.ts";
import type { Config } from "../../../config/setting.ts";
import { Problem } from "../../../core/errors.ts";
import { listOf } from "../../../core/values.ts";
import { envVarsOf } from "../../../models/manifest.ts";
import type { ProviderAccess } from "../../../sdk/capabilities/types.ts";
import type { PluginLink } from "../../link.ts";

/** Checks what every provider must have, and gives the part of its offer that names it. */
export function namesOf<Provider extends Pick<Offer, "id" | "aliases">>(
  method: string,
  provider: Provider,
  ...oneOf: (keyof Provider & string)[]
): Pick<Offer, "id" | "aliases"> {
  if (typeof provider?.id !== "string" || !provider.id.trim()) {
    throw new Problem("PLUGIN_INVALID", `${method} was given a provider without an id.`);
  }
  if (oneOf.length > 0 && !oneOf.some((name) => typeof provider[name] === "function")) {
    throw new Problem("PLUGIN_INVALID", `${method}: provider "${provider.id}" has no ${oneOf.join(" or ")} function.`);
  }
  return { id: provider.id.trim(), aliases: listOf(provider.aliases) };
}

/** The key and address of the model provider with this id, or else the key in a variable that the manifest names. */
export async function accessOf(
  link: PluginLink,
  providerId: string,
): Promise<{ access: ProviderAccess; isReady: boolean }> {
  const { needsKey, apiKey, baseUrl, headers } = await link.host.capabilities.accessTo(providerId);
  const envVars = envVarsOf(link.plugin, providerId);
  const known = { apiKey: apiKey ?? envVars.map((name) => process.env[name]?.trim()).find(Boolean), baseUrl, headers };
  const access = Object.fromEntries(Object.entries(known).filter(([, value]) => value));
  return { access, isReady: Boolean(known.apiKey) || (!needsKey && envVars.length === 0) };
}

export function surroundingsOf(link: PluginLink): { cfg: Config; agentDir: string } {
  return { cfg: link.config(), agentDir: agentDirOf(link.paths, link.config()) };
}

/** Bytes that crossed from another process, or that a plugin made, may be a bare `Uint8Array`. */
export const asBuffer = (bytes: Uint8Array): Buffer => (Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes ?? []));
