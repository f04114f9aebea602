import type { Config } from "../../config/setting.ts";
import { type Fields, listOf } from "../../core/values.ts";
import { resolveDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
import { sectionOf } from "../accounts/section.ts";
import type { AccountScope } from "../channels/contract.ts";
import { resolveChannelAccountSurface } from "../secrets/contract.ts";
import { normalizeStringEntries } from "../values/strings.ts";
import {
  type GroupPolicy,
  type PolicyResolver,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  resolveOpenProviderRuntimeGroupPolicy,
} from "./group-policy.ts";

// Builders of the warnings that a channel gives about its own config.

export type Collector<Input> = (input: Input) => string[];
type Source<Input> = ((input: Input) => string | string[] | false | null | undefined) | undefined;
export type WithAccount<Account> = AccountScope & { account: Account };

export const composeWarningCollectors =
  <Input>(...sources: Source<Input>[]): Collector<Input> =>
  (input) =>
    sources.flatMap((source) => listOf(source?.(input) || undefined));

function findings<Input>({
  collectWarnings,
  ...finding
}: Fields & { collectWarnings: Collector<Input> }): (input: Input) => Fields[] {
  return (input) => collectWarnings(input).map((text) => ({ ...finding, detail: text.trim().replace(/^- */, "") }));
}

export const createConditionalWarningCollector = Object.assign(
  <Input>(...sources: Source<Input>[]): Collector<Input> => composeWarningCollectors(...sources),
  { findings },
);

export const projectWarningCollector =
  <Input, Part>(pick: (input: Input) => Part, collect: Collector<Part>): Collector<Input> =>
  (input) =>
    collect(pick(input));

export const projectAccountWarningCollector = <Account>(collect: Collector<Account>): Collector<{ account: Account }> =>
  projectWarningCollector(({ account }) => account, collect);

export const projectConfigWarningCollector = (collect: Collector<{ cfg: Config }>): Collector<{ cfg: Config }> =>
  projectWarningCollector(({ cfg }) => ({ cfg }), collect);

export const projectConfigAccountIdWarningCollector = (collect: Collector<AccountScope>): Collector<AccountScope> =>
  projectWarningCollector(({ cfg, accountId }) => ({ cfg, accountId }), collect);

export const projectAccountConfigWarningCollector = <Account, Part>(
  pick: (cfg: Config) => Part,
  collect: Collector<{ account: Account; cfg: Part }>,
): Collector<WithAccount<Account>> =>
  projectWarningCollector(({ account, cfg }) => ({ account, cfg: pick(cfg) }), collect);

export const composeAccountWarningCollectors = <Account>(
  base: Collector<WithAccount<Account>>,
  ...more: Source<Account>[]
): Collector<WithAccount<Account>> =>
  composeWarningCollectors(base, projectAccountWarningCollector(composeWarningCollectors(...more)));

export const buildOpenGroupPolicyWarning = (text: Record<"surface" | "openBehavior" | "remediation", string>): string =>
  `- ${text.surface}: groupPolicy is "open", which ${text.openBehavior}. ${text.remediation}.`;

export interface OpenGroups {
  surface: string;
  openScope?: string;
  groupPolicyPath: string;
  groupAllowFromPath?: string;
  routeAllowlistPath?: string;
}

export function buildOpenGroupPolicyRestrictSendersWarning(groups: OpenGroups): string {
  const lists = [groups.routeAllowlistPath, groups.groupAllowFromPath].filter(Boolean).join(" or ");
  return buildOpenGroupPolicyWarning({
    surface: groups.surface,
    openBehavior: `lets ${groups.openScope ?? "any group"} use the assistant`,
    remediation: `To limit that, set ${groups.groupPolicyPath} to "allowlist" and fill in ${lists}`,
  });
}

export const buildOpenGroupPolicyConfigureRouteAllowlistWarning = buildOpenGroupPolicyRestrictSendersWarning;

export const collectOpenGroupPolicyRestrictSendersWarnings = (
  groups: OpenGroups & { groupPolicy: GroupPolicy },
): string[] => (groups.groupPolicy === "open" ? [buildOpenGroupPolicyRestrictSendersWarning(groups)] : []);

interface RouteWarnings {
  restrictSenders: OpenGroups;
  noRouteAllowlist: OpenGroups;
}

export function collectOpenGroupPolicyRouteAllowlistWarnings(
  facts: RouteWarnings & { groupPolicy: GroupPolicy; routeAllowlistConfigured: boolean },
): string[] {
  const groups = facts.routeAllowlistConfigured ? facts.restrictSenders : facts.noRouteAllowlist;
  return collectOpenGroupPolicyRestrictSendersWarnings({ ...groups, groupPolicy: facts.groupPolicy });
}

interface PolicyFacts {
  cfg: Config;
  providerConfigPresent: boolean;
  configuredGroupPolicy?: GroupPolicy | null;
}

type UnderPolicy = (facts: PolicyFacts & { collect: Collector<GroupPolicy> }) => string[];

const underPolicy =
  (resolve: PolicyResolver): UnderPolicy =>
  ({ cfg, providerConfigPresent, configuredGroupPolicy, collect }) => {
    const sources = {
      groupPolicy: configuredGroupPolicy ?? undefined,
      defaultGroupPolicy: resolveDefaultGroupPolicy(cfg),
    };
    return collect(resolve({ providerConfigPresent, ...sources }).groupPolicy);
  };

export const collectAllowlistProviderGroupPolicyWarnings = underPolicy(resolveAllowlistProviderRuntimeGroupPolicy);
export const collectOpenProviderGroupPolicyWarnings = underPolicy(resolveOpenProviderRuntimeGroupPolicy);

export const collectAllowlistProviderRestrictSendersWarnings = (facts: PolicyFacts & OpenGroups): string[] =>
  collectAllowlistProviderGroupPolicyWarnings({
    ...facts,
    collect: (groupPolicy) => collectOpenGroupPolicyRestrictSendersWarnings({ ...facts, groupPolicy }),
  });

export interface PolicyReaders<Input> {
  providerConfigPresent(cfg: Config): boolean;
  resolveGroupPolicy(input: Input): GroupPolicy | null | undefined;
}

const collectorUnder =
  (policy: UnderPolicy) =>
  <Input extends { cfg: Config }>(
    options: PolicyReaders<Input> & { collect: Collector<Input & { groupPolicy: GroupPolicy }> },
  ): Collector<Input> =>
  (input) =>
    policy({
      cfg: input.cfg,
      providerConfigPresent: options.providerConfigPresent(input.cfg),
      configuredGroupPolicy: options.resolveGroupPolicy(input),
      collect: (groupPolicy) => options.collect({ ...input, groupPolicy }),
    });

export const createAllowlistProviderGroupPolicyWarningCollector = collectorUnder(
  collectAllowlistProviderGroupPolicyWarnings,
);
export const createOpenProviderGroupPolicyWarningCollector = collectorUnder(collectOpenProviderGroupPolicyWarnings);

export const createAllowlistProviderRouteAllowlistWarningCollector = <Account>(
  options: PolicyReaders<Account> & RouteWarnings & { resolveRouteAllowlistConfigured(account: Account): boolean },
): Collector<WithAccount<Account>> =>
  createAllowlistProviderGroupPolicyWarningCollector<WithAccount<Account>>({
    ...options,
    resolveGroupPolicy: ({ account }) => options.resolveGroupPolicy(account),
    collect: ({ account, groupPolicy }) => {
      const routeAllowlistConfigured = options.resolveRouteAllowlistConfigured(account);
      return collectOpenGroupPolicyRouteAllowlistWarnings({ ...options, groupPolicy, routeAllowlistConfigured });
    },
  });

export const createAllowlistProviderRestrictSendersWarningCollector = <Account>(
  options: PolicyReaders<Account> & OpenGroups,
): Collector<WithAccount<Account>> =>
  createAllowlistProviderRouteAllowlistWarningCollector({
    ...options,
    restrictSenders: options,
    noRouteAllowlist: options,
    resolveRouteAllowlistConfigured: () => true,
  });

export const createOpenGroupPolicyRestrictSendersWarningCollector =
  <Account>(
    options: Pick<PolicyReaders<Account>, "resolveGroupPolicy"> & OpenGroups & { defaultGroupPolicy?: GroupPolicy },
  ): Collector<Account> =>
  (account) => {
    const groupPolicy = options.resolveGroupPolicy(account) ?? options.defaultGroupPolicy ?? "allowlist";
    return collectOpenGroupPolicyRestrictSendersWarnings({ ...options, groupPolicy });
  };

/** Warns of names in allow lists, which match nobody while matching by name is off. */
export function createDangerousNameMatchingMutableAllowlistWarningCollector(options: {
  channel: string;
  detector(entry: string): boolean;
  collectLists(scope: { prefix: string; account: Fields }): { pathLabel: string; list: unknown }[];
}): Collector<{ cfg: Config }> {
  return ({ cfg }) => {
    const providerConfig = sectionOf(cfg, options.channel) ?? {};
    const named = resolveChannelAccountSurface(providerConfig).accounts.filter(
      ({ account }) => account !== providerConfig,
    );
    const prefix = `channels.${options.channel}`;
    return [
      { prefix, account: providerConfig },
      ...named.map(({ accountId, account }) => ({ prefix: `${prefix}.accounts.${accountId}`, account })),
    ]
      .filter(({ account }) => !resolveDangerousNameMatchingEnabled({ providerConfig, accountConfig: account }))
      .flatMap((scope) => options.collectLists(scope))
      .flatMap(({ pathLabel, list }) =>
        normalizeStringEntries(listOf(list))
          .filter((entry) => options.detector(entry))
          .map((entry) => `- ${pathLabel} holds the name "${entry}", which admits nobody. Use an id.`),
      );
  };
}

export const createAllowlistProviderOpenWarningCollector = <Account>(
  options: PolicyReaders<Account> & { buildOpenWarning: Parameters<typeof buildOpenGroupPolicyWarning>[0] },
): Collector<WithAccount<Account>> =>
  createAllowlistProviderGroupPolicyWarningCollector<WithAccount<Account>>({
    ...options,
    resolveGroupPolicy: ({ account }) => options.resolveGroupPolicy(account),
    collect: ({ groupPolicy }) =>
      groupPolicy === "open" ? [buildOpenGroupPolicyWarning(options.buildOpenWarning)] : [],
  });

export const createOpenProviderConfiguredRouteWarningCollector = <Account>(
  options: PolicyReaders<Account> & {
    resolveRouteAllowlistConfigured(account: Account): boolean;
    configureRouteAllowlist: OpenGroups;
    missingRouteAllowlist: Parameters<typeof buildOpenGroupPolicyWarning>[0];
  },
): Collector<WithAccount<Account>> =>
  createOpenProviderGroupPolicyWarningCollector<WithAccount<Account>>({
    ...options,
    resolveGroupPolicy: ({ account }) => options.resolveGroupPolicy(account),
    collect({ account, groupPolicy }) {
      if (groupPolicy !== "open") return [];
      return options.resolveRouteAllowlistConfigured(account)
        ? [buildOpenGroupPolicyConfigureRouteAllowlistWarning(options.configureRouteAllowlist)]
        : [buildOpenGroupPolicyWarning(options.missingRouteAllowlist)];
    },
  });
