import { DEFAULT_ACCOUNT, withoutChannel } from "../../../channels/channel.ts";
import { type Fields, lazy } from "../../../core/values.ts";
import type { MsgContext } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";
import { runtimeOf } from "../api.ts";

const MOST_REMEMBERED = 10_000;

interface Heard {
  sessionKey: string;
  ctx?: MsgContext;
}

interface Route {
  channel?: string;
  to?: string;
  accountId?: string;
}

type RouteUpdate = Heard & Route & { deliveryContext?: Route };

/** `api.runtime.channel.session`. The gateway itself stores a message's own session and route when it admits it. */
export function sessionsOf(link: PluginLink): Fields {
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
    async recordInboundSession(heard: Heard & { updateLastRoute?: RouteUpdate }) {
      await noteTime(heard);
      const route = heard.updateLastRoute;
      if (route && route.sessionKey !== heard.sessionKey) await updateLastRoute({ ...route, ctx: heard.ctx });
    },
    readSessionUpdatedAt: ({ sessionKey }: Heard) => times().lookup(sessionKey),
    resolveStorePath: (store?: string, options?: { agentId?: string }) =>
      runtimeOf(link).agent.session.resolveStorePath(store, options),
  };
}
