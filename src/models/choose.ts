import { messageOf, Problem } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { admit, type Catalog, catalogOf, modelFrom } from "./catalog.ts";
import { findKey, missingKey } from "./keys.ts";
import { type Model, refOf } from "./model.ts";
import { callHook, ownerOf } from "./provider.ts";
import { modelChoiceOf, modelOptions, providersInConfig } from "./settings.ts";

/** After this long, a model that is not listed is reason to ask again: it may have been pulled or released since. */
const RELIST_AFTER_MS = 2000;
const MOST_SUGGESTIONS = 12;

const HOW_TO_ADD_A_MODEL =
  "Run `pulseclaw onboard`, set OPENAI_API_KEY or ANTHROPIC_API_KEY, or add one under models.providers in the config.";

export const noModel = (): Problem => new Problem("NOT_CONFIGURED", "No model is set up", { fix: HOW_TO_ADD_A_MODEL });

export const configuredChoice = (host: Host, agentId?: string): ReturnType<typeof modelChoiceOf> =>
  modelChoiceOf(host.config.current, agentId);

/** The configured model. With none, the usual model of the first provider that has a key, or else the first there is. */
export async function defaultModelRef(host: Host, agentId?: string): Promise<string | undefined> {
  const { primary } = configuredChoice(host, agentId);
  if (primary) return primary;
  const providers = host.registry.list("modelProvider").map(({ item }) => item);
  const usual = providers.find(({ id, defaultModel }) => defaultModel && findKey(host, id))?.defaultModel;
  if (usual) return usual;
  const catalog = await catalogOf(host);
  return [...catalog.models].find(([, { provider }]) => isUsable(host, catalog, provider))?.[0];
}

export function isUsable(host: Host, catalog: Catalog, providerId: string): boolean {
  return !needsKey(host, providerId) || Boolean(findKey(host, providerId) ?? catalog.providers.get(providerId)?.apiKey);
}

export function needsKey(host: Host, providerId: string): boolean {
  const provider = ownerOf(host, providerId)?.item;
  return Boolean(provider?.signIns.length) && !providersInConfig(host.config.current).get(provider?.id ?? "")?.baseUrl;
}

/** Follows aliases, of the model and of its provider. A name without a provider is left as it is. */
export function canonicalRef(host: Host, written: string, agentId?: string): string {
  const name = written.trim();
  const options = Object.entries(modelOptions(host.config.current, agentId));
  const ref = options.find(([, { alias }]) => alias?.toLowerCase() === name.toLowerCase())?.[0] ?? name;
  const slash = ref.indexOf("/");
  if (slash < 0) return ref;
  const provider = ref.slice(0, slash).toLowerCase();
  return (ownerOf(host, provider)?.item.id ?? provider) + ref.slice(slash);
}

/** Fallbacks stand in for the agent's default. A model that was asked for by name answers or fails itself. */
export function fallbacksFor(host: Host, written: string, agentId?: string): string[] {
  const { primary = written, fallbacks } = configuredChoice(host, agentId);
  if (fallbacks.length === 0) return [];
  const [ref, usual, ...others] = [written, primary, ...fallbacks].map((one) => canonicalRef(host, one, agentId));
  return ref === usual ? others.filter((other) => other !== ref) : [];
}

function listed({ models }: Catalog, ref: string): Model | undefined {
  const exact = models.get(ref);
  if (exact) return exact;
  const wanted = ref.toLowerCase();
  const matches = [...models].filter(([key, { id }]) => key.toLowerCase() === wanted || id.toLowerCase() === wanted);
  return matches.length === 1 ? matches[0]?.[1] : undefined;
}

async function unlisted(host: Host, catalog: Catalog, ref: string): Promise<Model | undefined> {
  const [providerId = "", ...rest] = ref.split("/");
  const id = rest.join("/");
  if (!id || catalog.withdrawn.has(ref)) return undefined;
  const provider = catalog.providers.get(providerId) ?? {};
  const siblings = [...catalog.models.values()].filter((model) => model.provider === providerId);
  const entry = await callHook(
    ownerOf(host, providerId),
    "findModel",
    id,
    { ...provider, models: undefined },
    siblings,
  );
  if (!entry) return undefined;
  const model = modelFrom(host, providerId, provider, entry);
  // A model found on demand stays out of the shared list, which any sender could otherwise fill with names.
  const scratch = { ...catalog, models: new Map<string, Model>() };
  await admit(host, scratch, [model]);
  return scratch.models.get(refOf(model));
}

async function whyNot(host: Host, catalog: Catalog, ref: string): Promise<Problem> {
  const [providerId = ""] = ref.split("/");
  const reason = catalog.withdrawn.get(ref);
  if (reason) return new Problem("NOT_FOUND", `The model "${ref}" is withdrawn: ${reason}`);
  const error = catalog.errors.get(providerId);
  if (error) return new Problem("NOT_FOUND", `The models of "${providerId}" could not be listed: ${error}`);
  const all = [...catalog.models.keys()];
  const siblings = all.filter((other) => other.startsWith(`${providerId}/`));
  if (siblings.length === 0 && !isUsable(host, catalog, providerId)) {
    return missingKey(host, providerId);
  }
  const offers = siblings.length > 0 ? siblings : all;
  const more = offers.length > MOST_SUGGESTIONS ? ", or another from `pulseclaw models list`" : "";
  const setUp = siblings.length === 0 ? " `pulseclaw onboard` sets up another provider." : "";
  const fix =
    offers.length > 0
      ? `Use one of: ${offers.slice(0, MOST_SUGGESTIONS).join(", ")}${more}.${setUp}`
      : HOW_TO_ADD_A_MODEL;
  return new Problem("NOT_FOUND", `There is no model "${ref}"`, { fix });
}

/** Finds a model by `provider/model`, by an alias, or by an id that only one provider has. */
export async function resolveModel(host: Host, written: string, agentId?: string): Promise<Model> {
  const ref = canonicalRef(host, written, agentId);
  let catalog = await catalogOf(host);
  let model = listed(catalog, ref) ?? (await unlisted(host, catalog, ref));
  if (!model && Date.now() - catalog.builtAt > RELIST_AFTER_MS) {
    catalog = await catalogOf(host, catalog);
    model = listed(catalog, ref);
  }
  if (!model) throw await whyNot(host, catalog, ref);
  return model;
}

/** A default model may not even be listed while its server is down. Then the first fallback that is takes its place. */
export async function resolveOrFallBack(host: Host, written: string, agentId?: string): Promise<Model> {
  try {
    return await resolveModel(host, written, agentId);
  } catch (error) {
    for (const ref of fallbacksFor(host, written, agentId)) {
      const model = await resolveModel(host, ref, agentId).catch(() => undefined);
      if (!model) continue;
      host.log.write("warn", "models", [`${messageOf(error)} Falling back to ${ref}.`]);
      return model;
    }
    throw error;
  }
}
