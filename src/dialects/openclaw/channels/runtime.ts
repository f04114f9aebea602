import { DEFAULT_ACCOUNT } from "../../../channels/channel.ts";
import { messageSettings } from "../../../channels/settings.ts";
import type { Config } from "../../../config/setting.ts";
import { memoize, valueAt } from "../../../core/values.ts";
import { requireEntry } from "../../../host/dist.ts";
import * as reactions from "../../../sdk/channels/acknowledge.ts";
import * as commands from "../../../sdk/channels/command-gate.ts";
import { createInboundDebouncer, resolveInboundDebounceMs } from "../../../sdk/channels/debounce.ts";
import * as dispatcher from "../../../sdk/channels/dispatcher.ts";
import * as envelope from "../../../sdk/channels/envelope.ts";
import { resolveChannelGroupPolicy, resolveChannelGroupRequireMention } from "../../../sdk/channels/groups.ts";
import { buildChannelInboundEventContext, finalizeInboundContext } from "../../../sdk/channels/inbound-context.ts";
import { dispatchChannelInboundReply, runChannelInboundEvent } from "../../../sdk/channels/inbound-turn.ts";
import * as mentions from "../../../sdk/channels/mentions.ts";
import { buildPairingReply, type PairingRuntime } from "../../../sdk/channels/pairing.ts";
import { buildAgentSessionKey, type RouteInput, resolveAgentRoute } from "../../../sdk/channels/routes.ts";
import { createRuntimeContexts } from "../../../sdk/channels/runtime-contexts.ts";
import * as text from "../../../sdk/channels/text.ts";
import type { RemoteMedia, SaveWishes } from "../../../sdk/files/downloads.ts";
import { implicitMentionKindWhen, resolveInboundMentionDecision } from "../../../sdk/ingress/mentions.ts";
import type { PluginLink } from "../../link.ts";
import { receive } from "./receive.ts";
import { sendersOf } from "./senders.ts";
import { sessionsOf } from "./sessions.ts";

/** `api.runtime.channel`. */
export const createChannelRuntime = memoize((link: PluginLink) => {
  const linked =
    <Params, Result>(call: (params: Params, link: PluginLink) => Result) =>
    (params: Params): Result =>
      call(params, link);
  const dispatch = linked(dispatchChannelInboundReply);
  const inbound = {
    buildContext: buildChannelInboundEventContext,
    get ingress() {
      const sdk = requireEntry<typeof import("../../../sdk/ingress/access.ts")>("sdk/channel-ingress-runtime");
      return {
        createResolver: sdk.createChannelIngressResolver,
        resolve: sdk.resolveChannelMessageIngress,
        resolveStable: sdk.resolveStableChannelMessageIngress,
      };
    },
    run: linked(runChannelInboundEvent),
    dispatch,
    dispatchReply: dispatch,
    runPreparedReply: dispatch,
    // The names that OpenClaw 2026.5 had for the same.
    runAssembled: dispatch,
    dispatchAssembled: dispatch,
    runPrepared: dispatch,
  };
  return {
    receive: (message: Parameters<typeof receive>[1]) => receive(link, message),
    inbound,
    turn: inbound,
    text: { ...text, hasControlCommand: commands.hasControlCommand },
    commands: { ...commands },
    mentions: { ...mentions, implicitMentionKindWhen, resolveInboundMentionDecision },
    reactions: { ...reactions },
    groups: { resolveGroupPolicy: resolveChannelGroupPolicy, resolveRequireMention: resolveChannelGroupRequireMention },
    debounce: { createInboundDebouncer, resolveInboundDebounceMs },
    routing: {
      buildAgentSessionKey,
      resolveAgentRoute: (input: RouteInput & { cfg?: Config }) =>
        resolveAgentRoute({ ...input, cfg: input.cfg ?? link.config() }),
    },
    reply: {
      ...envelope,
      finalizeInboundContext,
      createReplyDispatcherWithTyping: dispatcher.createReplyDispatcherWithTyping,
      createReplyDispatcher: dispatcher.createReplyDispatcher,
      withReplyDispatcher: dispatcher.withReplyDispatcher,
      settleReplyDispatcher: dispatcher.settleReplyDispatcher,
      dispatchReplyFromConfig: linked(dispatcher.dispatchReplyFromConfig),
      dispatchReplyWithBufferedBlockDispatcher: linked(dispatcher.dispatchReplyWithBufferedBlockDispatcher),
      resolveEffectiveMessagesConfig: (cfg: Config, _agentId?: string) => ({
        responsePrefix: messageSettings(cfg).responsePrefix,
      }),
      resolveHumanDelayConfig: (cfg: Config, _agentId?: string) => valueAt(cfg, ["agents", "defaults", "humanDelay"]),
    },
    pairing: { ...pairingOf(link), buildPairingReply },
    media: mediaOf(link),
    session: sessionsOf(link),
    activity: activityLog(),
    ...sendersOf(link),
    runtimeContexts: createRuntimeContexts(),
  };
});

function pairingOf({ host }: PluginLink): PairingRuntime {
  return {
    // The earliest plugins pass the channel, the environment and the account one by one.
    readAllowFromStore(given: { channel: string; accountId?: string } | string, _env?: unknown, account?: string) {
      const { channel, accountId } = typeof given === "string" ? { channel: given, accountId: account } : given;
      return host.channels.listPaired(channel, accountId ?? DEFAULT_ACCOUNT);
    },
    upsertPairingRequest: ({ channel, accountId, id, meta }) =>
      host.channels.requestPairing(
        { channel, accountId: accountId ?? DEFAULT_ACCOUNT, senderId: String(id) },
        meta?.name ?? meta?.username,
      ),
  };
}

function mediaOf(link: PluginLink) {
  const downloads = () => import("../../../sdk/files/downloads.ts");
  const fetchRemoteMedia = async (remote: RemoteMedia) => (await downloads()).readRemoteMediaBuffer(remote);
  return {
    fetchRemoteMedia,
    readRemoteMediaBuffer: fetchRemoteMedia,
    saveRemoteMedia: async (remote: RemoteMedia) => (await downloads()).saveRemoteMedia(remote, link),
    saveResponseMedia: async (response: Response, wishes?: SaveWishes) =>
      (await downloads()).saveResponseMedia(response, wishes, link),
    saveMediaBuffer: (
      buffer: Uint8Array,
      contentType?: string,
      folder?: string,
      maxBytes?: number,
      fileName?: string,
    ) => link.host.channels.saveMedia(buffer, { contentType, folder, maxBytes, fileName }),
  };
}

function activityLog() {
  type Account = { channel: string; accountId?: string };
  const times = new Map<string, number>();
  const keyOf = ({ channel, accountId = DEFAULT_ACCOUNT }: Account, direction: string): string =>
    `${channel}/${accountId}/${direction}`;
  return {
    record: (event: Account & { direction: string; at?: number }) =>
      void times.set(keyOf(event, event.direction), event.at ?? Date.now()),
    get: (account: Account) => ({
      inboundAt: times.get(keyOf(account, "inbound")) ?? null,
      outboundAt: times.get(keyOf(account, "outbound")) ?? null,
    }),
  };
}
