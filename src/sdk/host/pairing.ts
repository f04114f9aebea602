import { currentLink } from "../../dialects/link.ts";
import { createChannelRuntime } from "../../dialects/openclaw/channels/runtime.ts";
import { normalizeAccountId } from "../accounts/account-id.ts";
import type { PairingRuntime } from "../channels/pairing.ts";

/** The senders who have paired with an account of the calling plugin's channel. */
export function readChannelAllowFromStore(channel: string, _env?: unknown, accountId?: string): Promise<string[]> {
  return currentLink().host.channels.listPaired(channel, normalizeAccountId(accountId));
}

/** The paired senders, as far as the policy lets them count. */
export async function readStoreAllowFromForDmPolicy(account: {
  provider: string;
  accountId: string;
  dmPolicy?: string | null;
  shouldRead?: boolean | null;
  readStore?(channel: string, accountId: string): Promise<string[]>;
}): Promise<string[]> {
  const { provider, accountId } = account;
  if (account.shouldRead === false || account.dmPolicy === "allowlist") return [];
  return account.readStore?.(provider, accountId) ?? readChannelAllowFromStore(provider, undefined, accountId);
}

export const upsertChannelPairingRequest: PairingRuntime["upsertPairingRequest"] = (request) =>
  createChannelRuntime(currentLink()).pairing.upsertPairingRequest(request);
