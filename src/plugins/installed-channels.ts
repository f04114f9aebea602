import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { valueAt } from "../core/values.ts";
import { discoverPlugins } from "./discover.ts";
import { type PluginPlan, planPlugins } from "./plan.ts";

export interface InstalledChannel {
  id: string;
  state: string;
  /** What would become of its plugin once the channel is set up. */
  plan: PluginPlan;
}

/** The channels that manifests declare. No plugin code runs. */
export function installedChannels(paths: Paths, config: Config): InstalledChannel[] {
  const ids = discoverPlugins(paths, config).plugins.flatMap(({ channels }) => channels);
  const asIfSetUp = {
    ...config,
    channels: { ...Object.fromEntries(ids.map((id) => [id, {}])), ...(config.channels as object) },
  };
  return planPlugins(paths, asIfSetUp).plans.flatMap((plan) =>
    plan.plugin.channels.map((id) => {
      const section = valueAt(config, ["channels", id]);
      const state =
        section === undefined ? "not set up" : valueAt(section, ["enabled"]) === false ? "switched off" : "set up";
      return { id, plan, state: plan.status === "loaded" ? state : `plugin ${plan.status}: ${plan.reason}` };
    }),
  );
}
