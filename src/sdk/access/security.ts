import { listOf } from "../../core/values.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import { sectionOf } from "../accounts/section.ts";
import { buildAccountScopedDmSecurityPolicy } from "../channels/chat-plugin.ts";
import type { DmSecurityPolicy } from "../channels/contract.ts";
import {
  type Collector,
  createAllowlistProviderRestrictSendersWarningCollector,
  type OpenGroups,
  type PolicyReaders,
  type WithAccount,
} from "./warnings.ts";

// Builders of a channel's `security`, which says who may write to it.

type DmResolver<Account> = (scope: WithAccount<Account>) => DmSecurityPolicy;
type ReadPolicy<Account> = (account: Account) => string | null | undefined;
type ReadSenders<Account> = (account: Account) => AllowFrom | null | undefined;

export function createScopedDmSecurityResolver<Account extends { accountId?: string | null }>(options: {
  channelKey: string;
  defaultPolicy?: string;
  normalizeEntry?(entry: string): string;
  resolvePolicy: ReadPolicy<Account>;
  resolveAllowFrom: ReadSenders<Account>;
  resolveFallbackAccountId?(account: Account): string | null | undefined;
}): DmResolver<Account> {
  return ({ account, ...scope }) =>
    buildAccountScopedDmSecurityPolicy({
      ...options,
      ...scope,
      fallbackAccountId: options.resolveFallbackAccountId?.(account) ?? account.accountId,
      policy: options.resolvePolicy(account),
      allowFrom: listOf(options.resolveAllowFrom(account)),
    });
}

export function createRestrictSendersChannelSecurity<Account extends { accountId?: string | null }>(
  options: Pick<PolicyReaders<Account>, "resolveGroupPolicy"> &
    OpenGroups & {
      channelKey: string;
      defaultDmPolicy?: string;
      normalizeDmEntry?(entry: string): string;
      resolveDmPolicy: ReadPolicy<Account>;
      resolveDmAllowFrom: ReadSenders<Account>;
    },
): { resolveDmPolicy: DmResolver<Account>; collectWarnings: Collector<WithAccount<Account>> } {
  return {
    resolveDmPolicy: createScopedDmSecurityResolver({
      ...options,
      resolvePolicy: options.resolveDmPolicy,
      resolveAllowFrom: options.resolveDmAllowFrom,
      defaultPolicy: options.defaultDmPolicy,
      normalizeEntry: options.normalizeDmEntry,
    }),
    collectWarnings: createAllowlistProviderRestrictSendersWarningCollector({
      providerConfigPresent: (cfg) => sectionOf(cfg, options.channelKey) !== undefined,
      ...options,
    }),
  };
}
