import { type Account, DEFAULT_ACCOUNT } from "../../../channels/channel.ts";
import { accountSection } from "../../../channels/settings.ts";
import type { Config } from "../../../config/setting.ts";
import { messageOf } from "../../../core/errors.ts";
import { isRecord, valueAt } from "../../../core/values.ts";
import type { ChannelPlugin } from "../../../sdk/channels/contract.ts";

export function resolveAccount({ config, setup }: ChannelPlugin, cfg: Config, accountId: string): unknown {
  return (config ?? setup)?.resolveAccount?.(cfg, accountId);
}

function accountIdsOf({ id, config }: ChannelPlugin, cfg: Config): string[] {
  const written = valueAt(cfg, ["channels", id, "accounts"]);
  const keys = isRecord(written) ? Object.keys(written) : [];
  const ids = config?.listAccountIds?.(cfg) ?? (keys.length > 0 ? keys : [DEFAULT_ACCOUNT]);
  const preferred =
    config?.defaultAccountId?.(cfg) ?? valueAt(cfg, ["channels", id, "defaultAccount"]) ?? DEFAULT_ACCOUNT;
  return ids.toSorted((a, b) => Number(b === preferred) - Number(a === preferred));
}

/** False only if the plugin says of every account that it is not configured. */
export async function isSetUp(plugin: ChannelPlugin, cfg: Config): Promise<boolean> {
  const inspect = plugin.config?.inspectAccount ?? plugin.setup?.inspectAccount;
  const reports = await Promise.all(accountIdsOf(plugin, cfg).map((id) => inspect?.(cfg, id)));
  return reports.length === 0 || reports.some((report) => report?.configured !== false);
}

/** What the core needs to know of each account. The resolved account, which holds the secrets, stays here. */
export function readAccounts(plugin: ChannelPlugin, cfg: Config, onlyAccount?: string): Promise<Account[]> {
  return Promise.all(
    (onlyAccount ? [onlyAccount] : accountIdsOf(plugin, cfg)).map((id) =>
      readAccount(plugin, cfg, id).catch((error: unknown) => ({
        id,
        enabled: true,
        configured: false,
        error: messageOf(error),
      })),
    ),
  );
}

async function readAccount(plugin: ChannelPlugin, cfg: Config, id: string): Promise<Account> {
  const { config, setup, actions, outbound } = plugin;
  const scope = { cfg, accountId: id };
  const isSwitchedOn =
    valueAt(cfg, ["channels", plugin.id, "enabled"]) !== false && accountSection(cfg, plugin.id, id).enabled !== false;
  // Asked first, because resolving an account that lacks its token may throw.
  const inspected = await (config?.inspectAccount ?? setup?.inspectAccount)?.(cfg, id);
  if (inspected?.configured === false || !isSwitchedOn)
    return { id, enabled: isSwitchedOn, configured: inspected?.configured !== false };

  const account = resolveAccount(plugin, cfg, id);
  const dm = plugin.security?.resolveDmPolicy?.({ ...scope, account });
  const offered =
    actions?.handleAction && (actions.describeMessageTool?.(scope)?.actions ?? actions.listActions?.(scope));
  return {
    id,
    enabled: config?.isEnabled?.(account, cfg) ?? (inspected?.enabled ?? valueAt(account, ["enabled"])) !== false,
    configured: (await config?.isConfigured?.(account, cfg)) ?? true,
    dmPolicy: dm?.policy,
    allowFrom: (dm?.allowFrom ?? config?.resolveAllowFrom?.(scope))?.map(
      (entry) => dm?.normalizeEntry?.(String(entry)) ?? String(entry),
    ),
    textLimit: outbound?.textChunkLimit,
    actions: [...(offered || []), ...(outbound?.sendPoll ? ["poll"] : [])],
  };
}
