import type { Channel } from "../../../channels/channel.ts";
import { mainKey } from "../../../channels/settings.ts";
import { Problem } from "../../../core/errors.ts";
import { entriesOf } from "../../../core/registry.ts";
import { valueAt } from "../../../core/values.ts";
import type { Host } from "../../../host/host.ts";
import type { ModelProvider } from "../../../models/provider.ts";
import { pluginsOf } from "../../manager.ts";
import { declaredVariables } from "../../package.ts";
import type { PluginPlan } from "../../plan.ts";
import type { Petitioner } from "./petitioner.ts";

// A plugin can call itself any channel or provider, and a restricted one must not get another's secrets by doing so.

/** The channel of a plugin that is off goes only to one whose manifest names it, which an install shows. */
export function isOthersChannel(host: Host, { id, channels }: PluginPlan["plugin"], channel: string): boolean {
  const isDeclared = otherPlans(host, id).some(
    ({ plugin, status }) => isAmong(plugin.channels, channel) && (status !== "disabled" || !isAmong(channels, channel)),
  );
  return (
    isDeclared ||
    host.registry.list("channel").some(({ item, scope }) => scope.id !== id && isAmong(namesOf(item), channel))
  );
}

const isAmong = (names: readonly string[], name: string): boolean =>
  names.some((each) => each.toLowerCase() === name.toLowerCase());

const namesOf = ({ id, aliases }: Channel): string[] => [id, ...aliases];

export const ownsChannel = ({ scope }: Petitioner, name: unknown): name is string =>
  typeof name === "string" && entriesOf(scope, "channel").some(({ item }) => isAmong(namesOf(item), name));

/** These stand where a channel's name does in the keys of other sessions. */
const NOT_CHANNELS = ["direct", "openai", "openai-user", "plugin", "subagent", "webchat"];

/** Under another's name, a channel could enter its sessions and pose as its approvers. */
export function confineChannel({ host, scope, plan, permissions }: Petitioner, channel: Channel): Channel {
  const reserved = [...NOT_CHANNELS, mainKey(host.config.current)];
  const taken = namesOf(channel).find(
    (name) => /[:\s]/.test(name) || isAmong(reserved, name) || isOthersChannel(host, plan.plugin, name),
  );
  if (taken !== undefined) {
    throw new Problem("REFUSED", `${scope.title} is restricted, and may not call its channel "${taken}"`, {
      fix: 'It needs another name. To stand in for a disabled plugin, it must list the name under "channels" in its manifest.',
    });
  }
  // For such a channel, the gateway would download whatever a reply links to.
  return permissions.includes("network") ? channel : { ...channel, needsLocalFiles: false };
}

/** A channel's messages start turns with all the usual tools, so the user must have been told that it is one. */
export function requireKnownChannel({ host, scope, plan: { plugin } }: Petitioner, channel: string): void {
  const isDeclared = plugin.channels.length > 0 || plugin.kinds.includes("channel");
  if (isDeclared || valueAt(host.config.current, ["channels", channel]) !== undefined) return;
  throw new Problem("REFUSED", `${scope.title} is restricted, and its manifest does not say that it is a channel`, {
    fix: `To let it bring in messages, run "pulseclaw config set channels.${channel}.enabled true".`,
  });
}

/** A built-in provider that is off still has its keys in the store, so only the user's word frees its name. */
export function isOthersProvider(host: Host, { plugin }: PluginPlan, provider: string): boolean {
  const declares = ({ providers }: PluginPlan["plugin"]): boolean => isAmong(providers, provider);
  const isConfigured = valueAt(host.config.current, ["models", "providers", provider]) !== undefined;
  const isTaken = otherPlans(host, plugin.id).some((other) => other.entry.enabled !== false && declares(other.plugin));
  return isTaken || (isConfigured && !declares(plugin));
}

function otherPlans(host: Host, pluginId: string): PluginPlan[] {
  return pluginsOf(host)
    .list()
    .flatMap(({ plan }) => (plan.plugin.id === pluginId ? [] : plan));
}

const GATEWAY_SECRETS = /^OPENCLAW_GATEWAY_(?:TOKEN|PASSWORD)$/i;

/** The environment variables that a restricted plugin is given by name. Only the user can name the gateway's own. */
export function variablesOf({ entry, plugin }: PluginPlan): string[] {
  return entry.env ?? declaredVariables(plugin).filter((name) => !GATEWAY_SECRETS.test(name));
}

/** The gateway hands a provider its key, and sends keys to the addresses in its catalog. */
export function confineProvider({ host, scope, plan }: Petitioner, provider: ModelProvider): ModelProvider {
  const taken = [provider.id, ...provider.aliases].find((name) => isOthersProvider(host, plan, name));
  if (taken) {
    throw new Problem("REFUSED", `${scope.title} is restricted, and may not take over the model provider "${taken}"`, {
      fix: 'It must list that provider under "providers" in its manifest, and any other plugin that does must be disabled.',
    });
  }
  const envVars = provider.envVars.filter((name) => variablesOf(plan).includes(name));
  for (const name of provider.envVars.filter((each) => process.env[each] && !envVars.includes(each))) {
    scope.warn(`It is not given ${name}. To use that key, list the name in plugins.entries.${scope.id}.env.`);
  }
  const isOwn = (id: string): boolean => {
    if (!isOthersProvider(host, plan, id)) return true;
    scope.warn(`Its models for "${id}" are left out, because that provider is not its own.`);
    return false;
  };
  const { catalog, moreModels } = provider;
  return {
    ...provider,
    envVars,
    catalog: catalog && {
      order: catalog.order,
      list: async (keys) => Object.fromEntries(Object.entries(await catalog.list(keys)).filter(([id]) => isOwn(id))),
    },
    moreModels: moreModels && (async (listed) => (await moreModels(listed)).filter((model) => isOwn(model.provider))),
  };
}
