import type { Config } from "../../config/setting.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";
import { asOptionalObjectRecord } from "../values/records.ts";
import { normalizeOptionalString, normalizeStringEntries, readStringValue, uniqueStrings } from "../values/strings.ts";
import { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeOptionalAccountId } from "./account-id.ts";
import { type Accounts, accountKeyIn, sectionOf, without } from "./section.ts";

type Normalize = (id?: string | null) => string;

export function resolveAccountEntry<T>(
  accounts: Record<string, T> | undefined,
  accountId: string,
  normalize?: Normalize,
): T | undefined {
  return valueAt(accounts, [accountKeyIn(accounts, accountId, normalize)]) as T | undefined;
}

export const resolveNormalizedAccountEntry = resolveAccountEntry;

export const hasConfiguredAccountValue = (value: unknown): boolean =>
  typeof value === "string" ? value.trim() !== "" : value !== undefined && value !== null;

interface MergeOptions {
  channelConfig?: Fields;
  /** Fields of the channel that accounts do not inherit. */
  omitKeys?: string[];
  /** Objects that are merged key by key, where others are replaced. */
  nestedObjectKeys?: string[];
  /** Lists and objects that are inherited when the account's is empty. */
  inheritEmptyKeys?: Record<string, "array" | "object">;
  /** Keeps an account's `*` from opening up a channel that names its senders. */
  preserveRootAllowFrom?: boolean;
}

/** An account's config laid over its channel's. */
export function mergeAccountConfig<T = Fields>(options: MergeOptions & { accountConfig?: Fields }): T {
  const base = without(options.channelConfig, ["accounts", ...(options.omitKeys ?? [])]);
  const own = options.accountConfig ?? {};
  const merged = { ...base, ...own };
  for (const key of Object.keys(options.inheritEmptyKeys ?? {})) {
    const collection = asOptionalObjectRecord(own[key]);
    if (collection && Object.keys(collection).length === 0) merged[key] = base[key];
  }
  for (const key of options.nestedObjectKeys ?? []) {
    if (isRecord(base[key]) && isRecord(own[key])) merged[key] = { ...base[key], ...own[key] };
  }
  if (options.preserveRootAllowFrom && namedSenders(base).length > 0 && sendersOf(own).includes("*")) {
    merged.allowFrom = namedSenders(own).length > 0 ? namedSenders(own) : base.allowFrom;
  }
  return merged as T;
}

const sendersOf = ({ allowFrom }: Fields): string[] =>
  Array.isArray(allowFrom) ? normalizeStringEntries(allowFrom) : [];
const namedSenders = (fields: Fields): string[] => sendersOf(fields).filter((sender) => sender !== "*");

export function resolveMergedAccountConfig<T = Fields>(
  options: MergeOptions & { accounts?: Accounts; accountId: string; normalizeAccountId?: Normalize },
): T {
  const accountConfig = resolveAccountEntry(options.accounts, options.accountId, options.normalizeAccountId);
  return mergeAccountConfig({ ...options, accountConfig });
}

export const listConfiguredAccountIds = (options: { accounts?: Fields; normalizeAccountId?: Normalize }): string[] =>
  uniqueStrings(
    Object.keys(options.accounts ?? {})
      .filter(Boolean)
      .map((id) => options.normalizeAccountId?.(id) ?? id),
  );

export function listCombinedAccountIds(sources: {
  configuredAccountIds: Iterable<string>;
  additionalAccountIds?: Iterable<string>;
  implicitAccountId?: string;
  fallbackAccountIdWhenEmpty?: string;
}): string[] {
  const { configuredAccountIds, additionalAccountIds = [], implicitAccountId = "" } = sources;
  const ids = uniqueStrings([...configuredAccountIds, ...additionalAccountIds, implicitAccountId]).filter(Boolean);
  return ids.length === 0 && sources.fallbackAccountIdWhenEmpty ? [sources.fallbackAccountIdWhenEmpty] : ids.sort();
}

