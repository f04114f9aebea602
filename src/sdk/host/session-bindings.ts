import { Problem } from "../../core/errors.ts";
import { type Awaitable, type Fields, memoize, valueAt } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { deriveLastRoutePolicy, parseAgentSessionKey } from "../access/session-keys.ts";
import { normalizeAccountId } from "../accounts/account-id.ts";
import { type AccountPlace, accountSetting } from "../accounts/config-adapters.ts";
import type { ResolvedAgentRoute } from "../channels/routes.ts";
import { asFiniteNumber } from "../values/numbers.ts";

// A channel can tie one of its chats or threads to a session other than the one that routing picks. It keeps those
// ties itself, and registers an adapter through which its other modules read them.

interface Account {
  channel: string;
  accountId: string;
}

type Chat = Account & { conversationId: string };

export interface SessionBindingRecord extends Fields {
  bindingId: string;
  targetSessionKey: string;
  conversation: Chat;
  metadata?: Fields;
}

export interface SessionBindingAdapter extends Account {
  bind?(request: Fields & { conversation: Chat; targetSessionKey: string }): Awaitable<SessionBindingRecord | null>;
  listBySession(sessionKey: string): SessionBindingRecord[];
  resolveByConversation(chat: Chat): SessionBindingRecord | null;
  touch?(bindingId: string, at?: number): void;
  unbind?(request: Fields): Awaitable<SessionBindingRecord[]>;
}

const adaptersOf = memoize((_load: object) => new Map<string, SessionBindingAdapter>());
const keyOf = ({ channel, accountId }: Account): string => `${channel.toLowerCase()} ${normalizeAccountId(accountId)}`;

export function registerSessionBindingAdapter(adapter: SessionBindingAdapter): void {
  adaptersOf(currentLink()).set(keyOf(adapter), adapter);
}

export function unregisterSessionBindingAdapter(account: Account & { adapter?: SessionBindingAdapter }): void {
  const adapters = adaptersOf(currentLink());
  if (!account.adapter || adapters.get(keyOf(account)) === account.adapter) adapters.delete(keyOf(account));
}

/** The bindings of all the calling plugin's accounts. */
export function getSessionBindingService(): Required<Omit<SessionBindingAdapter, keyof Account>> {
  const adapters = adaptersOf(currentLink());
  return {
    async bind(request) {
      const record = await adapters.get(keyOf(request.conversation))?.bind?.(request);
      if (!record)
        throw new Problem("UNSUPPORTED", `This ${request.conversation.channel} chat cannot be bound to a session.`);
      return record;
    },
    listBySession: (sessionKey) => [...adapters.values()].flatMap((adapter) => adapter.listBySession(sessionKey)),
    resolveByConversation: (chat) => adapters.get(keyOf(chat))?.resolveByConversation(chat) ?? null,
    touch(bindingId, at) {
      for (const adapter of adapters.values()) adapter.touch?.(bindingId, at);
    },
    unbind: async (request) =>
      (await Promise.all([...adapters.values()].map((adapter) => adapter.unbind?.(request) ?? []))).flat(),
  };
}

export const isPluginOwnedSessionBindingRecord = (record?: { metadata?: Fields } | null): boolean =>
  record?.metadata?.pluginBindingOwner === "plugin";

type Routed = { route: ResolvedAgentRoute } & (Chat | { conversation: Chat });

/** The route of a chat, changed to the session that it is bound to, if any. */
export function resolveRuntimeConversationBindingRoute(input: Routed): Fields & { route: ResolvedAgentRoute } {
  const inspection = inspectConversationBinding("conversation" in input ? input.conversation : input);
  if (inspection.binding) getSessionBindingService().touch(inspection.binding.bindingId);
  return inspectRuntimeConversationBindingRoute({ route: input.route, inspection });
}

interface Inspection {
  status: "available";
  binding: SessionBindingRecord | null;
}

export const inspectConversationBinding = (chat: Chat): Inspection => ({
  status: "available",
  binding: getSessionBindingService().resolveByConversation(chat),
});

/** The same route, without counting that as a use of the binding. */
export function inspectRuntimeConversationBindingRoute(input: {
  route: ResolvedAgentRoute;
  inspection: Inspection;
}): Fields & { route: ResolvedAgentRoute } {
  const [{ route }, bindingRecord] = [input, input.inspection.binding];
  if (!bindingRecord || isPluginOwnedSessionBindingRecord(bindingRecord))
    return { bindingOwnerAvailable: true, bindingRecord, route };
  const sessionKey = bindingRecord.targetSessionKey;
  const agentId = parseAgentSessionKey(sessionKey)?.agentId ?? route.agentId;
  const lastRoutePolicy = deriveLastRoutePolicy({ ...route, sessionKey });
  const bound = { ...route, sessionKey, agentId, lastRoutePolicy, matchedBy: "binding.channel" };
  return {
    bindingOwnerAvailable: true,
    bindingRecord,
    boundSessionKey: sessionKey,
    boundAgentId: agentId,
    route: bound,
  };
}

