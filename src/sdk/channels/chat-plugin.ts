import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import { accountSection } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";
import { type Awaitable, type Fields, isRecord, valueAt } from "../../core/values.ts";
import type {
  AccountScope,
  ChannelOutboundAdapter,
  ChannelOutboundContext,
  ChannelPairingAdapter,
  ChannelPlugin,
  ChannelSetupAdapter,
  DmSecurityPolicy,
  MsgContext,
} from "./contract.ts";

type Ids = (string | number)[] | null | undefined;

interface DmPolicyPaths {
  channelKey: string;
  defaultPolicy?: string;
  allowFromPathSuffix?: string;
  policyPathSuffix?: string;
  approveChannelId?: string;
  approveHint?: string;
  normalizeEntry?(entry: string): string;
}

interface DmOptions<Account> extends DmPolicyPaths {
  resolvePolicy(account: Account): string | null | undefined;
  resolveAllowFrom(account: Account): Ids;
}

interface TextPairing {
  idLabel: string;
  message: string;
  normalizeAllowEntry?(entry: string): string;
  notify(params: AccountScope & { id: string; message: string; target: string; code?: string }): Awaitable<unknown>;
}

interface ThreadingOptions<Account> {
  /** `reply`, `none`, a function that picks one of them, or the id of the channel whose `replyToMode` setting decides. */
  topLevelReplyToMode?: string | ((context: MsgContext) => string);
  scopedAccountReplyToMode?: {
    resolveAccount(cfg: Config, accountId?: string | null): Account;
    resolveReplyToMode(account: Account, chatType?: string): string | null | undefined;
    fallback?: string;
  };
}

interface AttachedOutbound {
  base?: ChannelOutboundAdapter;
  attachedResults?: Pick<ChannelOutboundAdapter, "sendText" | "sendMedia" | "sendPoll"> & { channel?: string };
}

export interface ChatChannelOptions<Account> {
  base: ChannelPlugin<Account>;
  security?: ChannelPlugin<Account>["security"] & { dm?: DmOptions<Account> };
  pairing?: ChannelPairingAdapter | { text: TextPairing };
  threading?: ChannelPlugin["threading"] & ThreadingOptions<Account>;
  outbound?: ChannelOutboundAdapter & AttachedOutbound;
}

/** A channel that has no `config` and reads its accounts in `setup`. The host checks senders and fetches files for it. */
export interface SimpleChannelPlugin<Account> extends ChannelPlugin<Account> {
  config?: undefined;
  setup: Omit<ChannelSetupAdapter<Account>, "inspectAccount"> & {
    resolveAccount(cfg: Config, accountId?: string | null): Account;
    inspectAccount?(cfg: Config, accountId?: string | null): Fields & { enabled?: boolean; configured?: boolean };
  };
}

interface SimpleChannelOptions<Account> extends ChatChannelOptions<Account> {
  base: SimpleChannelPlugin<Account>;
  outbound?: WithLocalFiles<ChannelOutboundAdapter> & {
    [Part in keyof AttachedOutbound]: WithLocalFiles<NonNullable<AttachedOutbound[Part]>>;
  };
}

type WithLocalFiles<Senders> = Omit<Senders, "sendMedia"> & {
  sendMedia?(context: ChannelOutboundContext & { filePath: string }): Awaitable<unknown>;
};

export function createChannelPluginBase<Account>(base: SimpleChannelPlugin<Account>): SimpleChannelPlugin<Account>;
export function createChannelPluginBase<Account>(base: ChannelPlugin<Account>): ChannelPlugin<Account>;
export function createChannelPluginBase<Account>(base: ChannelPlugin<Account>): ChannelPlugin<Account> {
  return { ...base, meta: { id: base.id, ...base.meta } };
}

/** Builds a channel from short declarations of its security, pairing, threading and sending. */
export function createChatChannelPlugin<Account>(options: SimpleChannelOptions<Account>): SimpleChannelPlugin<Account>;
export function createChatChannelPlugin<Account>(options: ChatChannelOptions<Account>): ChannelPlugin<Account>;
export function createChatChannelPlugin<Account>(options: ChatChannelOptions<Account>): ChannelPlugin<Account> {
  const { base, security, pairing, threading, outbound } = options;
  return {
    ...base,
    capabilities: base.capabilities ?? { chatTypes: ["direct"] },
    ...(security && { security: securityOf(security) }),
    ...(pairing && { pairing: "text" in pairing ? pairingOf(pairing.text, !base.config) : pairing }),
    ...(threading && { threading: threadingOf(threading) }),
    ...(outbound && { outbound: outboundOf(base.id, outbound) }),
  };
}

