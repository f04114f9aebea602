import type { Config } from "../../config/setting.ts";
import type { Fields } from "../../core/values.ts";
import { normalizeStringEntries } from "../values/strings.ts";
import type { AccountPlace, AllowFrom } from "./config-adapters.ts";
import { patchChannelConfigForAccount } from "./edit.ts";

// A channel's `allowlist` adapter, which reads and edits who may write to an account.

type Senders = AllowFrom | null | undefined;

interface Override {
  label: string;
  entries: string[];
}

function overridesIn<Value>(
  record: Record<string, Value | undefined> | null | undefined,
  labelOf: (key: string, value: Value) => string,
  sendersOf: (value: Value) => Senders,
): Override[] {
  return Object.entries(record ?? {})
    .flatMap(([key, value]) =>
      value ? { label: labelOf(key, value), entries: normalizeStringEntries(sendersOf(value) ?? []) } : [],
    )
    .filter(({ entries }) => entries.length > 0);
}

/** The rooms that have senders of their own. */
export const createFlatAllowlistOverrideResolver =
  <Account, Room>(rooms: {
    resolveRecord(account: Account): Record<string, Room | undefined> | null | undefined;
    label(key: string, room: Room): string;
    resolveEntries(room: Room): Senders;
  }) =>
  (account: Account): Override[] =>
    overridesIn(rooms.resolveRecord(account), rooms.label, rooms.resolveEntries);

export const createAccountScopedAllowlistNameResolver =
  <Account>(names: {
    resolveAccount(place: AccountPlace): Account;
    resolveToken(account: Account): string | null | undefined;
    resolveNames(lookup: { token: string; entries: string[] }): Promise<Fields[]>;
  }) =>
  async ({ entries, ...place }: AccountPlace & { entries: string[] }): Promise<Fields[]> => {
    const token = names.resolveToken(names.resolveAccount(place))?.trim();
    return token ? names.resolveNames({ token, entries }) : [];
  };

type Edit = AccountPlace & { parsedConfig: Config; scope: string; action: "add" | "remove"; entry: string };

/** With `resolveGroupAllowFrom` it also edits who may write in groups. */
export function buildDmGroupAccountAllowlistAdapter<Account>(channel: {
  channelId: string;
  resolveAccount(place: AccountPlace): Account;
  normalize(list: AccountPlace & { values: string[] }): string[];
  resolveDmAllowFrom(account: Account, place: AccountPlace): Senders;
  resolveGroupAllowFrom?(account: Account): Senders;
  resolveGroupPolicy?(account: Account): string | null | undefined;
  resolveGroupOverrides?(account: Account): Override[] | undefined;
}): Fields {
  const supportsScope = ({ scope }: { scope: string }): boolean =>
    scope === "dm" || Boolean(channel.resolveGroupAllowFrom);
  function sendersAt(place: AccountPlace, scope: string): string[] {
    const account = channel.resolveAccount(place);
    return normalizeStringEntries(
      (scope === "dm" ? channel.resolveDmAllowFrom(account, place) : channel.resolveGroupAllowFrom?.(account)) ?? [],
    );
  }
  return {
    supportsScope,
    readConfig: (place: AccountPlace) => ({
      dmAllowFrom: sendersAt(place, "dm"),
      groupAllowFrom: sendersAt(place, "group"),
      groupPolicy: channel.resolveGroupPolicy?.(channel.resolveAccount(place)) ?? undefined,
      groupOverrides: channel.resolveGroupOverrides?.(channel.resolveAccount(place)),
    }),
    /** Changes `parsedConfig` in place. */
    applyConfigEdit({ cfg, accountId, parsedConfig, scope, action, entry }: Edit) {
      if (!supportsScope({ scope })) return null;
      const normal = (value: string): string | undefined => channel.normalize({ cfg, accountId, values: [value] })[0];
      if (!normal(entry)) return { kind: "invalid-entry" };
      const listed = sendersAt({ cfg, accountId }, scope);
      const others = listed.filter((value) => normal(value) !== normal(entry));
      const changed = (others.length === listed.length) === (action === "add");
      const patch = {
        [scope === "dm" ? "allowFrom" : "groupAllowFrom"]: action === "add" ? [...others, entry.trim()] : others,
      };
      const place = { cfg: parsedConfig, channel: channel.channelId, accountId: accountId ?? "default" };
      if (changed) Object.assign(parsedConfig, patchChannelConfigForAccount({ ...place, patch }));
      return { kind: "ok", changed };
    },
  };
}
