import { Problem } from "../../core/errors.ts";
import { valueAt } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import type { ModelProvider } from "../../models/provider.ts";
import { pluginsOf } from "../manager.ts";
import { declaredVariables } from "../package.ts";
import type { PluginPlan } from "../plan.ts";
import type { Petitioner } from "./vetting.ts";

// A plugin can call itself any channel or provider, and a restricted one must not get another's secrets by doing so.

/** The channel of a plugin that is off goes only to one whose manifest names it, which an install shows. */
export function isOthersChannel(host: Host, { id, channels }: PluginPlan["plugin"], channel: string): boolean {
  return otherPlans(host, id).some(
    ({ plugin, status }) => plugin.channels.includes(channel) && (status !== "disabled" || !channels.includes(channel)),
  );
}

/** A built-in provider that is off still has its keys in the store, so only the user's word frees its name. */
export function isOthersProvider(host: Host, { plugin }: PluginPlan, provider: string): boolean {
  const declares = ({ providers }: PluginPlan["plugin"]): boolean =>
    providers.some((id) => id.toLowerCase() === provider.toLowerCase());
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