/** In OpenClaw the config can hand a chat to an outside coding agent. Here `bindings` name agents, and the route has applied them. */
export const resolveConfiguredBindingRoute = ({
  route,
}: Routed): { bindingResolution: null; route: ResolvedAgentRoute } => ({
  bindingResolution: null,
  route,
});

export function resolveThreadBindingConversationIdFromBindingId({
  accountId,
  bindingId,
}: {
  accountId: string;
  bindingId?: string;
}): string | undefined {
  return (bindingId?.startsWith(`${accountId}:`) && bindingId.slice(accountId.length + 1).trim()) || undefined;
}

const hoursSetting =
  (key: string, usual: number) =>
  (place: AccountPlace & { channel: string }): number => {
    const layers = [
      accountSetting(place, place.channel, "threadBindings"),
      valueAt(place.cfg, ["session", "threadBindings"]),
    ];
    return (layers.flatMap((layer) => asFiniteNumber(valueAt(layer, [key])) ?? [])[0] ?? usual) * 3_600_000;
  };

export const resolveThreadBindingIdleTimeoutMsForChannel = hoursSetting("idleHours", 24);
export const resolveThreadBindingMaxAgeMsForChannel = hoursSetting("maxAgeHours", 0);

/** Keeps an account's bindings in the plugin's state, for a channel that has no store of its own for them. */
export function createAccountScopedConversationBindingManager(place: AccountPlace & { channel: string }): {
  accountId: string;
  stop(): void;
} {
  const { state } = currentLink();
  const account = { channel: place.channel, accountId: normalizeAccountId(place.accountId) };
  const stateKey = `session bindings ${keyOf(account)}`;
  const idleMs = resolveThreadBindingIdleTimeoutMsForChannel(place) || Number.POSITIVE_INFINITY;
  const all = (): SessionBindingRecord[] =>
    ((state.get(stateKey) ?? []) as SessionBindingRecord[]).filter(
      ({ usedAt }) => Date.now() - Number(usedAt) < idleMs,
    );
  const idOf = ({ conversationId }: Chat): string => `${account.accountId}:${conversationId}`;
  const find = (id: string): SessionBindingRecord | null => all().find(({ bindingId }) => bindingId === id) ?? null;
  const save = (record: SessionBindingRecord): SessionBindingRecord => {
    state.set(stateKey, [
      ...all().filter(({ bindingId }) => bindingId !== record.bindingId),
      { ...record, usedAt: Date.now() },
    ]);
    return record;
  };
  const adapter: SessionBindingAdapter = {
    ...account,
    bind: (request) =>
      save({ ...request, bindingId: idOf(request.conversation), status: "active", boundAt: Date.now() }),
    listBySession: (sessionKey) => all().filter(({ targetSessionKey }) => targetSessionKey === sessionKey),
    resolveByConversation: (chat) => find(idOf(chat)),
    touch(bindingId) {
      const record = find(bindingId);
      if (record) save(record);
    },
    unbind({ bindingId, targetSessionKey }) {
      const isMeant = (record: SessionBindingRecord): boolean =>
        record.bindingId === bindingId || record.targetSessionKey === targetSessionKey;
      const removed = all().filter(isMeant);
      state.set(
        stateKey,
        all().filter((record) => !isMeant(record)),
      );
      return removed;
    },
  };
  const adapters = adaptersOf(currentLink()).set(keyOf(account), adapter);
  return { accountId: account.accountId, stop: () => void adapters.delete(keyOf(account)) };
}

/** When a binding ends, and whether for being idle or for its age. A limit of zero is none. */
export function resolveThreadBindingLifecycle(binding: {
  record: { boundAt: number; lastActivityAt: number; idleTimeoutMs?: number; maxAgeMs?: number };
  defaultIdleTimeoutMs: number;
  defaultMaxAgeMs: number;
}): { expiresAt?: number; reason?: string } {
  const {
    boundAt,
    lastActivityAt,
    idleTimeoutMs = binding.defaultIdleTimeoutMs,
    maxAgeMs = binding.defaultMaxAgeMs,
  } = binding.record;
  const idle =
    idleTimeoutMs > 0 ? [{ expiresAt: Math.max(boundAt, lastActivityAt) + idleTimeoutMs, reason: "idle-expired" }] : [];
  const old = maxAgeMs > 0 ? [{ expiresAt: boundAt + maxAgeMs, reason: "max-age-expired" }] : [];
  return [...idle, ...old].sort((a, b) => a.expiresAt - b.expiresAt)[0] ?? {};
}

export const resolveThreadBindingFarewellText = ({ farewellText }: { farewellText?: string }): string =>
  farewellText?.trim() || "This thread is no longer tied to that session.";
