import { messageOf, Problem } from "../core/errors.ts";
import type { Scope } from "../core/scope.ts";
import type { Host } from "../host/host.ts";
import type { Capability, Offer, Offers, OwnerCall } from "./providers.ts";
import { CAPABILITIES, type Choice } from "./settings.ts";
import { standInFor } from "./stand-ins.ts";

const QUESTION_TIMEOUT_MS = 10_000;

export interface Owner<C extends Capability> {
  offer: Offers[C];
  scope: Scope;
  choice: Choice;
}

/** How one request departs from the config. */
export interface Wishes {
  provider?: string;
  model?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

const offersOf = <C extends Capability>(host: Host, capability: C): Omit<Owner<C>, "choice">[] =>
  host.registry.list(capability).map(({ item, scope }) => ({ offer: item as Offers[C], scope }));

const answersTo = ({ id, aliases = [] }: Offer, name = ""): boolean =>
  [id, ...aliases].some((known) => known.toLowerCase() === name.toLowerCase());

async function isConfigured({ offer, scope }: { offer: Offer; scope: Scope }): Promise<boolean> {
  const what = `isConfigured of "${offer.id}"`;
  return scope
    .call(what, QUESTION_TIMEOUT_MS, () => offer.isConfigured())
    .catch((error: unknown) => {
      scope.warn(`${what} failed, so that provider is passed over: ${messageOf(error)}`);
      return false;
    });
}

function choicesOf(host: Host, capability: Capability, { provider, model }: Wishes): Choice[] {
  return provider ? [{ provider, model }] : CAPABILITIES[capability].prefer(host.config.current).choices;
}

/** The owner of a capability, then the fallbacks that the user listed. A named owner is never replaced by another. */
export async function ownersOf<C extends Capability>(
  host: Host,
  capability: C,
  wishes: Wishes = {},
): Promise<Owner<C>[]> {
  if (CAPABILITIES[capability].prefer(host.config.current).isOff) return [];
  const offers = offersOf(host, capability);
  const choices = choicesOf(host, capability, wishes);
  if (choices.length === 0) {
    for (const entry of offers) if (await isConfigured(entry)) return [{ ...entry, choice: {} }];
    return [];
  }
  return choices.flatMap((choice) => {
    const entry = offers.find(({ offer }) => answersTo(offer, choice.provider));
    if (entry) return [{ ...entry, choice }];
    const standIn = standInFor(host, capability, choice) as Offers[C] | undefined;
    return standIn ? [{ offer: standIn, scope: host.scope, choice }] : [];
  });
}

function whyUnowned(host: Host, capability: Capability, wishes: Wishes = {}): Problem {
  const { title, key, prefer } = CAPABILITIES[capability];
  if (prefer(host.config.current).isOff) return new Problem("NOT_CONFIGURED", `The config turns ${title} off.`);
  const [choice] = choicesOf(host, capability, wishes);
  const loaded = offersOf(host, capability)
    .map(({ offer }) => offer.id)
    .join(", ");
  const what = choice
    ? `No loaded plugin offers ${title} as "${choice.provider}"`
    : `No provider is set up for ${title}`;
  const fix = loaded
    ? `Give one of these its key, or name it in ${key}: ${loaded}.`
    : `Enable a plugin that offers it.`;
  return new Problem("NOT_CONFIGURED", what, { fix });
}

/** Has the owner do something, and says who did. */
export async function askOwner<C extends Capability, Result>(
  host: Host,
  capability: C,
  wishes: Wishes,
  action: (offer: Offers[C], call: OwnerCall) => Promise<Result>,
): Promise<Result & { provider: string }> {
  const { title, prefer } = CAPABILITIES[capability];
  const failures: string[] = [];
  for (const { offer, scope, choice } of await ownersOf(host, capability, wishes)) {
    const timeoutMs =
      wishes.timeoutMs ?? ((choice.timeoutSeconds ?? 0) * 1000 || prefer(host.config.current).timeoutMs);
    const over = new AbortController();
    const signal = wishes.signal ? AbortSignal.any([wishes.signal, over.signal]) : over.signal;
    try {
      const call = { model: wishes.model ?? choice.model, timeoutMs, signal };
      return { ...(await scope.call(title, timeoutMs, () => action(offer, call))), provider: offer.id };
    } catch (error) {
      over.abort(error);
      wishes.signal?.throwIfAborted();
      failures.push(host.log.redact(`Provider "${offer.id}" failed at ${title}: ${messageOf(error)}`));
      scope.log.warn(failures.at(-1));
    }
  }
  throw failures.length > 0
    ? new Problem("UPSTREAM_FAILED", failures.join("\n"))
    : whyUnowned(host, capability, wishes);
}

export interface Ownership {
  capability: Capability;
  title: string;
  /** The setting that picks the owner. */
  setting: string;
  owner?: { provider: string; plugin: string; model?: string };
  /** The provider that the config names, if it names one. */
  chosen?: string;
  /** Loaded, and idle. */
  waiting: { provider: string; plugin: string }[];
  /** Why the config's choice does not work. */
  problem?: string;
}

/** Who owns what. */
export function describeOwners(host: Host): Promise<Ownership[]> {
  const nameOf = ({ offer, scope }: { offer: Offer; scope: Scope }) => ({ provider: offer.id, plugin: scope.id });
  return Promise.all(
    (Object.keys(CAPABILITIES) as Capability[]).map(async (capability) => {
      const { title, key, prefer } = CAPABILITIES[capability];
      const { isOff, choices } = prefer(host.config.current);
      const [owner] = await ownersOf(host, capability);
      const isMissing = !owner && !isOff && choices.length > 0;
      const lacksKey =
        owner && !(await isConfigured(owner)) && `"${owner.offer.id}" owns ${title}, and lacks its key or settings.`;
      return {
        capability,
        title,
        setting: key,
        chosen: choices[0]?.provider,
        owner: owner && { ...nameOf(owner), model: owner.choice.model },
        waiting: offersOf(host, capability)
          .filter(({ offer }) => offer !== owner?.offer)
          .map(nameOf),
        problem: isMissing ? whyUnowned(host, capability).message : lacksKey || undefined,
      };
    }),
  );
}

export function formatOwnership({ title, owner, waiting, problem }: Ownership): string {
  const idle = waiting.length > 0 && `Idle: ${waiting.map(({ provider }) => provider).join(", ")}.`;
  return [`${title}: ${owner ? `${owner.provider} (plugin ${owner.plugin})` : "nobody"}.`, idle, problem]
    .filter(Boolean)
    .join(" ");
}
