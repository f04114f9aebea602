import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import { type Address, type Peer, type Route, routeOf, sessionKeyOf } from "../../channels/route.ts";
import { dmScope } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";

type LoosePeer = { kind: string; id: string | number } | null;

export interface RouteInput {
  channel: string;
  accountId?: string | null;
  peer?: LoosePeer;
  parentPeer?: LoosePeer;
  guildId?: string | null;
  teamId?: string | null;
  memberRoleIds?: string[];
}

export interface ResolvedAgentRoute extends Route {
  channel: string;
  accountId: string;
  dmScope: string;
  lastRoutePolicy: "main" | "session";
}

const peerOf = (peer?: LoosePeer): Peer | undefined =>
  peer ? { kind: peer.kind, id: String(peer.id).trim() } : undefined;

function addressOf(input: RouteInput): Address {
  return {
    channel: input.channel.trim().toLowerCase(),
    accountId: input.accountId?.trim() || DEFAULT_ACCOUNT,
    peer: peerOf(input.peer),
    parentPeer: peerOf(input.parentPeer),
    guildId: input.guildId ?? undefined,
    teamId: input.teamId ?? undefined,
    roleIds: input.memberRoleIds,
  };
}

/** Picks the agent and session for a chat, by `bindings` and `session.dmScope`. */
export function resolveAgentRoute({ cfg, ...input }: RouteInput & { cfg: Config }): ResolvedAgentRoute {
  const address = addressOf(input);
  const route = routeOf(cfg, address);
  const lastRoutePolicy = route.sessionKey === route.mainSessionKey ? "main" : "session";
  return { ...route, channel: address.channel, accountId: address.accountId, dmScope: dmScope(cfg), lastRoutePolicy };
}

export function buildAgentSessionKey(
  input: RouteInput & { agentId: string; dmScope?: string; mainKey?: string; identityLinks?: Record<string, string[]> },
): string {
  const { agentId, dmScope = "per-channel-peer", mainKey = "main", identityLinks = {} } = input;
  return sessionKeyOf(agentId.toLowerCase(), addressOf(input), { dmScope, mainKey, identityLinks });
}
