import * as v from "valibot";
import { locateSession } from "../agent/agents.ts";
import { flag, optionalText, positiveInteger } from "../config/setting.ts";
import { messageOf } from "../core/errors.ts";
import type { Fields } from "../core/values.ts";
import { method } from "../gateway/method.ts";
import type { Host } from "../host/host.ts";
import { callChannel, entriesNamed, findLine } from "./find.ts";
import { runMessageAction } from "./message-action.ts";
import { approvePairing, listPairings, revokePairing, type Sender } from "./pairing.ts";
import { SESSION_METHODS } from "./session-methods.ts";
import { channelsStatus, dismissUndelivered, listUndelivered, retryUndelivered } from "./status.ts";

const text = v.string();

const channelIdOf = (host: Host, name: string): string => entriesNamed(host, name)[0]?.item.id ?? name.toLowerCase();

/** Resolves to why they could not be told, if so. */
async function tellOfApproval(host: Host, { channel, accountId, senderId }: Sender): Promise<string | undefined> {
  const line = await findLine(host, channel, accountId);
  const announce = line?.channel.announceApproval;
  if (!line || !announce) return "The channel cannot tell them.";
  return callChannel(line, "notifyApproval", () => announce(accountId, senderId)).then(
    () => undefined,
    (error: unknown) => host.log.redact(messageOf(error)),
  );
}

/** What the operator can ask about channels, over the WebSocket or from the command line. */
export const CHANNEL_METHODS = {
  ...SESSION_METHODS,

  "channels.status": (host: Host) => channelsStatus(host),

  "pairing.list": method({ channel: optionalText }, async (host, { channel }) => {
    const wanted = channel && channelIdOf(host, channel);
    const all = (await listPairings(host)).filter((request) => !wanted || request.channel === wanted);
    return { requests: all.filter(({ code }) => code), approved: all.filter(({ code }) => !code) };
  }),

  "pairing.approve": method(
    { channel: text, code: text, notify: flag(false) },
    async (host, { channel, code, notify }) => {
      const sender = await approvePairing(host, channelIdOf(host, channel), code);
      host.activity.emit("broadcast", "pairing.approved", sender);
      return { ...sender, notifyError: notify ? await tellOfApproval(host, sender) : undefined };
    },
  ),

  "pairing.revoke": method({ channel: text, senderId: text }, async (host, { channel, senderId }) => {
    await revokePairing(host, channelIdOf(host, channel), senderId);
    return { revoked: true };
  }),

  "message.action": (host: Host, params: Fields) =>
    runMessageAction(host, params, { origin: "operator", isOwner: true, ...locateSession(host.config.current) }),

  "message.undelivered": method({ limit: v.optional(positiveInteger, 1000) }, async (host, { limit }) => ({
    messages: await listUndelivered(host, limit),
  })),

  "message.retry": method({ id: text }, async (host, { id }) => {
    await retryUndelivered(host, id);
    return { queued: true };
  }),

  "message.dismiss": method({ id: text }, async (host, { id }) => {
    await dismissUndelivered(host, id);
    return { dismissed: true };
  }),
};

export type ChannelMethod = keyof typeof CHANNEL_METHODS;
