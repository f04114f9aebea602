import { DEFAULT_ACCOUNT, withoutChannel } from "../../../channels/channel.ts";
import { type Fields, lazy } from "../../../core/values.ts";
import type { MsgContext } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";
import { runtimeOf } from "../api.ts";

const MOST_REMEMBERED = 10_000;

export interface Heard extends Fields {
  /** Where OpenClaw would keep the session. */
  storePath?: string;
  sessionKey: string;
  ctx?: MsgContext;
}

export interface Route {
  channel?: string;
  to?: string;
  accountId?: string;
}

type RouteUpdate = Heard & Route & { deliveryContext?: Route };

export interface ChannelSessions {
  recordInboundSession(
    heard: Heard & { updateLastRoute?: RouteUpdate; onRecordError?(error: unknown): void },
  ): Promise<void>;
  recordSessionMetaFromInbound(heard: Heard): Promise<void>;
  updateLastRoute(update: RouteUpdate): Promise<void>;
  readSessionUpdatedAt(heard: Heard): number | undefined;
  resolveStorePath(store?: string, options?: { agentId?: string }): string;
}

/** `api.runtime.channel.session`. The gateway itself stores a message's own session and route when it admits it. */
export function sessionsOf(link: PluginLink): ChannelSessions {
  const times = lazy(() =>
    runtimeOf(link).state.openSyncKeyedStore<number>({
      namespace: "channel-session-times",
      maxEntries: MOST_REMEMBERED,
    }),
  );

  async function noteTime({ sessionKey, ctx }: Heard): Promise<void> {
    times().register(sessionKey, Number(ctx?.Timestamp) || Date.now());
  }

  async function updateLastRoute({ sessionKey, ctx, deliveryContext, ...rest }: RouteUpdate): Promise<void> {
    const { channel, to, accountId = DEFAULT_ACCOUNT } = { ...rest, ...deliveryContext };
    if (!channel || !to || (ctx?.ChatType ?? "direct") !== "direct") return;
    const senderId = String(ctx?.SenderId ?? withoutChannel(channel, to).replace(/^user:/, ""));
    await link.host.channels.followOwner(sessionKey, { channel, accountId, chatId: to, chatType: "direct", senderId });
  }

  return {
    updateLastRoute,
    recordSessionMetaFromInbound: noteTime,
    async recordInboundSession(heard) {
      await noteTime(heard);
      const route = heard.updateLastRoute;
      if (route && route.sessionKey !== heard.sessionKey) await updateLastRoute({ ...route, ctx: heard.ctx });
    },
    readSessionUpdatedAt: ({ sessionKey }) => times().lookup(sessionKey),
    resolveStorePath: (store, options) => runtimeOf(link).agent.session.resolveStorePath(store, options),
  };
}
