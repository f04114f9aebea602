import type { Paths } from "../config/paths.ts";
import { unresolvedReference } from "../config/read.ts";
import type { Config } from "../config/setting.ts";
import { messageOf, Problem } from "../core/errors.ts";
import { describeViolation, findViolation, withDefaults } from "../core/json-schema.ts";
import { DEFAULT_INSTANCE } from "../core/scope.ts";
import { type Fields, isRecord } from "../core/values.ts";
import { type Circumstances, isCalledFor, isSetUp } from "./demand.ts";
import { discoverPlugins } from "./discover.ts";
import { checkHostVersion } from "./host-version.ts";
import { type Confinement, planConfinement } from "./isolation/confinement.ts";
import { faults } from "./isolation/faults/notes.ts";
import type { PluginPackage } from "./package.ts";
import { type PluginEntry, pluginSettings } from "./settings.ts";

export interface InstancePlan {
  name: string;
  /** Validated, and with the schema's defaults. */
  config: Fields;
}

/** What is to become of one plugin, decided from its manifest and the config before any of its code runs. */
export interface PluginPlan {
  plugin: PluginPackage;
  entry: PluginEntry;
  status: "loaded" | "disabled" | "error";
  /** Why it is disabled or in error. */
  reason?: string;
  instances: InstancePlan[];
  /** Absent for a plugin that runs in the gateway's own process. */
  confinement?: Confinement;
}

export interface PlanOptions {
  /** Folders of plugins under development, which are on whatever the config says. */
  devPaths?: readonly string[];
  command?: string;
  /** The isolated plugin whose process gets this one's terminal, to run its command. */
  terminalFor?: string;
  provider?: string;
  /** A plugin that is loaded to see what it offers, and so in full even while its channel is not set up. */
  inspected?: string;
}

export function planPlugins(
  paths: Paths,
  config: Config,
  { devPaths = [], command, provider, inspected }: PlanOptions = {},
): { plans: PluginPlan[]; warnings: string[] } {
  const { plugins, warnings } = discoverPlugins(paths, config, devPaths);
  const { allow, entries } = pluginSettings(config);
  const faultsById = new Map(faults.all(paths));

  const plans = plugins.map((found): PluginPlan => {
    const plugin = found.id === inspected ? { ...found, setupEntryFile: undefined } : found;
    const entry = (Object.hasOwn(entries, plugin.id) && entries[plugin.id]) || {};
    const plan = {
      plugin,
      entry,
      instances: [],
      confinement: planConfinement(plugin, entry, faultsById.get(plugin.id)),
    };
    const unresolved = unresolvedReference(config, ["plugins", "entries", plugin.id]);
    if (unresolved) return { ...plan, status: "error", reason: unresolved };
    const whyOff = devPaths.includes(plugin.rootDir)
      ? undefined
      : whyDisabled(plugin, entry, { paths, config, command, provider });
    if (whyOff) return { ...plan, status: "disabled", reason: whyOff };
    if (plan.confinement?.whyOff) return { ...plan, status: "error", reason: plan.confinement.whyOff };
    try {
      return { ...plan, status: "loaded", instances: planInstances(plugin, entry) };
    } catch (error) {
      return { ...plan, status: "error", reason: messageOf(error) };
    }
  });

  const installed = new Set(plugins.map(({ id }) => id));
  for (const id of new Set([...allow, ...Object.keys(entries)])) {
    if (installed.has(id) || entries[id]?.enabled === false) continue;
    warnings.push(`The config names the plugin "${id}", which is not installed. Install it, or remove its entry.`);
  }
  return { plans, warnings };
}

function whyDisabled(plugin: PluginPackage, entry: PluginEntry, circumstances: Circumstances): string | undefined {
  const { id, origin, kinds } = plugin;
  const { enabled, allow, deny, slots } = pluginSettings(circumstances.config);
  if (!enabled) return "plugins.enabled is false.";
  if (deny.includes(id)) return "It is in plugins.deny.";
  if (entry.enabled === false) return `plugins.entries.${id}.enabled is false.`;
  if (origin === "workspace" && !allow.includes(id) && entry.enabled !== true) {
    return `A plugin in the workspace runs only when asked for: pulseclaw plugins enable ${id}`;
  }
  if (slots.memory === id || slots.contextEngine === id) return undefined;
  if (origin === "bundled" && kinds.includes("memory")) return `plugins.slots.memory is "${slots.memory}".`;
  if (origin === "bundled" && isSetUp(plugin, circumstances)) return undefined;
  if (allow.length > 0 && !allow.includes(id)) return "It is not in plugins.allow.";
  if (origin !== "bundled" || entry.enabled || allow.includes(id) || isCalledFor(plugin, circumstances))
    return undefined;
  return "Built in, and not set up.";
}

/** Throws what keeps the plugin from loading. */
function planInstances(plugin: PluginPackage, { config, instances }: PluginEntry): InstancePlan[] {
  if (plugin.error) throw new Problem("PLUGIN_INVALID", plugin.error);
  const where = `plugins.entries.${plugin.id}`;
  checkHostVersion(plugin);
  if (!instances) return [{ name: DEFAULT_INSTANCE, config: checkConfig(plugin, config ?? {}, `${where}.config`) }];
  if (!plugin.multiInstance) {
    throw new Problem("CONFIG_INVALID", `${where} has instances, but the plugin does not declare multiInstance`, {
      fix: `Move the settings to ${where}.config.`,
    });
  }
  return Object.entries(instances)
    .filter(([, instance]) => instance.enabled !== false)
    .map(([name, { config: own = {} }]) => {
      const laidOver = isRecord(own) && isRecord(config) ? { ...config, ...own } : own;
      return { name, config: checkConfig(plugin, laidOver, `${where}.instances.${name}.config`) };
    });
}

function checkConfig({ configSchema }: PluginPackage, given: unknown, where: string): Fields {
  if (!isRecord(given)) throw new Problem("CONFIG_INVALID", `${where} must be an object.`);
  const config = withDefaults(configSchema, given) as Fields;
  const violation = configSchema && findViolation(configSchema, config);
  if (!violation) return config;
  throw new Problem("CONFIG_INVALID", `Its config is invalid: ${describeViolation(violation, "it")}`, {
    fix: `Change ${[where, ...violation.path].join(".")} with "pulseclaw config set" or "unset".`,
  });
}
