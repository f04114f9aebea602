import type { Config } from "../../config/setting.ts";
import type { Fields } from "../../core/values.ts";
import { normalizeOptionalString } from "../values/strings.ts";
import { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "./account-id.ts";
import { hasConfiguredAccountValue, resolveAccountEntry } from "./resolve.ts";
import { type Accounts, accountKeyIn, sectionOf, withAccount, withChild, without, withSection } from "./section.ts";

// Each of these returns a changed copy of the config and writes nothing.

interface InSection {
  cfg: Config;
  sectionKey: string;
  accountId: string;
}

interface InChannel {
  cfg: Config;
  channelKey: string;
  accountId: string;
  /** Keeps even the default account under `accounts`. */
  alwaysUseAccounts?: boolean;
}

export function patchTopLevelChannelConfigSection(edit: {
  cfg: Config;
  channel: string;
  patch: Fields;
  enabled?: boolean;
  clearFields?: string[];
}): Config {
  const kept = without(sectionOf(edit.cfg, edit.channel), edit.clearFields);
  return withSection(edit.cfg, edit.channel, { ...kept, ...(edit.enabled && { enabled: true }), ...edit.patch });
}

export const setSetupChannelEnabled = (cfg: Config, channel: string, enabled: boolean): Config =>
  patchTopLevelChannelConfigSection({ cfg, channel, patch: { enabled } });

export function setAccountEnabledInConfigSection(
  edit: InSection & { enabled: boolean; allowTopLevel?: boolean },
): Config {
  const { cfg, sectionKey, enabled } = edit;
  const [section, id] = [sectionOf(cfg, sectionKey), edit.accountId || DEFAULT_ACCOUNT_ID];
  const isTopLevel = edit.allowTopLevel && id === DEFAULT_ACCOUNT_ID && !section?.accounts;
  const change = (entry?: Fields): Fields => ({ ...entry, enabled });
  return withSection(cfg, sectionKey, isTopLevel ? change(section) : withAccount(section, id, change));
}

/** Deleting the default account of a channel that has no others deletes the channel's section. */
export function deleteAccountFromConfigSection(edit: InSection & { clearBaseFields?: string[] }): Config {
  const { cfg, sectionKey } = edit;
  const [section, id] = [sectionOf(cfg, sectionKey), edit.accountId || DEFAULT_ACCOUNT_ID];
  if (!section) return cfg;
  const isDefault = id === DEFAULT_ACCOUNT_ID;
  if (isDefault && Object.keys(section.accounts ?? {}).length === 0) return withSection(cfg, sectionKey, undefined);
  const others = without(section.accounts, [accountKeyIn(section.accounts, id)]);
  return withSection(
    cfg,
    sectionKey,
    withChild(without(section, isDefault ? edit.clearBaseFields : []), "accounts", others),
  );
}

interface Clearing {
  accountId: string;
  fields: string[];
  isValueSet?(value: unknown): boolean;
  markClearedOnFieldPresence?: boolean;
}

/** Takes credentials out of an account's entry, as logging out does. */
export function clearAccountEntryFields(edit: Clearing & { accounts?: Accounts }): {
  nextAccounts?: Accounts;
  changed: boolean;
  cleared: boolean;
} {
  const { accounts, fields, isValueSet = hasConfiguredAccountValue } = edit;
  const key = accountKeyIn(accounts, edit.accountId || DEFAULT_ACCOUNT_ID);
  const entry = resolveAccountEntry(accounts, key) ?? {};
  const present = fields.filter((field) => Object.hasOwn(entry, field));
  if (present.length === 0) return { nextAccounts: accounts, changed: false, cleared: false };
  const next = withChild(accounts, key, without(entry, fields)) as Accounts;
  const cleared = edit.markClearedOnFieldPresence || present.some((field) => isValueSet(entry[field]));
  return { nextAccounts: Object.keys(next).length > 0 ? next : undefined, changed: true, cleared };
}

export function clearAccountFieldsFromConfigSection(edit: InSection & Clearing): {
  nextConfig: Config;
  changed: boolean;
  cleared: boolean;
} {
  const section = sectionOf(edit.cfg, edit.sectionKey);
  const atTop = edit.accountId === DEFAULT_ACCOUNT_ID && edit.fields.some((field) => section?.[field]);
  const { nextAccounts, changed, cleared } = clearAccountEntryFields({ ...edit, accounts: section?.accounts });
  if (!atTop && !changed) return { nextConfig: edit.cfg, changed, cleared };
  const next = withChild(without(section, atTop ? edit.fields : []), "accounts", nextAccounts);
  return { nextConfig: withSection(edit.cfg, edit.sectionKey, next), changed: true, cleared: atTop || cleared };
}

export function applyAccountNameToChannelSection(edit: InChannel & { name?: string }): Config {
  const name = normalizeOptionalString(edit.name);
  if (!name) return edit.cfg;
  const [section, id] = [sectionOf(edit.cfg, edit.channelKey), normalizeAccountId(edit.accountId)];
  const isDefault = id === DEFAULT_ACCOUNT_ID;
  const isTopLevel = isDefault && !edit.alwaysUseAccounts && Object.keys(section?.accounts ?? {}).length === 0;
  const change = (entry?: Fields): Fields => ({ ...entry, name });
  const next = isTopLevel ? change(section) : withAccount(without(section, isDefault ? ["name"] : []), id, change);
  return withSection(edit.cfg, edit.channelKey, next);
}

/** Moves the channel's `name` to its default account, so that a second account does not inherit it. */
export function migrateBaseNameToDefaultAccount(edit: Omit<InChannel, "accountId">): Config {
  const section = sectionOf(edit.cfg, edit.channelKey);
  const name = normalizeOptionalString(section?.name);
  if (!name || edit.alwaysUseAccounts) return edit.cfg;
  const change = (entry: Fields): Fields => ({ ...entry, name: entry.name || name });
  return withSection(edit.cfg, edit.channelKey, withAccount(without(section, ["name"]), DEFAULT_ACCOUNT_ID, change));
}

export function prepareScopedSetupConfig(edit: InChannel & { name?: string; migrateBaseName?: boolean }): Config {
  const cfg = applyAccountNameToChannelSection(edit);
  const migrates = edit.migrateBaseName && normalizeAccountId(edit.accountId) !== DEFAULT_ACCOUNT_ID;
  return migrates ? migrateBaseNameToDefaultAccount({ ...edit, cfg }) : cfg;
}

export interface AccountPatch extends InChannel {
  patch: Fields;
  /** Used in place of `patch` for an account under `accounts`. */
  accountPatch?: Fields;
  clearFields?: string[];
  ensureChannelEnabled?: boolean;
  ensureAccountEnabled?: boolean;
  scopeDefaultToAccounts?: boolean;
}

/** Changes an account's fields, wherever they live, and switches its channel on. */
export function patchScopedAccountConfig(edit: AccountPatch): Config {
  const { cfg, channelKey, patch, clearFields, ensureChannelEnabled: enabled = true } = edit;
  const id = normalizeAccountId(edit.accountId);
  if (id === DEFAULT_ACCOUNT_ID && !edit.scopeDefaultToAccounts) {
    return patchTopLevelChannelConfigSection({ cfg, channel: channelKey, patch, clearFields, enabled });
  }
  const change = (entry: Fields): Fields => ({
    ...((edit.ensureAccountEnabled ?? enabled) && { enabled: true }),
    ...without(entry, clearFields),
    ...(edit.accountPatch ?? patch),
  });
  const { accounts } = withAccount(sectionOf(cfg, channelKey), id, change);
  return patchTopLevelChannelConfigSection({ cfg, channel: channelKey, patch: { accounts }, enabled });
}

export const applySetupAccountConfigPatch = patchScopedAccountConfig;

export const patchChannelConfigForAccount = (edit: Omit<AccountPatch, "channelKey"> & { channel: string }): Config =>
  patchScopedAccountConfig({ ...edit, channelKey: edit.channel });
