import { agentIdOfSessionKey, requireAgent } from "../../agent/agents.ts";
import { dmScope, identityLinks, mainKey } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";
import type { Fields } from "../../core/values.ts";
import { normalizeOptionalAccountId } from "../accounts/account-id.ts";
import { buildAgentSessionKey, type RouteInput } from "../channels/routes.ts";
import { normalizeOptionalLowercaseString, normalizeOptionalStringifiedId } from "../values/strings.ts";

export const DEFAULT_MAIN_KEY = "main";

export const normalizeAgentId = (id?: string | null): string => normalizeOptionalAccountId(id) ?? "main";
export const normalizeMainKey = (key?: string | null): string =>
  normalizeOptionalLowercaseString(key) ?? DEFAULT_MAIN_KEY;
export const normalizeMessageChannel = normalizeOptionalLowercaseString;
export const normalizeOutboundThreadId = normalizeOptionalStringifiedId;

export const buildAgentMainSessionKey = (session: { agentId: string; mainKey?: string }): string =>
  `agent:${normalizeAgentId(session.agentId)}:${normalizeMainKey(session.mainKey)}`;

export function parseAgentSessionKey(sessionKey?: string | null): { agentId: string; rest: string } | null {
  const key = sessionKey?.trim() ?? "";
  const agentId = agentIdOfSessionKey(key);
  return agentId ? { agentId, rest: key.split(":").slice(2).join(":") } : null;
}

export const resolveAgentIdFromSessionKey = (sessionKey?: string | null): string =>
  normalizeAgentId(parseAgentSessionKey(sessionKey)?.agentId);

export const isSubagentSessionKey = (sessionKey?: string | null): boolean =>
  /^(agent:[^:]+:)?subagent:/i.test(sessionKey?.trim() ?? "");

export const isCronSessionKey = (sessionKey?: string | null): boolean =>
  /^agent:[^:]+:cron:/i.test(sessionKey?.trim() ?? "");

export const deriveLastRoutePolicy = (keys: { sessionKey: string; mainSessionKey: string }): "main" | "session" =>
  keys.sessionKey === keys.mainSessionKey ? "main" : "session";

export const resolveInboundLastRouteSessionKey = (turn: {
  route: { lastRoutePolicy: string; mainSessionKey: string };
  sessionKey: string;
}): string => (turn.route.lastRoutePolicy === "main" ? turn.route.mainSessionKey : turn.sessionKey);

interface Thread {
  threadId?: string | number | null;
  parentSessionKey?: string;
  /** With `false`, a thread shares the session of its chat. */
  useSuffix?: boolean;
  normalizeThreadId?(id: string): string;
}

export function resolveThreadSessionKeys(thread: Thread & { baseSessionKey: string }): {
  sessionKey: string;
  parentSessionKey?: string;
} {
  const { baseSessionKey, parentSessionKey, useSuffix = true, normalizeThreadId = (id) => id.toLowerCase() } = thread;
  const id = normalizeOptionalStringifiedId(thread.threadId);
  if (!id) return { sessionKey: baseSessionKey, parentSessionKey: undefined };
  return {
    sessionKey: useSuffix ? `${baseSessionKey}:thread:${normalizeThreadId(id)}` : baseSessionKey,
    parentSessionKey,
  };
}

export function parseThreadSessionSuffix(sessionKey?: string | null): { baseSessionKey?: string; threadId?: string } {
  const [, base = sessionKey?.trim() || undefined, threadId] =
    /^(.*):thread:(.+)$/is.exec(sessionKey?.trim() ?? "") ?? [];
  return { baseSessionKey: base, threadId };
}

type Outbound = RouteInput & { cfg: Config; agentId: string };

export const buildOutboundBaseSessionKey = ({ cfg, ...chat }: Outbound): string =>
  buildAgentSessionKey({ ...chat, dmScope: dmScope(cfg), mainKey: mainKey(cfg), identityLinks: identityLinks(cfg) });

export interface ChannelOutboundSessionRoute extends Fields {
  sessionKey: string;
  baseSessionKey: string;
}

/** The session that a message sent to a chat belongs to. */
export function buildChannelOutboundSessionRoute(
  chat: Outbound & Record<"chatType" | "from" | "to", string> & Pick<Thread, "threadId">,
): ChannelOutboundSessionRoute {
  const { peer, chatType, from, to, threadId } = chat;
  const sessionKey = buildOutboundBaseSessionKey(chat);
  return { sessionKey, baseSessionKey: sessionKey, peer, chatType, from, to, threadId };
}

interface CurrentSession {
  route: ChannelOutboundSessionRoute;
  currentSessionKey?: string | null;
}

export function recoverCurrentThreadSessionId({ route, currentSessionKey }: CurrentSession): string | undefined {
  const { baseSessionKey, threadId } = parseThreadSessionSuffix(currentSessionKey);
  return baseSessionKey === route.baseSessionKey ? threadId : undefined;
}

export function buildThreadAwareOutboundSessionRoute(
  send: CurrentSession &
    Thread & { replyToId?: string | number | null; precedence?: ("replyToId" | "threadId" | "currentSession")[] },
): ChannelOutboundSessionRoute {
  const { route, precedence = ["replyToId", "threadId", "currentSession"] } = send;
  const sources = { ...send, currentSession: recoverCurrentThreadSessionId(send) };
  const threadId = precedence.map((source) => sources[source]).find(normalizeOptionalStringifiedId);
  const { sessionKey } = resolveThreadSessionKeys({ ...send, baseSessionKey: route.baseSessionKey, threadId });
  return { ...route, sessionKey, threadId: threadId ?? route.threadId };
}

/** The agent that a session belongs to, or the default one. */
export const resolveSessionAgentId = ({ sessionKey, config = {} }: { sessionKey?: string; config?: Config }): string =>
  parseAgentSessionKey(sessionKey)?.agentId ?? requireAgent(config).id;

export const resolveSessionAgentIds = (session: {
  sessionKey?: string;
  agentId?: string;
  config?: Config;
}): { defaultAgentId: string; sessionAgentId: string } => ({
  defaultAgentId: resolveSessionAgentId({ config: session.config }),
  sessionAgentId: session.agentId?.trim().toLowerCase() || resolveSessionAgentId(session),
});

/** For a command given by a button or menu: the session that it comes from, and the one that it acts on. */
export function resolveNativeCommandSessionTargets(
  command: Record<"agentId" | "sessionPrefix" | "userId" | "targetSessionKey", string> & { boundSessionKey?: string },
): { sessionKey: string; commandTargetSessionKey: string } {
  const { agentId, sessionPrefix, userId, boundSessionKey } = command;
  return {
    sessionKey: boundSessionKey ?? `agent:${agentId}:${sessionPrefix}:${userId}`,
    commandTargetSessionKey: boundSessionKey ?? command.targetSessionKey,
  };
}
