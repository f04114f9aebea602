import type { Config } from "../../config/setting.ts";
import { messageOf } from "../../core/errors.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { patchChannelConfigForAccount } from "../accounts/edit.ts";

// The steps of a setup wizard that ask who may write, and in which groups.

interface Place {
  cfg: Config;
  accountId: string;
}

interface Noting {
  prompter: { note(text: string, title?: string): Awaitable<unknown> };
}

type Lookup = Place & Noting & { entries: string[] };

export const createAccountScopedAllowFromSection = ({ channel, ...section }: Fields & { channel: string }): Fields => ({
  ...section,
  apply: ({ allowFrom, ...place }: Place & { allowFrom: string[] }) =>
    patchChannelConfigForAccount({ ...place, channel, patch: { dmPolicy: "allowlist", allowFrom } }),
});

export function createAccountScopedGroupAccessSection({
  channel,
  resolveAllowlist,
  fallbackResolved,
  ...section
}: Fields & {
  channel: string;
  label: string;
  resolveAllowlist?(lookup: Lookup): Promise<unknown>;
  fallbackResolved(entries: string[]): unknown;
}): Fields {
  const lookUp = (lookup: Lookup): Promise<unknown> | undefined =>
    resolveAllowlist?.(lookup).catch(async (error: unknown) => {
      await lookup.prompter.note(
        `The names could not be looked up, and are kept as typed: ${messageOf(error)}`,
        section.label,
      );
      return fallbackResolved(lookup.entries);
    });
  return {
    ...section,
    resolveAllowlist: resolveAllowlist && lookUp,
    setPolicy: ({ policy, ...place }: Place & { policy: string }) =>
      patchChannelConfigForAccount({ ...place, channel, patch: { groupPolicy: policy } }),
  };
}

interface AccessWizard {
  dmPolicy?: { promptAllowFrom?(place: Place): Promise<Config> };
  allowFrom?: { resolveEntries(lookup: Lookup): Promise<Fields[]> };
  groupAccess?: { resolveAllowlist?(lookup: Lookup): Promise<unknown> };
}

/** A wizard that loads the real one only to look names up. */
export const createAllowlistSetupWizardProxy = (proxy: {
  loadWizard(): Promise<AccessWizard>;
  createBase(steps: Fields): Fields;
  fallbackResolvedGroupAllowlist(entries: string[]): unknown;
}): Fields =>
  proxy.createBase({
    promptAllowFrom: async (place: Place) => (await proxy.loadWizard()).dmPolicy?.promptAllowFrom?.(place) ?? place.cfg,
    resolveAllowFromEntries: async (lookup: Lookup) =>
      (await proxy.loadWizard()).allowFrom?.resolveEntries(lookup) ?? lookup.entries.map(unresolved),
    resolveGroupAllowlist: async (lookup: Lookup) =>
      (await proxy.loadWizard()).groupAccess?.resolveAllowlist?.(lookup) ??
      proxy.fallbackResolvedGroupAllowlist(lookup.entries),
  });

const unresolved = (input: string): Fields => ({ input, resolved: false, id: null });

interface TokenLookup {
  token?: string | null;
  entries: string[];
  resolveEntries(lookup: { token: string; entries: string[] }): Promise<Fields[]>;
}

export async function resolveEntriesWithOptionalToken(
  lookup: TokenLookup & { buildWithoutToken(input: string): Fields },
): Promise<Fields[]> {
  const token = lookup.token?.trim();
  return token
    ? lookup.resolveEntries({ token, entries: lookup.entries })
    : lookup.entries.map(lookup.buildWithoutToken);
}

export async function resolveBasicAllowFromEntries(lookup: TokenLookup): Promise<Fields[]> {
  const found = await resolveEntriesWithOptionalToken({ ...lookup, buildWithoutToken: unresolved });
  return found.map(({ input, resolved, id }) => ({ input, resolved, id: id ?? null }));
}

/** The id in a mention, or in a text that may have a prefix. */
export function parseMentionOrPrefixedId(given: {
  value: string;
  mentionPattern: RegExp;
  prefixPattern?: RegExp;
  idPattern: RegExp;
  normalizeId?(id: string): string;
}): string | null {
  const { mentionPattern, prefixPattern = /^/, idPattern, normalizeId = String } = given;
  const bare = given.value.trim().replace(prefixPattern, "");
  const id = given.value.trim().match(mentionPattern)?.[1] || (idPattern.test(bare) && bare);
  return id ? normalizeId(id) : null;
}
