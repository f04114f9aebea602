import { operatorCaller } from "../agent/agents.ts";
import { findCodeFaults } from "../plugins/code-faults.ts";
import { ALLOW, DENY, listAt } from "../plugins/install/entries.ts";
import { neededSettings } from "../plugins/install/needed-config.ts";
import { type PluginStanding, pluginsOf } from "../plugins/manager.ts";
import { recordOf } from "../plugins/record.ts";
import { hiddenTools, toolsFor } from "../tools/catalog.ts";
import { isListed } from "../tools/policy.ts";
import { warnOfBrokenSchemas } from "../tools/schema-faults.ts";
import { toolRules } from "../tools/settings.ts";
import type { Check, Finding } from "./check.ts";

/** What each plugin's load went through, and what it asked for and did not get. */
export const checkPlugins: Check = async (host) => {
  const { current } = host.config;
  const findings: Finding[] = [];
  warnOfBrokenSchemas(host, await toolsFor(host, operatorCaller(current)));
  for (const standing of pluginsOf(host).list()) {
    const { id, status, error, disabledReason, warnings } = recordOf(standing);
    const add = (level: Finding["level"], problem: string, fix?: string): number =>
      findings.push({ level, plugin: id, problem, fix });
    if (status === "disabled") {
      const { entry, plugin } = standing.plan;
      const isWanted = entry.enabled === true || (entry.enabled === undefined && plugin.origin !== "bundled");
      const fix =
        listAt(current, ALLOW).length > 0 && !listAt(current, DENY).includes(id)
          ? `To admit it, run: pulseclaw plugins enable ${id}`
          : undefined;
      if (isWanted) add("warning", `It is off. ${disabledReason}`, fix);
      continue;
    }
    if (error) add("error", `It does not load. ${error}`);
    for (const warning of warnings) add("warning", warning);
    for (const fault of await laterFaults(standing))
      if (!error?.includes(fault)) add(error ? "error" : "warning", fault);
    const { plugin, entry } = standing.plan;
    for (const { key, isRequired, command } of entry.instances ? [] : neededSettings(plugin, entry.config)) {
      if (isRequired) add("error", `It needs the setting "${key}".`, `Run: ${command}`);
    }
  }
  return findings;
};

/** A load stops at the first fault, and never meets those in code that is imported later. */
async function laterFaults({ plan: { plugin } }: PluginStanding): Promise<string[]> {
  if (plugin.error || plugin.origin === "bundled") return [];
  const { errors, doubts } = await findCodeFaults(plugin);
  return [...errors, ...doubts];
}

export const checkHiddenTools: Check = async (host) => {
  const hidden = await hiddenTools(host, operatorCaller(host.config.current));
  return hidden
    .filter(({ scope }) => !scope.isCore)
    .map(({ name, scope, reason }) => ({
      level: "warning",
      plugin: scope.id,
      problem: `The model cannot use its tool ${name}: ${reason}.`,
    }));
};

export const checkAllowedTools: Check = async (host) => {
  const { current } = host.config;
  const caller = operatorCaller(current);
  const hidden = (await hiddenTools(host, caller)).map(({ name, scope }) => ({
    answersTo: [name, scope.id],
    optional: true,
  }));
  const tools = [...(await toolsFor(host, caller)), ...hidden];
  return (["allow", "alsoAllow"] as const).flatMap((key) =>
    toolRules(current)
      [key].filter((entry) => !/\*|^group:/.test(entry) && !tools.some((tool) => isListed([entry], tool)))
      .map((entry) => ({
        level: "warning",
        problem: `tools.${key} names "${entry}", which no loaded plugin offers.`,
        fix: "Check its spelling, and that its plugin is installed and enabled.",
      })),
  );
};
