import type { ConfigChange } from "../config/changes.ts";
import { isProblem, messageOf, Problem } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Credential, OAuthCredential, Profiles } from "./credentials.ts";
import type { Answer, Model, ModelRequest } from "./model.ts";
import type { ModelEntry, ProviderEntry } from "./settings.ts";

/** Later catalogs override earlier ones. */
export const CATALOG_ORDERS = ["simple", "profile", "paired", "late"] as const;

/** How long a provider's hook may take, unless it is the request itself or waits for a person. */
export const HOOK_TIMEOUT_MS = 15_000;

export interface ProviderKey {
  apiKey: string;
  mode: Credential["type"];
  source: "config" | "profile" | "env" | "catalog";
  /** The stored profile's id, or the variable's name. */
  name?: string;
  accountId?: string;
}

export interface ExchangedKey {
  apiKey: string;
  baseUrl?: string;
  expiresAt?: number;
}

/** How much of a plan or balance is used up, as its vendor reports it. */
export interface Quota {
  plan?: string;
  summary?: string;
  windows: { label: string; usedPercent: number; resetAt?: number }[];
  error?: string;
}

export interface PromptOption {
  value: unknown;
  label: string;
  hint?: string;
}

/** The person who is signing in. */
export interface Prompter {
  note(text: string, title?: string): Promise<void>;
  text(question: {
    message: string;
    placeholder?: string;
    initialValue?: string;
    secret?: boolean;
    signal?: AbortSignal;
  }): Promise<string>;
  confirm(question: { message: string; initialValue?: boolean }): Promise<boolean>;
  select(question: { message: string; options: PromptOption[]; initialValue?: unknown }): Promise<unknown>;
}

export interface SignInResult {
  profiles: { profileId: string; credential: Credential }[];
  changes: ConfigChange[];
  defaultModel?: string;
  notes?: string[];
}

/** One way to get a provider's credentials. */
export interface SignIn {
  id: string;
  label: string;
  hint?: string;
  takesKey: boolean;
  /** With `apiKey`, a method that takes a key has no need to ask for one. */
  run(prompter: Prompter, apiKey?: string): Promise<SignInResult>;
}

/** A plugin's source of models. */
export interface ModelProvider {
  id: string;
  label: string;
  aliases: string[];
  envVars: string[];
  /** None means that it needs no key. */
  signIns: SignIn[];
  /** As `provider/model`. */
  defaultModel?: string;
  catalog?: {
    order: (typeof CATALOG_ORDERS)[number];
    /** Gets the keys of its own plugin's providers, and answers by provider id. */
    list(keys: Record<string, ProviderKey>): Promise<Record<string, ProviderEntry>>;
  };
  /** Models to list beside those of all the catalogs. */
  moreModels?(listed: Model[]): Promise<(ModelEntry & { provider: string })[]>;
  /** A model of its own that no catalog lists. */
  findModel?(id: string, entry: ProviderEntry, listed: Model[]): Promise<ModelEntry | undefined>;
  /** Which of these models, of any provider, must not be offered, by reference, each with the reason. */
  withdrawn?(models: Model[]): Promise<Record<string, string>>;
  /** The last word on how its own models are called. */
  refine?(models: Model[]): Promise<Model[]>;
  formatKey?(credential: Credential): Promise<string>;
  refresh?(credential: OAuthCredential): Promise<OAuthCredential>;
  exchangeKey?(model: Model, key: ProviderKey): Promise<ExchangedKey | undefined>;
  /** Takes the place of the protocol. */
  send?(request: ModelRequest): Promise<Answer>;
  /** Gets the ids of the stored profiles, by provider. */
  explainMissingKey?(profileIds: Record<string, string[]>): Promise<string | undefined>;
  /** Gets its own stored profiles. */
  explainBadKey?(profiles: Profiles, profileId?: string): Promise<string | undefined>;
  fetchQuota?(key?: ProviderKey): Promise<Quota | undefined>;
  onSelected?(ref: string, prompter: Prompter): Promise<void>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    modelProvider: ModelProvider;
  }
}

export type ProviderOwner = Entry<"modelProvider">;

const byName = memoize((entries: readonly ProviderOwner[]) => {
  const owners = new Map<string, ProviderOwner>();
  for (const entry of entries) {
    const first = owners.get(entry.item.id);
    if (first)
      entry.scope.warn(`Its provider "${entry.item.id}" is idle: "${first.scope.id}" registered that id first.`);
    else owners.set(entry.item.id, entry);
  }
  for (const entry of entries) for (const alias of entry.item.aliases) if (!owners.has(alias)) owners.set(alias, entry);
  return owners;
});

/** The plugin's provider with this id or alias. One that only the config describes has none. */
export function ownerOf(host: Host, providerId: string): ProviderOwner | undefined {
  return byName(host.registry.list("modelProvider")).get(providerId.toLowerCase());
}

type HookName = Exclude<
  keyof ModelProvider,
  "id" | "label" | "aliases" | "envVars" | "signIns" | "defaultModel" | "catalog"
>;
type HookOf<Name extends HookName> = NonNullable<ModelProvider[Name]>;

/** Calls one of a provider's hooks, if there is such a provider and it has that hook. */
export async function callHook<Name extends HookName>(
  owner: ProviderOwner | undefined,
  name: Name,
  ...args: Parameters<HookOf<Name>>
): Promise<Awaited<ReturnType<HookOf<Name>>> | undefined> {
  const hook = owner?.item[name] as ((...given: unknown[]) => Awaited<ReturnType<HookOf<Name>>>) | undefined;
  if (!owner || !hook) return undefined;
  const what = `${name} of provider "${owner.item.id}"`;
  const timeoutMs = name === "send" || name === "onSelected" ? Number.POSITIVE_INFINITY : HOOK_TIMEOUT_MS;
  try {
    return await owner.scope.call(what, timeoutMs, () => hook(...args));
  } catch (cause) {
    if (isProblem(cause)) throw cause;
    throw new Problem("PLUGIN_FAILED", `${owner.scope.title} failed in ${what}: ${messageOf(cause)}`, { cause });
  }
}
