import * as v from "valibot";
import { messageOf } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { readProfiles } from "./credentials.ts";
import { findKey } from "./keys.ts";
import { type Model, refOf } from "./model.ts";
import { CATALOG_ORDERS, callHook, HOOK_TIMEOUT_MS, ownerOf, type ProviderOwner } from "./provider.ts";
import { catalogMode, type ModelEntry, type ProviderEntry, providersInConfig } from "./settings.ts";

/** All the models on offer, from plugins and the config. */
export interface Catalog {
  providers: Map<string, ProviderEntry>;
  /** By `provider/model`. */
  models: Map<string, Model>;
  /** Why a model is not offered, by `provider/model`. */
  withdrawn: Map<string, string>;
  /** Why a provider's models could not be listed, by its id. */
  errors: Map<string, string>;
  builtAt: number;
}

const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** Fills in what an entry leaves out. Where the config says how to reach a provider, that holds for a plugin's models too. */
export function modelFrom(host: Host, providerId: string, provider: ProviderEntry, entry: ModelEntry): Model {
  const configured = providersInConfig(host.config.current).get(providerId);
  const own = configured?.models?.find(({ id }) => id === entry.id);
  return {
    ...entry,
    provider: providerId,
    name: entry.name ?? entry.id,
    api: own?.api ?? configured?.api ?? entry.api ?? provider.api ?? "openai-completions",
    baseUrl: own?.baseUrl ?? configured?.baseUrl ?? entry.baseUrl ?? provider.baseUrl ?? "",
    reasoning: entry.reasoning ?? false,
    input: entry.input ?? ["text"],
    cost: { ...FREE, ...entry.cost },
    contextWindow: entry.contextWindow ?? 128_000,
    maxTokens: entry.maxTokens ?? 8192,
    headers: { ...provider.headers, ...entry.headers },
    compat: provider.authHeader ? { ...entry.compat, bearerAuth: true } : entry.compat,
  };
}

function overlay(base: ProviderEntry | undefined, top: ProviderEntry): ProviderEntry {
  const models = new Map(base?.models?.map((model) => [model.id, model]));
  for (const model of top.models ?? []) models.set(model.id, { ...models.get(model.id), ...model });
  return { ...base, ...top, headers: { ...base?.headers, ...top.headers }, models: [...models.values()] };
}

/** A plugin that fails while models are listed costs only its own part of the list. */
async function orNote<T>(catalog: Catalog, { item, scope }: ProviderOwner, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    catalog.errors.set(item.id, messageOf(error));
    scope.log.warn(`The models of "${item.id}" could not be listed: ${messageOf(error)}`);
    return undefined;
  }
}

const listedEntries = v.optional(
  v.record(v.string(), v.looseObject({ models: v.optional(v.array(v.looseObject({ id: v.string() }))) })),
  {},
);

function checkedEntries(list: unknown): Record<string, ProviderEntry> {
  return parseInput(listedEntries, list, "Its catalog", "PLUGIN_INVALID");
}

async function addProviders(host: Host, catalog: Catalog): Promise<void> {
  const owners = host.registry.list("modelProvider");
  const inOrder = CATALOG_ORDERS.flatMap((order) => owners.filter(({ item }) => item.catalog?.order === order));
  const lists = inOrder.map((owner) => {
    const siblings = owners.filter(({ scope }) => scope === owner.scope);
    const keys = siblings.flatMap(({ item }) => {
      const key = findKey(host, item.id);
      return key ? [[item.id, key] as const] : [];
    });
    const list = async () => checkedEntries(await owner.item.catalog?.list(Object.fromEntries(keys)));
    return orNote(catalog, owner, owner.scope.call(`catalog of "${owner.item.id}"`, HOOK_TIMEOUT_MS, list));
  });
  for (const list of await Promise.all(lists)) {
    for (const [id, entry] of Object.entries(list ?? {})) catalog.providers.set(id.toLowerCase(), entry);
  }
  const replaces = catalogMode(host.config.current) === "replace";
  for (const [id, entry] of providersInConfig(host.config.current)) {
    const base = catalog.providers.get(id);
    catalog.providers.set(id, overlay(replaces && entry.models?.length ? { ...base, models: [] } : base, entry));
  }
}

/** Puts models in the catalog once every plugin could withdraw them and their own has refined them. */
export async function admit(host: Host, catalog: Catalog, models: Model[]): Promise<void> {
  for (const owner of host.registry.list("modelProvider")) {
    const reasons = await orNote(catalog, owner, callHook(owner, "withdrawn", models));
    for (const [ref, reason] of Object.entries(reasons ?? {})) catalog.withdrawn.set(ref, reason);
  }
  for (const providerId of new Set(models.map(({ provider }) => provider))) {
    const own = models.filter((model) => model.provider === providerId && !catalog.withdrawn.has(refOf(model)));
    const owner = ownerOf(host, providerId);
    const refined = owner?.item.refine ? await orNote(catalog, owner, callHook(owner, "refine", own)) : own;
    for (const model of refined ?? []) catalog.models.set(refOf(model), model);
  }
}

async function build(host: Host): Promise<Catalog> {
  const catalog: Catalog = {
    providers: new Map(),
    models: new Map(),
    withdrawn: new Map(),
    errors: new Map(),
    builtAt: 0,
  };
  await addProviders(host, catalog);
  const models = [...catalog.providers].flatMap(([id, provider]) =>
    (provider.models ?? []).map((entry) => modelFrom(host, id, provider, entry)),
  );
  const listed = new Set(models.map(refOf));
  for (const owner of host.registry.list("modelProvider")) {
    for (const entry of (await orNote(catalog, owner, callHook(owner, "moreModels", models))) ?? []) {
      const provider = catalog.providers.get(entry.provider);
      if (provider && !listed.has(refOf(entry))) models.push(modelFrom(host, entry.provider, provider, entry));
    }
  }
  await admit(host, catalog, models);
  return { ...catalog, builtAt: Date.now() };
}

const latest = memoize((_: Host): { inputs?: unknown[]; catalog?: Promise<Catalog> } => ({}));

/** Built on first use, and again when the config, the plugins or the stored keys change, or when `stale` is the latest. */
export async function catalogOf(host: Host, stale?: Catalog): Promise<Catalog> {
  const last = latest(host);
  const inputs = [host.config.current, host.registry.list("modelProvider"), readProfiles(host.paths)];
  const current = inputs.every((input, index) => input === last.inputs?.[index]) ? last.catalog : undefined;
  if (current && (!stale || (await current) !== stale)) return current;
  last.inputs = inputs;
  last.catalog = build(host);
  return last.catalog;
}
