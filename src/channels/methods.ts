import * as v from "valibot";
import { locateSession } from "../agent/agents.ts";
import { positiveInteger } from "../config/setting.ts";
import { messageOf } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import type { Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { callChannel, entriesNamed, findLine } from "./find.ts";
import { runMessageAction } from "./message-action.ts";
import { approvePairing, listPairings, revokePairing } from "./pairing.ts";
import { SESSION_METHODS } from "./session-methods.ts";
import { channelsStatus, dismissUndelivered, listUndelivered, retryUndelivered } from "./status.ts";

function textsIn<Key extends string>(params: Fields, ...keys: Key[]): Record<Key, string> {
  const schema = v.object(Object.fromEntries(keys.map((key) => [key, v.string()])));
  return parseInput(schema, params, "The request") as Record<Key, string>;
}

const channelIdOf = (host: Host, name: string): string => entriesNamed(host, name)[0]?.item.id ?? name.toLowerCase();

/** What the operator can ask about channels, over the WebSocket or from the command line. */
export const CHANNEL_METHODS = {
  ...SESSION_METHODS,

  "channels.status": (host: Host) => channelsStatus(host),

  async "pairing.list"(host: Host, { channel }: Fields) {
    const wanted = typeof channel === "string" ? channelIdOf(host, channel) : undefined;
    const all = (await listPairings(host)).filter((request) => !wanted || request.channel === wanted);
    return { requests: all.filter(({ code }) => code), approved: all.filter(({ code }) => !code) };
  },

  async "pairing.approve"(host: Host, params: Fields) {
    const { channel, code } = textsIn(params, "channel", "code");
    const sender = await approvePairing(host, channelIdOf(host, channel), code);
    host.activity.emit("broadcast", "pairing.approved", sender);
    const line = params.notify === true ? await findLine(host, sender.channel, sender.accountId) : undefined;
    const announce = line?.channel.announceApproval;
    if (!line || !announce)
      return { ...sender, notifyError: params.notify === true ? "The channel cannot tell them." : undefined };
    const told = callChannel(line, "notifyApproval", () => announce(sender.accountId, sender.senderId));
    return {
      ...sender,
      notifyError: await told.then(
        () => undefined,
        (error: unknown) => host.log.redact(messageOf(error)),
      ),
    };
  },

  async "pairing.revoke"(host: Host, params: Fields) {
    const { channel, senderId } = textsIn(params, "channel", "senderId");
    await revokePairing(host, channelIdOf(host, channel), senderId);
    return { revoked: true };
  },

  "message.action": (host: Host, params: Fields) =>
    runMessageAction(host, params, { origin: "operator", isOwner: true, ...locateSession(host.config.current) }),

  "message.undelivered": async (host: Host, params: Fields) => {
    const { limit } = parseInput(v.object({ limit: v.optional(positiveInteger, 1000) }), params, "The request");
    return { messages: await listUndelivered(host, limit) };
  },

  async "message.retry"(host: Host, params: Fields) {
    await retryUndelivered(host, textsIn(params, "id").id);
    return { queued: true };
  },

  async "message.dismiss"(host: Host, params: Fields) {
    await dismissUndelivered(host, textsIn(params, "id").id);
    return { dismissed: true };
  },
};

export type ChannelMethod = keyof typeof CHANNEL_METHODS;
