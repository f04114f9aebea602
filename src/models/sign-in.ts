import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { isProblem, messageOf, Problem } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import type { Host } from "../host/host.ts";
import { discoverPlugins } from "../plugins/discover.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { configuredChoice } from "./choose.ts";
import { credentialSchema, readProfiles, storeProfiles, updateProfiles } from "./credentials.ts";
import { describeSource, findKey } from "./keys.ts";
import { type AuthChoice, authChoicesOf } from "./manifest.ts";
import { ownerOf, type Prompter, type ProviderOwner, type SignInResult } from "./provider.ts";
import { announceSelection, primaryChange } from "./select.ts";
import { allowedModels, modelOptions } from "./settings.ts";

export interface SignedIn {
  provider: string;
  /** The ids of the profiles that were stored. */
  profiles: string[];
  /** What the provider suggests, and what is the default now. They differ where a model was already set. */
  suggestedModel?: string;
  defaultModel?: string;
  notes: string[];
}

/** Every way to sign in that an installed plugin announces. No plugin's code runs. */
export function listAuthChoices(paths: Paths, config: Config): AuthChoice[] {
  return discoverPlugins(paths, config).plugins.flatMap(authChoicesOf);
}

/** By a choice's id, or else the first choice of the provider with that id. */
export function findAuthChoice(choices: AuthChoice[], name: string): AuthChoice {
  const wanted = name.toLowerCase();
  const choice = choices.find(({ id }) => id === wanted) ?? choices.find(({ provider }) => provider === wanted);
  if (choice) return choice;
  const fix = `Use one of: ${[...new Set(choices.map(({ provider }) => provider))].join(", ")}. Or install its plugin.`;
  throw new Problem("NOT_FOUND", `No plugin offers the provider "${name}"`, { fix });
}

/** A built-in vendor is off until it has a key, so it is loaded for the occasion. */
async function loadOwner(host: Host, { provider, pluginId }: AuthChoice): Promise<ProviderOwner> {
  const plugins = pluginsOf(host);
  plugins.options = { ...plugins.options, provider };
  await plugins.sync();
  const owner = ownerOf(host, provider);
  if (owner) return owner;
  const { plan, failure } = plugins.find(pluginId);
  const why = failure ?? plan.reason ?? `It registers no provider "${provider}".`;
  throw new Problem("PLUGIN_FAILED", `Plugin "${pluginId}" cannot sign you in. ${why}`);
}

async function runMethod(
  { item, scope }: ProviderOwner,
  choice: AuthChoice,
  prompter: Prompter,
  apiKey?: string,
): Promise<SignInResult> {
  const method = item.signIns.find(({ id }) => id === choice.method) ?? item.signIns[0];
  if (!method)
    throw new Problem("UNSUPPORTED", `"${item.id}" has no sign-in`, {
      fix: "Choose one of its models with `pulseclaw models set`.",
    });
  if (apiKey !== undefined && !method.takesKey) {
    throw new Problem("BAD_INPUT", `"${choice.id}" does not sign in with a key`, {
      fix: `Run \`pulseclaw onboard --provider ${item.id}\`.`,
    });
  }
  if (apiKey?.trim() === "") throw new Problem("BAD_INPUT", `The key for "${item.id}" is empty.`);
  try {
    return await scope.call(`sign-in to "${item.id}"`, Number.POSITIVE_INFINITY, () => method.run(prompter, apiKey));
  } catch (cause) {
    if (isProblem(cause)) throw cause;
    throw new Problem("PLUGIN_FAILED", `Signing in to "${item.id}" failed: ${messageOf(cause)}`, { cause });
  }
}

/** Runs a provider's sign-in, stores what it yields, and makes its model the default if there is none. */
export async function signIn(host: Host, choice: AuthChoice, prompter: Prompter, apiKey?: string): Promise<SignedIn> {
  const { provider } = choice;
  if (apiKey) host.log.addSecret(apiKey);
  const owner = await loadOwner(host, choice);
  const {
    profiles,
    changes,
    defaultModel: suggestedModel,
    notes = [],
  } = await runMethod(owner, choice, prompter, apiKey);

  const subject = `What plugin "${choice.pluginId}" gave to store`;
  const fresh = profiles.map(
    ({ profileId, credential }) => [profileId, parseInput(credentialSchema, credential, subject)] as const,
  );
  const ids = fresh.map(([id]) => id);
  await storeProfiles(host.paths, Object.fromEntries(fresh));

  const chosen = configuredChoice(host).primary;
  const wasOpen = Object.keys(modelOptions(host.config.current)).length === 0 && !allowedModels(host.config.current);
  // A sign-in never replaces the model that the user chose.
  await host.config.edit(changes.filter(({ path }) => !chosen || path.slice(0, 3).join() !== "agents,defaults,model"));
  // Nor do the aliases that it adds shut other models out.
  if (wasOpen && Object.keys(modelOptions(host.config.current)).length > 0) {
    await host.config.edit([{ path: ["agents", "defaults", "modelPolicy", "allow"], value: [] }]);
  }
  if (!chosen && suggestedModel) {
    await host.config.edit((config) => [primaryChange(config, suggestedModel)]);
    await announceSelection(host, suggestedModel, prompter);
  }
  const key = findKey(host, provider);
  const isShadowed = fresh.length > 0 && key?.source === "config";
  const warning = isShadowed
    ? [`${describeSource(provider, key)} is used before a stored key. Remove it to use this one.`]
    : [];
  return {
    provider,
    profiles: ids,
    suggestedModel,
    defaultModel: chosen ?? suggestedModel,
    notes: [...notes, ...warning],
  };
}

/** Forgets a provider's stored profiles, and answers with their ids. */
export async function signOut(paths: Paths, providerId: string): Promise<string[]> {
  const ids = Object.entries(readProfiles(paths)).flatMap(([id, { provider }]) =>
    provider === providerId.toLowerCase() ? [id] : [],
  );
  if (ids.length === 0) throw new Problem("NOT_FOUND", `No key is stored for "${providerId}".`);
  await updateProfiles(paths, (now) => Object.fromEntries(Object.entries(now).filter(([id]) => !ids.includes(id))));
  return ids;
}
