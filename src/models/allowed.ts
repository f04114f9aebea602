import { Problem } from "../core/errors.ts";
import { valueAt } from "../core/values.ts";
import { matchesWildcard } from "../core/wildcard.ts";
import type { Host } from "../host/host.ts";
import { canonicalRef, configuredChoice, resolveModel } from "./choose.ts";
import { refOf } from "./model.ts";
import { allowedModels, modelOptions } from "./settings.ts";

/** The references and `provider/*` patterns that may be chosen, and the setting that says so. None means any. */
function allowListOf(host: Host, agentId: string): { entries: string[]; setting: string } {
  // OpenClaw marks a config in which `models` has stopped being the list.
  const isMigrated = valueAt(host.config.current, ["meta", "migrations", "modelPolicyAllowlist"]) === true;
  const policy = allowedModels(host.config.current, agentId) ?? (isMigrated ? [] : undefined);
  if (policy) return { entries: policy, setting: "modelPolicy.allow" };
  const described = Object.keys(modelOptions(host.config.current, agentId));
  const { primary = [], fallbacks } = configuredChoice(host, agentId);
  return { entries: described.length > 0 ? described.concat(primary, fallbacks) : [], setting: "models" };
}

/** The full reference of a model that someone in a chat, or a model, asks for. It must be one that the operator allows. */
export async function allowedModelRef(host: Host, written: string, agentId: string): Promise<string> {
  const ref = refOf(await resolveModel(host, written, agentId));
  const { entries, setting } = allowListOf(host, agentId);
  const allowed = [...new Set(entries.map((entry) => canonicalRef(host, entry, agentId)))];
  const matches = (entry: string): boolean =>
    matchesWildcard((entry.includes("/") ? entry : `*/${entry}`).toLowerCase(), ref.toLowerCase());
  if (allowed.length === 0 || allowed.some(matches)) return ref;
  throw new Problem("REFUSED", `The model "${ref}" is not allowed`, {
    fix: `Use one of: ${allowed.join(", ")}. The operator can add it to agents.defaults.${setting}.`,
  });
}
