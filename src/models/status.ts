import { messageOf } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { accessTo } from "./access.ts";
import { catalogOf } from "./catalog.ts";
import { canonicalRef, configuredChoice, defaultModelRef, isUsable, noModel, resolveModel } from "./choose.ts";
import { describeSource, findKey, resolveKey } from "./keys.ts";
import type { Model } from "./model.ts";
import { callHook, ownerOf, type Quota } from "./provider.ts";
import { modelOptions } from "./settings.ts";

export interface ModelRow
  extends Pick<Model, "provider" | "id" | "name" | "input" | "reasoning" | "contextWindow" | "cost"> {
  key: string;
  /** Whether its provider has a key, or needs none. */
  available: boolean;
  tags: string[];
}

export async function listModels(host: Host): Promise<ModelRow[]> {
  const catalog = await catalogOf(host);
  const primary = canonicalRef(host, (await defaultModelRef(host)) ?? "");
  const fallbacks = configuredChoice(host).fallbacks.map((ref) => canonicalRef(host, ref));
  const models = new Map(catalog.models);
  for (const ref of [primary, ...fallbacks].filter((one) => one.includes("/") && !models.has(one))) {
    // One that cannot be found is for `models status` to report.
    const found = await resolveModel(host, ref).catch(() => undefined);
    if (found) models.set(ref, found);
  }
  return [...models].map(([key, { provider, id, name, input, reasoning, contextWindow, cost, modern }]) => {
    const alias = modelOptions(host.config.current)[key]?.alias;
    const tags = [
      key === primary && "default",
      fallbacks.includes(key) && "fallback",
      alias && `alias:${alias}`,
      modern && "modern",
    ];
    const facts = { provider, id, name, input, reasoning, contextWindow, cost };
    return {
      key,
      ...facts,
      available: isUsable(host, catalog, provider),
      tags: tags.filter((tag) => typeof tag === "string"),
    };
  });
}

export async function quotaOf(host: Host, providerId: string): Promise<Quota | undefined> {
  const owner = ownerOf(host, providerId);
  if (!owner?.item.fetchQuota) return undefined;
  try {
    return await callHook(owner, "fetchQuota", await resolveKey(host, providerId));
  } catch (error) {
    return { windows: [], error: host.log.redact(messageOf(error)) };
  }
}

export function describeQuota({ plan, summary, windows, error }: Quota): string {
  const used = windows.map(({ label, usedPercent }) => `${label} ${Math.round(usedPercent)}% used`);
  return [plan, summary, ...used, error && `usage is unknown (${error})`].filter(Boolean).join(", ");
}

export interface ModelStatus {
  defaultModel?: string;
  fallbacks: string[];
  providers: {
    id: string;
    plugin?: string;
    models: number;
    available: boolean;
    keySource?: string;
    quota?: Quota;
    error?: string;
  }[];
  /** What keeps the default model or a fallback from answering, as far as can be told without asking it. */
  problems: string[];
}

export async function modelProblems(host: Host): Promise<string[]> {
  const primary = await defaultModelRef(host);
  if (!primary) return [noModel().message];
  const problems = new Set<string>();
  for (const ref of [primary, ...configuredChoice(host).fallbacks]) {
    try {
      await accessTo(host, await resolveModel(host, ref));
    } catch (error) {
      problems.add(host.log.redact(messageOf(error)));
    }
  }
  return [...problems];
}

export async function modelStatus(host: Host): Promise<ModelStatus> {
  const catalog = await catalogOf(host);
  const ids = new Set([...catalog.providers.keys(), ...host.registry.list("modelProvider").map(({ item }) => item.id)]);
  const providers = [...ids].map(async (id) => {
    const key = findKey(host, id);
    return {
      id,
      plugin: ownerOf(host, id)?.scope.id,
      models: [...catalog.models.values()].filter(({ provider }) => provider === id).length,
      available: isUsable(host, catalog, id),
      keySource: key && describeSource(id, key),
      quota: await quotaOf(host, id),
      error: catalog.errors.get(id),
    };
  });
  const { fallbacks } = configuredChoice(host);
  return {
    providers: await Promise.all(providers),
    defaultModel: await defaultModelRef(host),
    fallbacks,
    problems: await modelProblems(host),
  };
}
