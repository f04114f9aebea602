import { requireAgent } from "../agent/agents.ts";
import type { Config } from "../config/setting.ts";
import type { Conversation } from "../core/caller.ts";
import { DEFAULT_ACCOUNT } from "./channel.ts";
import { agentBindings, dmScope, identityLinks, mainKey } from "./settings.ts";

export interface Peer {
  /** `direct`, `group` or `channel`. */
  kind: string;
  id: string;
}

export interface Address {
  channel: string;
  accountId: string;
  peer?: Peer;
  /** The chat that a thread belongs to. */
  parentPeer?: Peer;
  guildId?: string;
  teamId?: string;
  roleIds?: string[];
}

export interface Route {
  agentId: string;
  sessionKey: string;
  mainSessionKey: string;
  matchedBy: string;
}

export interface SessionRules {
  dmScope: string;
  mainKey: string;
  identityLinks: Record<string, string[]>;
}

type Match = ReturnType<typeof agentBindings>[number]["match"];

const isDirect = ({ kind }: Peer): boolean => kind === "direct" || kind === "dm";

const samePeer = (a?: Peer, b?: Peer): boolean => Boolean(a && b && a.id === b.id && isDirect(a) === isDirect(b));

/** The most specific first. */
const TIERS: [name: string, holds: (match: Match, address: Address) => boolean][] = [
  ["binding.peer", (match, { peer }) => samePeer(match.peer, peer)],
  ["binding.peer.parent", (match, { parentPeer }) => samePeer(match.peer, parentPeer)],
  ["binding.guild+roles", ({ peer, guildId, roles }) => Boolean(!peer && guildId && roles?.length)],
  ["binding.guild", ({ peer, guildId }) => Boolean(!peer && guildId)],
  ["binding.team", ({ peer, teamId }) => Boolean(!peer && teamId)],
  ["binding.account", ({ peer, accountId }) => !peer && accountId !== "*"],
  ["binding.channel", ({ peer }) => !peer],
];

function applies({ channel, accountId = DEFAULT_ACCOUNT, guildId, teamId, roles }: Match, address: Address): boolean {
  return (
    channel.toLowerCase() === address.channel.toLowerCase() &&
    (accountId === "*" || accountId.toLowerCase() === address.accountId.toLowerCase()) &&
    (!guildId || guildId === address.guildId) &&
    (!teamId || teamId === address.teamId) &&
    (!roles?.length || roles.some((role) => address.roleIds?.includes(role)))
  );
}

function bindingFor(config: Config, address: Address): Pick<Route, "agentId" | "matchedBy"> | undefined {
  const candidates = agentBindings(config).filter(({ match }) => applies(match, address));
  return TIERS.flatMap(([matchedBy, holds]) =>
    candidates.filter(({ match }) => holds(match, address)).map(({ agentId }) => ({ agentId, matchedBy })),
  )[0];
}

/** Picks the agent and the session for a chat. */
export function routeOf(config: Config, address: Address, chosen = bindingFor(config, address)): Route {
  // An unknown agent is an error: another one would hand a chat to tools and notes that were not meant for it.
  const agentId = requireAgent(config, chosen?.agentId).id;
  const rules = { dmScope: dmScope(config), mainKey: mainKey(config), identityLinks: identityLinks(config) };
  return {
    agentId,
    sessionKey: sessionKeyOf(agentId, address, rules),
    mainSessionKey: `agent:${agentId}:${rules.mainKey}`,
    matchedBy: chosen?.matchedBy ?? "default",
  };
}

/** The route of a message whose plugin leaves that to the gateway. A binding may name a topic as `CHAT:topic:ID`. */
export function routeConversation(
  config: Config,
  { channel, accountId, chatType: kind, chatId, senderId = chatId, threadId }: Conversation,
  groupsAgent?: string,
): Pick<Route, "agentId" | "sessionKey"> {
  const peer = { kind, id: kind === "direct" ? senderId : chatId };
  const address = { channel, accountId, peer };
  const topic = { ...address, peer: { kind, id: `${peer.id}:topic:${threadId}` }, parentPeer: peer };
  const chosen = groupsAgent
    ? { agentId: groupsAgent, matchedBy: "groups" }
    : bindingFor(config, threadId ? topic : address);
  const { agentId, sessionKey } = routeOf(config, address, chosen);
  return { agentId, sessionKey: threadId ? `${sessionKey}:thread:${threadId}` : sessionKey };
}

/** Ids keep their letter case: on some platforms `Ab` and `aB` are two people. */
export function sessionKeyOf(agentId: string, { channel, accountId, peer }: Address, rules: SessionRules): string {
  const under = (...parts: string[]): string => ["agent", agentId, ...parts].join(":");
  if (peer && !isDirect(peer)) return under(channel, peer.kind, peer.id);
  if (!peer || rules.dmScope === "main") return under(rules.mainKey);
  const linked = Object.keys(rules.identityLinks).find((name) =>
    rules.identityLinks[name]?.includes(`${channel}:${peer.id}`),
  );
  // A stranger whose id happens to be the name of a link must not land in that person's session.
  const person = linked ?? (Object.hasOwn(rules.identityLinks, peer.id) ? `${channel}:${peer.id}` : peer.id);
  if (rules.dmScope === "per-peer") return under("direct", person);
  return rules.dmScope === "per-channel-peer"
    ? under(channel, "direct", person)
    : under(channel, accountId, "direct", person);
}
