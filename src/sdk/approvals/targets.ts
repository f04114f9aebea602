import type { Config } from "../../config/setting.ts";
import type { Fields } from "../../core/values.ts";
import { normalizeAccountId } from "../accounts/account-id.ts";
import type { AccountPlace } from "../accounts/config-adapters.ts";

// Where a channel would draw an approval prompt. A request here comes from one chat, and no config forwards it.

interface Request {
  request: { turnSourceChannel?: string; turnSourceTo?: string; turnSourceAccountId?: string };
}

type Asked = AccountPlace & { request: Request };

interface Target extends Fields {
  to: string;
  threadId?: string | number | null;
}

export function createNativeApprovalMessagingTargetResolvers(options: {
  channel: string;
  normalizeTo(to: string): string | null | undefined;
}) {
  function normalizeTarget(target: Target): Target | null {
    const to = options.normalizeTo(target.to);
    return to ? { ...target, to } : null;
  }
  const normalizeForwardTarget = ({ channel, ...target }: Target): Target | null =>
    channel === options.channel ? normalizeTarget(target) : null;
  return {
    normalizeTarget,
    normalizeForwardTarget,
    resolveSessionTarget: normalizeTarget,
    resolveTurnSourceTarget: ({ request }: Request): Target | null =>
      normalizeForwardTarget({
        channel: request.turnSourceChannel,
        to: request.turnSourceTo ?? "",
        accountId: request.turnSourceAccountId,
      }),
  };
}

/** The chat that a request came from. */
export const createChannelNativeOriginTargetResolver =
  (options: {
    shouldHandleRequest?(asked: Asked): boolean;
    resolveTurnSourceTarget(request: Request): Target | null;
  }) =>
  (asked: Asked): Target | null =>
    options.shouldHandleRequest?.(asked) === false ? null : options.resolveTurnSourceTarget(asked.request);

/** The approvers' direct chats. */
export const createChannelApproverDmTargetResolver =
  <Approver>(options: {
    shouldHandleRequest?(asked: Asked): boolean;
    resolveApprovers(place: AccountPlace): Approver[];
    mapApprover(approver: Approver, asked: Asked): Target | null | undefined;
  }) =>
  (asked: Asked): Target[] =>
    options.shouldHandleRequest?.(asked) === false
      ? []
      : options.resolveApprovers(asked).flatMap((approver) => options.mapApprover(approver, asked) ?? []);

/** Tells whether the channel's own prompt already goes to a target. */
export const createNativeApprovalForwardingFallbackSuppressor =
  (options: {
    normalizeForwardTarget(target: Target): Target | null;
    resolveOriginTarget(asked: Asked): Target | null;
    resolveApproverDmTargets(asked: Asked): Target[];
  }) =>
  (asked: Asked & { target: Target }): boolean => {
    const wanted = options.normalizeForwardTarget(asked.target);
    return [options.resolveOriginTarget(asked), ...options.resolveApproverDmTargets(asked)].some(
      (target) => wanted && target?.to === wanted.to && String(target.threadId ?? "") === String(wanted.threadId ?? ""),
    );
  };

export function createNativeApprovalChannelRouteGates(options: {
  channel: string;
  isTransportEnabled(place: AccountPlace): boolean;
  resolveDefaultAccountId(cfg: Config): string;
}) {
  function isFromAccount({ cfg, accountId, request: { request } }: Asked): boolean {
    const [own, source] = [accountId, request.turnSourceAccountId].map((id) =>
      normalizeAccountId(id ?? options.resolveDefaultAccountId(cfg)),
    );
    return (
      request.turnSourceChannel === options.channel && own === source && options.isTransportEnabled({ cfg, accountId })
    );
  }
  // In OpenClaw these ask whether `approvals` forwards requests to the channel.
  const isForwarded = (): boolean => false;
  return {
    isSessionApprovalEligible: isFromAccount,
    shouldHandleApprovalRequest: isFromAccount,
    isExplicitTargetEligible: isForwarded,
    isNativeApprovalHandlerConfigured: isForwarded,
    canApprovalPotentiallyRouteToChannel: isForwarded,
    canAnyApprovalPotentiallyRouteToChannel: isForwarded,
  };
}
