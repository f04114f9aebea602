import { approversSetting, isApprover } from "../../approvals/approvers.ts";
import type { Config } from "../../config/setting.ts";
import type { Awaitable } from "../../core/values.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import { resolveControlCommandGate } from "../channels/command-gate.ts";
import type { MsgContext } from "../channels/contract.ts";
import { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
import { normalizeStringEntries } from "../values/strings.ts";
import {
  type AccessDecision,
  type CommandRuntime,
  type EffectiveLists,
  resolveDmGroupAccessDecision,
  resolveDmGroupAccessWithLists,
  resolveSenderCommandAuthorizationWithRuntime,
} from "./senders.ts";

// Whether a sender is let in, and whether they may run commands, decided together.

export interface CommandAuthorization {
  providerId?: string;
  senderId?: string;
  ownerList: string[];
  senderIsOwner: boolean;
  isAuthorizedSender: boolean;
  from?: string;
  to?: string;
}

/** As the gateway judges it: the owners are the approvers, and anyone else needs the channel's word. */
export function resolveCommandAuthorization(params: {
  ctx: MsgContext;
  cfg: Config;
  commandAuthorized: boolean;
}): CommandAuthorization {
  const { ctx, cfg } = params;
  const channel = (ctx.OriginatingChannel ?? ctx.Provider ?? ctx.Surface ?? "").toLowerCase();
  const senderId = ctx.SenderId?.toString() ?? ctx.From;
  const senderIsOwner = isApprover(cfg, { channel, senderId });
  return {
    ...{ providerId: channel || undefined, senderId, senderIsOwner, from: ctx.From, to: ctx.To },
    ownerList: approversSetting(cfg).flatMap((owner) => (owner.channel === channel ? owner.senderId : [])),
    isAuthorizedSender: senderIsOwner || params.commandAuthorized,
  };
}

export function resolveDmGroupAccessWithCommandGate(
  chat: Parameters<typeof resolveDmGroupAccessWithLists>[0] & {
    command?: { useAccessGroups: boolean; allowTextCommands: boolean; hasControlCommand: boolean };
  },
): AccessDecision & EffectiveLists & { commandAuthorized: boolean; shouldBlockControlCommand: boolean } {
  const access = resolveDmGroupAccessWithLists(chat);
  // Having paired gives no say in a group.
  const direct = chat.isGroup ? normalizeStringEntries(chat.allowFrom ?? []) : access.effectiveAllowFrom;
  const authorizers = [direct, access.effectiveGroupAllowFrom].map((list) => ({
    configured: list.length > 0,
    allowed: chat.isSenderAllowed(list),
  }));
  const gate = chat.command && resolveControlCommandGate({ ...chat.command, authorizers });
  return {
    ...access,
    commandAuthorized: gate?.commandAuthorized ?? false,
    shouldBlockControlCommand: chat.isGroup && gate?.shouldBlock === true,
  };
}

export interface DirectDmAccess {
  access: AccessDecision & Pick<EffectiveLists, "effectiveAllowFrom">;
  shouldComputeAuth: boolean;
  senderAllowedForCommands: boolean;
  commandAuthorized?: boolean;
}

export async function resolveInboundDirectDmAccessWithRuntime(sender: {
  cfg: Config;
  channel: string;
  accountId: string;
  dmPolicy?: string | null;
  allowFrom?: AllowFrom | null;
  senderId: string;
  rawBody: string;
  isSenderAllowed(senderId: string, allowFrom: string[]): boolean;
  runtime: CommandRuntime;
  readStoreAllowFrom?(channel: string, accountId: string): Promise<string[]>;
}): Promise<DirectDmAccess> {
  const { channel: provider, accountId, senderId, readStoreAllowFrom: readStore } = sender;
  const chat = { isGroup: false, dmPolicy: sender.dmPolicy ?? "pairing" };
  const { effectiveAllowFrom, effectiveGroupAllowFrom, ...commands } =
    await resolveSenderCommandAuthorizationWithRuntime({
      ...sender,
      ...chat,
      configuredAllowFrom: normalizeStringEntries(sender.allowFrom ?? []),
      readAllowFromStore: () => readStoreAllowFromForDmPolicy({ provider, accountId, readStore }),
    });
  const isSenderAllowed = (list: string[]): boolean => sender.isSenderAllowed(senderId, list);
  const decision = resolveDmGroupAccessDecision({
    ...chat,
    effectiveAllowFrom,
    effectiveGroupAllowFrom,
    isSenderAllowed,
  });
  return { ...commands, access: { ...decision, effectiveAllowFrom } };
}

interface Caller {
  senderId: string;
  reply(text: string): Promise<void>;
}

/** Judges a sender before their message is decrypted, so that a stranger's costs nothing. */
export function createPreCryptoDirectDmAuthorizer(params: {
  resolveAccess(senderId: string): Promise<Pick<DirectDmAccess, "access"> | AccessDecision>;
  issuePairingChallenge?(caller: Caller): Awaitable<unknown>;
  onBlocked?(refusal: AccessDecision & { senderId: string }): void;
}): (caller: Caller) => Promise<AccessDecision["decision"]> {
  return async (caller) => {
    const found = await params.resolveAccess(caller.senderId);
    const access = "access" in found ? found.access : found;
    if (access.decision === "pairing") await params.issuePairingChallenge?.(caller);
    if (access.decision === "block") params.onBlocked?.({ ...access, senderId: caller.senderId });
    return access.decision;
  };
}