export function formatPairingApproveHint(channelId: string): string {
  return `See who waits with "pulseclaw pairing list ${channelId}", then run "pulseclaw pairing approve ${channelId} CODE".`;
}

/** An account's DM policy, with the places in the config that set it. */
export function buildAccountScopedDmSecurityPolicy(
  params: AccountScope & DmPolicyPaths & { fallbackAccountId?: string | null; policy?: string | null; allowFrom?: Ids },
): DmSecurityPolicy {
  const { cfg, channelKey, policyPathSuffix } = params;
  const accountId = params.accountId ?? params.fallbackAccountId ?? DEFAULT_ACCOUNT;
  const hasOwnSection = valueAt(cfg, ["channels", channelKey, "accounts", accountId]) !== undefined;
  const place = `channels.${channelKey}.${hasOwnSection ? `accounts.${accountId}.` : ""}`;
  return {
    policy: params.policy ?? params.defaultPolicy ?? "pairing",
    allowFrom: params.allowFrom ?? [],
    policyPath: policyPathSuffix && place + policyPathSuffix,
    allowFromPath: place + (params.allowFromPathSuffix ?? ""),
    approveHint: params.approveHint ?? formatPairingApproveHint(params.approveChannelId ?? channelKey),
    normalizeEntry: params.normalizeEntry,
  };
}

function securityOf<Account>({
  dm,
  ...rest
}: NonNullable<ChatChannelOptions<Account>["security"]>): ChannelPlugin<Account>["security"] {
  if (!dm) return rest;
  return {
    ...rest,
    resolveDmPolicy: ({ account, ...scope }) =>
      buildAccountScopedDmSecurityPolicy({
        ...dm,
        ...scope,
        policy: dm.resolvePolicy(account),
        allowFrom: dm.resolveAllowFrom(account),
      }),
  };
}

/** A channel that checks senders itself is notified of an approval. One that leaves it to the host, of a request. */
function pairingOf({ notify, message, ...adapter }: TextPairing, hostAdmits: boolean): ChannelPairingAdapter {
  return hostAdmits
    ? { ...adapter, notifyRequest: (params) => notify({ ...params, message }) }
    : { ...adapter, notifyApproval: (params) => notify({ ...params, message, target: params.id }) };
}

const REPLY_MODES: Record<string, string> = { reply: "all", none: "off" };

function threadingOf<Account>(
  options: NonNullable<ChatChannelOptions<Account>["threading"]>,
): ChannelPlugin["threading"] {
  const { topLevelReplyToMode: mode, scopedAccountReplyToMode: scoped, ...rest } = options;
  if (!mode && !scoped) return rest;
  return {
    ...rest,
    resolveReplyToMode(context) {
      const { cfg, accountId, chatType } = context;
      if (typeof mode === "function") return REPLY_MODES[mode(context)];
      if (mode) return REPLY_MODES[mode] ?? String(accountSection(cfg, mode, accountId).replyToMode ?? "off");
      return scoped?.resolveReplyToMode(scoped.resolveAccount(cfg, accountId), chatType) ?? scoped?.fallback ?? "off";
    },
  };
}

function outboundOf(
  id: string,
  { base, attachedResults, ...rest }: ChannelOutboundAdapter & AttachedOutbound,
): ChannelOutboundAdapter {
  const { channel = id, ...senders } = attachedResults ?? {};
  const attached = Object.entries(senders as Record<string, ((context: unknown) => unknown) | undefined>).flatMap(
    ([name, send]) => {
      if (!send) return [];
      const sendAndTag = async (context: unknown): Promise<Fields> => {
        const result = await send(context);
        return { channel, ...(isRecord(result) ? result : {}) };
      };
      return [[name, sendAndTag]];
    },
  );
  return { ...rest, ...base, ...Object.fromEntries(attached) };
}
