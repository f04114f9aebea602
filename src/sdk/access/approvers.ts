import type { AccountPlace, AllowFrom } from "../accounts/config-adapters.ts";
import { normalizeOptionalString, uniqueStrings } from "../values/strings.ts";

// A channel's own view of who may approve. The gateway goes by `approvals.approvers` alone.

type Normalize = (entry: string) => string | undefined;

interface ApproverSources {
  explicit?: AllowFrom | null;
  allowFrom?: AllowFrom | null;
  extraAllowFrom?: AllowFrom | null;
  defaultTo?: string | null;
}

interface Normalizers {
  normalizeApprover: Normalize;
  normalizeDefaultTo?: Normalize;
  normalizeSenderId?: Normalize;
}

export function resolveApprovalApprovers(sources: ApproverSources & Normalizers): string[] {
  const { normalizeApprover, normalizeDefaultTo = normalizeApprover } = sources;
  const named = (list?: AllowFrom | null): string[] =>
    (list ?? []).flatMap((entry) => normalizeApprover(String(entry)) || []);
  const usual = sources.defaultTo?.trim() ? [normalizeDefaultTo(sources.defaultTo.trim()) || []].flat() : [];
  const explicit = named(sources.explicit);
  return uniqueStrings(
    explicit.length > 0 ? explicit : [...named(sources.allowFrom), ...named(sources.extraAllowFrom), ...usual],
  );
}

type Actor = AccountPlace & { senderId?: string | null };

interface ApprovalAuth {
  authorizeActorAction(actor: Actor): { authorized: boolean; reason?: string };
}

export function createResolvedApproverActionAuthAdapter(options: {
  channelLabel: string;
  resolveApprovers(place: AccountPlace): string[];
  normalizeSenderId?: Normalize;
}): ApprovalAuth {
  const { normalizeSenderId = normalizeOptionalString } = options;
  return {
    authorizeActorAction(actor) {
      const authorized = options.resolveApprovers(actor).includes(normalizeSenderId(actor.senderId ?? "") ?? "");
      return authorized
        ? { authorized }
        : { authorized, reason: `You are not an approver on ${options.channelLabel}.` };
    },
  };
}

export function createChannelApprovalAuth(
  options: Normalizers & { channelLabel: string; resolveInputs(place: AccountPlace): ApproverSources },
): {
  resolveApprovers(place: AccountPlace): string[];
  isAuthorizedSender(actor: Actor): boolean;
  approvalAuth: ApprovalAuth;
} {
  const resolveApprovers = (place: AccountPlace): string[] =>
    resolveApprovalApprovers({ ...options, ...options.resolveInputs(place) });
  const approvalAuth = createResolvedApproverActionAuthAdapter({
    normalizeSenderId: options.normalizeApprover,
    ...options,
    resolveApprovers,
  });
  return {
    resolveApprovers,
    approvalAuth,
    isAuthorizedSender: (actor) => approvalAuth.authorizeActorAction(actor).authorized,
  };
}
