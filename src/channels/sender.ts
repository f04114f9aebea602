import type { Conversation } from "../core/caller.ts";
import type { Host } from "../host/host.ts";
import { accountsOf, keyOf } from "./accounts.ts";
import { findLine, isUsable } from "./find.ts";

/**
 * Who must send a stored message, unless this gateway may: the gateway that has its callback, or else the account
 * whose connection it goes through. Every gateway comes to the same answer, so none refers it back.
 */
export async function whoElseSends(
  host: Host,
  to: Conversation,
  keeper: string | null,
  isLate: boolean,
): Promise<string | undefined> {
  const { cluster } = host;
  if (!cluster.isShared) return undefined;
  const line = await findLine(host, to.channel, to.accountId);
  const usable = line?.channel.send && isUsable(line) ? line : undefined;
  if (keeper && !(usable && isLate)) {
    if (keeper === cluster.id) return undefined;
    if (await cluster.isPeer(keeper)) return keeper;
  }
  return usable?.channel.run && !accountsOf(host).isHere(keyOf(usable)) ? keyOf(usable) : undefined;
}
