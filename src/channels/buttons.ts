import { isApprover } from "../approvals/approvers.ts";
import type { Caller, Conversation } from "../core/caller.ts";
import type { Entry } from "../core/registry.ts";
import type { Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { DEFAULT_ACCOUNT } from "./channel.ts";
import { ownLine } from "./own-line.ts";
import { routeConversation } from "./route.ts";

export const BUTTON_TIMEOUT_MS = 60_000;

export const findButtonHandler = (host: Host, channel: string, namespace: string): Entry<"buttonHandler"> | undefined =>
  host.registry.list("buttonHandler").find(({ item }) => item.channel === channel && item.namespace === namespace);

export const hasButtonHandler = async ({ host }: Asker, channel: string, namespace: string): Promise<boolean> =>
  findButtonHandler(host, channel, namespace) !== undefined;

function presserIn({ config }: Host, conversation: Conversation): Caller {
  const { agentId, sessionKey } = routeConversation(config.current, conversation);
  return { origin: "sender", agentId, sessionKey, conversation, isOwner: isApprover(config.current, conversation) };
}

/** Hands a press to its handler as the channel describes it. `from` is given when the presser may run commands. */
export async function callButtonHandler(
  asker: Asker,
  channel: string,
  namespace: string,
  context: Fields,
  from?: Conversation,
): Promise<unknown> {
  await ownLine(asker, channel, DEFAULT_ACCOUNT);
  const entry = findButtonHandler(asker.host, channel, namespace);
  const caller = from && presserIn(asker.host, { ...from, channel });
  return entry?.scope.call(`button handler "${namespace}"`, BUTTON_TIMEOUT_MS, () =>
    entry.item.handleAsGiven(context, caller),
  );
}
