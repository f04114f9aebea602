import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { allowListOf, isAllowedBy } from "../../models/allow-list.ts";
import { modelChoiceOf, modelOptions } from "../../models/settings.ts";
import type { ModelCatalogEntry } from "./types.ts";

export interface ModelRef {
  provider: string;
  model: string;
}

export interface ModelAliasIndex {
  byAlias: Map<string, { alias: string; ref: ModelRef }>;
  byKey: Map<string, string[]>;
}

interface OfAgent {
  cfg: Config;
  agentId?: string;
}

/** Whose model a bare name is, where nothing else says. */
export const DEFAULT_PROVIDER = "openai";

export const normalizeProviderId = (id: string): string => id.trim().toLowerCase();

export const modelKey = (provider: string, model: string): string => `${provider}/${model}`;

/** Reads `provider/model`, or a bare name as one of `defaultProvider`. */
export function parseModelRef(raw: string, defaultProvider: string = DEFAULT_PROVIDER): ModelRef | null {
  const slash = raw.indexOf("/");
  const provider = normalizeProviderId(slash < 0 ? defaultProvider : raw.slice(0, slash));
  const model = raw.slice(slash + 1).trim();
  return provider && model ? { provider, model } : null;
}

export function buildModelAliasIndex({
  cfg,
  agentId,
  defaultProvider,
}: OfAgent & { defaultProvider?: string }): ModelAliasIndex {
  const index: ModelAliasIndex = { byAlias: new Map(), byKey: new Map() };
  for (const [written, options] of Object.entries(modelOptions(cfg, agentId))) {
    const [ref, alias] = [parseModelRef(written, defaultProvider), options.alias?.trim()];
    if (!ref || !alias) continue;
    index.byAlias.set(alias.toLowerCase(), { alias, ref });
    index.byKey.set(modelKey(ref.provider, ref.model), [alias]);
  }
  return index;
}

export function resolveModelRefFromString(name: {
  raw: string;
  defaultProvider?: string;
  aliasIndex?: ModelAliasIndex;
}): { ref: ModelRef; alias?: string } | null {
  const ref = parseModelRef(name.raw, name.defaultProvider);
  return name.aliasIndex?.byAlias.get(name.raw.trim().toLowerCase()) ?? (ref && { ref });
}

export const resolveAgentEffectiveModelPrimary = (cfg: Config, agentId?: string): string | undefined =>
  modelChoiceOf(cfg, agentId).primary;

/** The model that the config names. Where it names none, only the gateway can tell, by the keys that it has. */
export function resolveDefaultModelForAgent(agent: OfAgent): ModelRef {
  const raw = resolveAgentEffectiveModelPrimary(agent.cfg, agent.agentId) ?? "";
  const found = resolveModelRefFromString({ raw, aliasIndex: buildModelAliasIndex(agent) });
  if (found) return found.ref;
  throw new Problem("NOT_CONFIGURED", "A plugin asked for the default model, and the config names none", {
    fix: "Choose one with `pulseclaw config set agents.defaults.model PROVIDER/MODEL`.",
  });
}

/** A name or an alias as a model, if the operator lets this agent choose it. */
export function resolveAllowedModelRef(
  choice: OfAgent & { raw: string; defaultProvider?: string },
): { ref: ModelRef; key: string } | { error: string } {
  const aliasIndex = buildModelAliasIndex(choice);
  const ref = resolveModelRefFromString({ ...choice, aliasIndex })?.ref;
  if (!ref) return { error: `"${choice.raw}" does not name a model.` };
  const key = modelKey(ref.provider, ref.model);
  const allowed = allowListOf(choice.cfg, choice.agentId).entries.map((entry) => {
    const meant = aliasIndex.byAlias.get(entry.toLowerCase())?.ref;
    return meant ? modelKey(meant.provider, meant.model) : entry;
  });
  return isAllowedBy(allowed, key) ? { ref, key } : { error: `The model "${key}" is not allowed.` };
}

export function findModelInCatalog<Entry extends ModelCatalogEntry>(
  catalog: readonly Entry[],
  provider: string,
  modelId: string,
): Entry | undefined {
  const own = catalog.filter((entry) => normalizeProviderId(entry.provider) === normalizeProviderId(provider));
  const wanted = modelId.trim();
  return own.find(({ id }) => id === wanted) ?? own.find(({ id }) => id.toLowerCase() === wanted.toLowerCase());
}

export const modelSupportsVision = (entry?: { input?: string[] }): boolean => entry?.input?.includes("image") ?? false;

export const matchesExactOrPrefix = (id: string, prefixes: readonly string[]): boolean =>
  prefixes.some((prefix) => id.trim().toLowerCase().startsWith(prefix.trim().toLowerCase()));