/** The account that the config prefers, else `default`, else the first. */
export function resolveListedDefaultAccountId(options: {
  accountIds: readonly string[];
  configuredDefaultAccountId?: string;
  allowUnlistedDefaultAccount?: boolean;
  ambiguousFallbackAccountId?: string;
  normalizeListedAccountId?: Normalize;
}): string {
  const { accountIds, configuredDefaultAccountId: preferred, normalizeListedAccountId = normalizeAccountId } = options;
  const isListed = accountIds.some((id) => normalizeListedAccountId(id) === preferred);
  if (preferred && (isListed || options.allowUnlistedDefaultAccount)) return preferred;
  if (accountIds.includes(DEFAULT_ACCOUNT_ID)) return DEFAULT_ACCOUNT_ID;
  return (accountIds.length > 1 && options.ambiguousFallbackAccountId) || (accountIds[0] ?? DEFAULT_ACCOUNT_ID);
}

interface ListOptions extends Pick<MergeOptions, "omitKeys" | "nestedObjectKeys"> {
  normalizeAccountId?: Normalize;
  allowUnlistedDefaultAccount?: boolean;
  /** Settings and variables whose presence means that there is a default account beside the named ones. */
  implicitDefaultAccount?: { channelKeys?: string[]; envVars?: string[] };
  hasImplicitDefaultAccount?(cfg: Config): boolean;
  resolveImplicitAccountId?(cfg: Config): string | undefined;
  additionalAccountIds?(cfg: Config): Iterable<string>;
  fallbackAccountIdWhenEmpty?: string | false;
}

export interface AccountListHelpers<T> {
  listConfiguredAccountIds(cfg: Config): string[];
  listAccountIds(cfg: Config): string[];
  resolveDefaultAccountId(cfg: Config): string;
  resolveAccountConfig(cfg: Config, accountId: string): T;
}

/** Reads the accounts of a channel that keeps them in `channels.ID.accounts`. */
export function createAccountListHelpers<T = Fields>(
  channel: string,
  options: ListOptions = {},
): AccountListHelpers<T> {
  const implicitId = (cfg: Config): string | undefined => {
    const { channelKeys = [], envVars = [] } = options.implicitDefaultAccount ?? {};
    const values = [
      ...channelKeys.map((key) => sectionOf(cfg, channel)?.[key]),
      ...envVars.map((key) => process.env[key]),
    ];
    const exists = options.hasImplicitDefaultAccount?.(cfg) || values.some(hasConfiguredAccountValue);
    return exists ? DEFAULT_ACCOUNT_ID : undefined;
  };
  const configuredIds = (cfg: Config): string[] =>
    listConfiguredAccountIds({ ...options, accounts: sectionOf(cfg, channel)?.accounts });
  const listAccountIds = (cfg: Config): string[] =>
    listCombinedAccountIds({
      configuredAccountIds: configuredIds(cfg),
      additionalAccountIds: options.additionalAccountIds?.(cfg),
      implicitAccountId: (options.resolveImplicitAccountId ?? implicitId)(cfg),
      fallbackAccountIdWhenEmpty: (options.fallbackAccountIdWhenEmpty ?? DEFAULT_ACCOUNT_ID) || undefined,
    });
  return {
    listConfiguredAccountIds: configuredIds,
    listAccountIds,
    resolveDefaultAccountId: (cfg) =>
      resolveListedDefaultAccountId({
        ...options,
        accountIds: listAccountIds(cfg),
        configuredDefaultAccountId: normalizeOptionalAccountId(
          readStringValue(sectionOf(cfg, channel)?.defaultAccount),
        ),
      }),
    resolveAccountConfig(cfg, accountId) {
      const channelConfig = sectionOf(cfg, channel);
      return resolveMergedAccountConfig({ ...options, channelConfig, accounts: channelConfig?.accounts, accountId });
    },
  };
}

/** The account asked for. If none was, and `default` has no credential, the preferred account that has one. */
export function resolveAccountWithDefaultFallback<Account>(options: {
  accountId?: string | null;
  normalizeAccountId: Normalize;
  resolvePrimary(accountId: string): Account;
  hasCredential(account: Account): boolean;
  resolveDefaultAccountId(): string;
}): Account {
  const asked = options.resolvePrimary(options.normalizeAccountId(options.accountId));
  if (normalizeOptionalString(options.accountId) || options.hasCredential(asked)) return asked;
  const preferred = options.resolvePrimary(options.resolveDefaultAccountId());
  return options.hasCredential(preferred) ? preferred : asked;
}
