import { pairingText } from "../../channels/pairing-text.ts";
import type { Fields } from "../../core/values.ts";

export { pairingText as buildPairingReply };

export interface PairingUpsert {
  id: string | number;
  meta?: Record<string, string | undefined>;
}

export interface PairingTicket {
  /** Empty when too many requests are waiting. */
  code: string;
  created: boolean;
}

export interface PairingChallenge {
  senderId: string;
  senderIdLine: string;
  meta?: PairingUpsert["meta"];
  sendPairingReply(text: string): Promise<unknown>;
  buildReplyText?(params: { code: string; senderIdLine: string }): string;
  onCreated?(params: { code: string }): void;
  onReplyError?(error: unknown): void;
}

type Issuer = (challenge: PairingChallenge) => Promise<{ created: boolean; code?: string }>;

export interface PairingRuntime {
  readAllowFromStore(params: { channel: string; accountId?: string }): Promise<string[]>;
  upsertPairingRequest(params: PairingUpsert & { channel: string; accountId?: string }): Promise<PairingTicket>;
}

export interface ChannelPairingController {
  accountId: string;
  readAllowFromStore(): Promise<string[]>;
  readStoreForDmPolicy(channel: string, accountId: string): Promise<string[]>;
  upsertPairingRequest(request: PairingUpsert): Promise<PairingTicket>;
  issueChallenge: Issuer;
}

/** Makes a function that gives a stranger a code, once. */
export function createChannelPairingChallengeIssuer(params: {
  channel: string;
  upsertPairingRequest(request: PairingUpsert): Promise<PairingTicket>;
}): Issuer {
  return async ({ senderId, senderIdLine, meta, ...challenge }) => {
    const { code, created } = await params.upsertPairingRequest({ id: senderId, meta });
    if (!created) return { created };
    challenge.onCreated?.({ code });
    const text =
      challenge.buildReplyText?.({ code, senderIdLine }) ??
      pairingText({ channel: params.channel, idLine: senderIdLine, code });
    try {
      await challenge.sendPairingReply(text);
    } catch (error) {
      if (!challenge.onReplyError) throw error;
      challenge.onReplyError(error);
    }
    return { created, code };
  };
}

export const issuePairingChallenge = (
  challenge: Parameters<typeof createChannelPairingChallengeIssuer>[0] & PairingChallenge,
): ReturnType<Issuer> => createChannelPairingChallengeIssuer(challenge)(challenge);

/** The pairing calls of `api.runtime`, tied to one account. */
export function createChannelPairingController(params: {
  core: { channel: { pairing: PairingRuntime } } & Fields;
  channel: string;
  accountId: string;
}): ChannelPairingController {
  const { core, channel, accountId } = params;
  const upsertPairingRequest = (request: PairingUpsert): Promise<PairingTicket> =>
    core.channel.pairing.upsertPairingRequest({ ...request, channel, accountId });
  return {
    accountId,
    upsertPairingRequest,
    readAllowFromStore: () => core.channel.pairing.readAllowFromStore({ channel, accountId }),
    readStoreForDmPolicy: (channel, accountId) => core.channel.pairing.readAllowFromStore({ channel, accountId }),
    issueChallenge: createChannelPairingChallengeIssuer({ channel, upsertPairingRequest }),
  };
}
