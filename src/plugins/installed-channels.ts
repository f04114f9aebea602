import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { listOf, valueAt } from "../core/values.ts";
import { discoverPlugins } from "./discover.ts";
import { type PluginPlan, planPlugins } from "./plan.ts";

export interface InstalledChannel {
  id: string;
  aliases: string[];
  state: string;
  /** What would become of its plugin once the channel is set up. */
  plan: PluginPlan;
}

/** A channel object has its name in its code, and goes by that of its plugin here. */
const channelsOf = ({ plugin: { channels, kinds, id } }: PluginPlan): string[] =>
  channels.length === 0 && kinds.includes("channel") ? [id] : channels;

export function channelNamed(installed: InstalledChannel[], name = ""): InstalledChannel | undefined {
  const isName = (candidate: string): boolean => candidate.toLowerCase() === name.toLowerCase();
  return installed.find(({ id }) => isName(id)) ?? installed.find(({ aliases }) => aliases.some(isName));
}

/** The channels that manifests declare. No plugin code runs. */
export function installedChannels(paths: Paths, config: Config): InstalledChannel[] {
  const ids = discoverPlugins(paths, config).plugins.flatMap(({ channels }) => channels);
  const asIfSetUp = {
    ...config,
    channels: { ...Object.fromEntries(ids.map((id) => [id, {}])), ...(config.channels as object) },
  };
  return planPlugins(paths, asIfSetUp).plans.flatMap((plan) =>
    channelsOf(plan).map((id) => {
      const section = valueAt(config, ["channels", id]);
      const state =
        section === undefined ? "not set up" : valueAt(section, ["enabled"]) === false ? "switched off" : "set up";
      const aliases = listOf(valueAt(plan.plugin.packageFields, ["channel", "aliases"])).map(String);
      return { id, aliases, plan, state: plan.status === "loaded" ? state : `plugin ${plan.status}: ${plan.reason}` };
    }),
  );
}
