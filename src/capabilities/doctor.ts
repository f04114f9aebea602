import { chosenEngine } from "../agent/context/holder.ts";
import type { Check, Finding } from "../doctor/check.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { pluginSettings } from "../plugins/settings.ts";
import { describeOwners } from "./owners.ts";

/** Finds a capability or a slot whose setting names something that is not there. */
export const checkOwners: Check = async (host) => {
  const { memory, contextEngine = "legacy" } = pluginSettings(host.config.current).slots;
  const isInstalled = pluginsOf(host)
    .list()
    .some(({ plan }) => plan.plugin.id === memory);
  const problems = [
    ...(await describeOwners(host)).map(({ problem }) => problem),
    memory !== "none" &&
      !isInstalled &&
      `plugins.slots.memory names "${memory}", which is not installed, so nothing is remembered.`,
    contextEngine !== "legacy" &&
      !chosenEngine(host) &&
      `No loaded plugin has the engine "${contextEngine}" of plugins.slots.contextEngine, so the built-in one is used.`,
  ];
  return problems.flatMap((problem): Finding[] => (problem ? [{ level: "error", problem }] : []));
};
