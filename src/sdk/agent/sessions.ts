import { type Fields, valueAt } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { runtimeOf } from "../../dialects/openclaw/api.ts";
import type { ChannelSessions } from "../../dialects/openclaw/channels/sessions.ts";
import type { SessionRuntime } from "../../dialects/openclaw/runtime/session-entries.ts";

type Method = (...args: unknown[]) => unknown;

function fromSessions<Name extends keyof SessionRuntime>(name: Name): SessionRuntime[Name] {
  const method: Method = (...args) => (runtimeOf(currentLink()).agent.session[name] as Method)(...args);
  return method as SessionRuntime[Name];
}

export const resolveStorePath = fromSessions("resolveStorePath");
export const resolveSessionFilePath = fromSessions("resolveSessionFilePath");
export const loadSessionStore = fromSessions("loadSessionStore");
export const saveSessionStore = fromSessions("saveSessionStore");
export const updateSessionStore = fromSessions("updateSessionStore");
export const getSessionEntry = fromSessions("getSessionEntry");
export const listSessionEntries = fromSessions("listSessionEntries");
export const patchSessionEntry = fromSessions("patchSessionEntry");
export const upsertSessionEntry = fromSessions("upsertSessionEntry");
export const deleteSessionEntry = fromSessions("deleteSessionEntry");

const fromChannels = (): ChannelSessions => runtimeOf(currentLink()).channel.session;

export const updateLastRoute: ChannelSessions["updateLastRoute"] = (update) => fromChannels().updateLastRoute(update);
export const readSessionUpdatedAt: ChannelSessions["readSessionUpdatedAt"] = (heard) =>
  fromChannels().readSessionUpdatedAt(heard);
export const recordSessionMetaFromInbound: ChannelSessions["recordSessionMetaFromInbound"] = (heard) =>
  fromChannels().recordSessionMetaFromInbound(heard);

export function resolveSessionStoreEntry({ store, sessionKey }: { store: Fields; sessionKey: string }): {
  normalizedKey: string;
  existing: unknown;
  legacyKeys: string[];
} {
  return { normalizedKey: sessionKey.trim(), existing: valueAt(store, [sessionKey.trim()]), legacyKeys: [] };
}
