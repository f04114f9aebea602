import type { Config } from "../config/setting.ts";
import { valueAt } from "../core/values.ts";
import { matchesWildcard } from "../core/wildcard.ts";
import { allowedModels, modelChoiceOf, modelOptions } from "./settings.ts";

/** The references and `provider/*` patterns that may be chosen, and the setting that says so. None means any. */
export function allowListOf(config: Config, agentId?: string): { entries: string[]; setting: string } {
  // OpenClaw marks a config in which `models` has stopped being the list.
  const isMigrated = valueAt(config, ["meta", "migrations", "modelPolicyAllowlist"]) === true;
  const policy = allowedModels(config, agentId) ?? (isMigrated ? [] : undefined);
  if (policy) return { entries: policy, setting: "modelPolicy.allow" };
  const described = Object.keys(modelOptions(config, agentId));
  const { primary = [], fallbacks } = modelChoiceOf(config, agentId);
  return { entries: described.length > 0 ? described.concat(primary, fallbacks) : [], setting: "models" };
}

export function isAllowedBy(entries: readonly string[], ref: string): boolean {
  const matches = (entry: string): boolean =>
    matchesWildcard((entry.includes("/") ? entry : `*/${entry}`).toLowerCase(), ref.toLowerCase());
  return entries.length === 0 || entries.some(matches);
}
