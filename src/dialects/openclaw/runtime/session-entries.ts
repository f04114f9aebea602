import { promises as fs } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { agentIdOfSessionKey, listAgents, requireAgent } from "../../../agent/agents.ts";
import { readText } from "../../../config/document.ts";
import { resolveUserPath } from "../../../config/paths.ts";
import { KeyedQueue } from "../../../core/keyed-queue.ts";
import { type Awaitable, type Fields, valueAt } from "../../../core/values.ts";
import { type Session, transcriptsDirOf } from "../../../store/sessions.ts";
import type { PluginLink } from "../../link.ts";
import { changedSettings, entryOf, type SessionEntry } from "./session-facts.ts";

export type SessionStore = Record<string, SessionEntry>;

export interface OfAgent {
  agentId?: string;
  storePath?: string;
}

export type SessionPlace = OfAgent & { sessionKey: string };

export interface Patch extends SessionPlace {
  /** Gives the fields to change, or nothing to leave the entry alone. */
  update(entry: SessionEntry, context: { existingEntry?: SessionEntry }): Awaitable<SessionEntry | null | undefined>;
  /** What `update` starts from when there is no entry. */
  fallbackEntry?: SessionEntry;
  replaceEntry?: boolean;
  assertCommitAllowed?(): void;
}

/** An entry shows the gateway's own session. The fields that only plugins know are kept in a JSON file. */
export interface SessionRuntime {
  resolveStorePath(store?: string, options?: { agentId?: string }): string;
  resolveSessionFilePath(sessionId: string, entry?: { sessionFile?: string }, options?: { agentId?: string }): string;
  getSessionEntry(place: SessionPlace): SessionEntry | undefined;
  listSessionEntries(of?: OfAgent): { sessionKey: string; entry: SessionEntry }[];
  patchSessionEntry(patch: Patch): Promise<SessionEntry | null>;
  upsertSessionEntry(place: SessionPlace & { entry: SessionEntry }): Promise<void>;
  /** Ends the session, and keeps its transcript. */
  deleteSessionEntry(place: SessionPlace & { expectedSessionId?: string }): Promise<boolean>;
  loadSessionStore(storePath?: string): SessionStore;
  saveSessionStore(storePath: string, store: SessionStore): Promise<void>;
  updateSessionStore<Result>(storePath: string, change: (store: SessionStore) => Awaitable<Result>): Promise<Result>;
}

type Change = [sessionKey: string, before: SessionEntry | undefined, after: SessionEntry | undefined];

const updates = new KeyedQueue();
const writes = new KeyedQueue();

/** Each store as it was handed out, so that saving it changes only what the plugin changed. */
const asLoaded = new WeakMap<SessionStore, SessionStore>();

const notesIn = (file: string): SessionStore => JSON.parse(readText(file)?.trim() || "{}");

const entryIn = (store: SessionStore, key: string): SessionEntry | undefined =>
  valueAt(store, [key]) as SessionEntry | undefined;

function sessionsDirOf(link: PluginLink, agentId: string = requireAgent(link.config()).id): string {
  return transcriptsDirOf(link.paths.stateDir, agentId);
}

/** Where OpenClaw would keep a transcript. Most plugins use it as a name. Only a context engine finds a file there. */
export function sessionFileOf(link: PluginLink, sessionId: string, agentId?: string): string {
  return path.join(sessionsDirOf(link, agentId), `${path.basename(sessionId)}.jsonl`);
}

function sessionsNow(link: PluginLink, key?: string): Session[] {
  const sessions = link.sessionsNow?.(key);
  if (!sessions) {
    link.warn(
      "Its reads of session entries show only what plugins noted. They show the gateway's sessions in the gateway's own process, on SQLite.",
    );
  }
  return sessions ?? [];
}

function withChanges(noted: SessionEntry | undefined, before: SessionEntry, after: SessionEntry): SessionEntry {
  const changed = Object.keys({ ...before, ...after }).filter((name) => !isDeepStrictEqual(before[name], after[name]));
  return { ...noted, ...Object.fromEntries(changed.map((name): [string, unknown] => [name, after[name]])) };
}

/** A new model or thinking level is the gateway's to follow. An entry that goes, or takes a new id, ends its session. */
async function commit({ host }: PluginLink, file: string, changes: Change[]): Promise<void> {
  const noted = notesIn(file);
  for (const [key, before = {}, after] of changes) {
    // An id that the plugin chose before the gateway opened the session still means that session.
    const knownIds = [before.sessionId, entryIn(noted, key)?.sessionId];
    const isRenewed =
      before.sessionId !== undefined && (!after || !knownIds.includes(after.sessionId ?? before.sessionId));
    if (isRenewed) await host.agent.endSession(key, String(before.sessionId));
    const settings = after && changedSettings(isRenewed ? {} : before, after);
    if (settings && Object.keys(settings).length > 0) await host.agent.configureSession(key, settings);
  }
  await writes.enqueue(file, async () => {
    const { default: writeFileAtomic } = await import("write-file-atomic");
    const notes = new Map<string, Fields | undefined>(Object.entries(notesIn(file)));
    for (const [key, before = {}, after] of changes)
      notes.set(key, after && withChanges(notes.get(key), before, after));
    await fs.mkdir(path.dirname(file), { recursive: true });
    await writeFileAtomic(file, JSON.stringify(Object.fromEntries(notes), null, 2), { mode: 0o600 });
  });
}

export function sessionRuntime(link: PluginLink): SessionRuntime {
  const resolveStorePath: SessionRuntime["resolveStorePath"] = (store, options) => {
    const agentId = options?.agentId ?? requireAgent(link.config()).id;
    return typeof store === "string" && store
      ? resolveUserPath(store.replaceAll("{agentId}", agentId))
      : path.join(sessionsDirOf(link, agentId), "sessions.json");
  };
  const usualFileOf = (agentId?: string): string =>
    resolveStorePath(valueAt(link.config(), ["session", "store"]) as string | undefined, { agentId });
  const fileOf = ({ storePath, agentId, sessionKey = "" }: Partial<SessionPlace>): string =>
    typeof storePath === "string" ? storePath : usualFileOf(agentId ?? agentIdOfSessionKey(sessionKey));

  /** A file of the plugin's own has none. */
  const agentsOf = (file: string): string[] =>
    listAgents(link.config())
      .map(({ id }) => id)
      .filter((agentId) => file === usualFileOf(agentId) || file === resolveStorePath(undefined, { agentId }));

  function loadSessionStore(storePath?: string): SessionStore {
    const file = fileOf({ storePath });
    return storeOf(file, agentsOf(file).length > 0 ? sessionsNow(link) : []);
  }

  function storeOf(file: string, sessions: Session[]): SessionStore {
    const [store, agentIds] = [notesIn(file), agentsOf(file)];
    for (const session of sessions) {
      if (agentIds.includes(session.agentId)) store[session.key] = entryOf(session, store[session.key]);
    }
    asLoaded.set(store, structuredClone(store));
    return store;
  }

  async function saveSessionStore(storePath: string, store: SessionStore): Promise<void> {
    const file = fileOf({ storePath });
    // What a store made elsewhere leaves out, it may never have seen.
    const seen = asLoaded.get(store) ?? notesIn(file);
    const changes = Object.keys({ ...seen, ...store })
      .map((key): Change => [key, entryIn(seen, key), entryIn(store, key)])
      .filter(([, before, after]) => !isDeepStrictEqual(before, after));
    await commit(link, file, changes);
    asLoaded.set(store, structuredClone(store));
  }

  function combined(place: SessionPlace, session?: Session): SessionEntry | undefined {
    const noted = entryIn(notesIn(fileOf(place)), place.sessionKey);
    return session ? entryOf(session, noted) : noted;
  }

  const withEntry = <Result>(place: SessionPlace, use: (entry?: SessionEntry) => Promise<Result>): Promise<Result> =>
    updates.enqueue(fileOf(place), async () =>
      use(combined(place, await link.host.agent.findSession(place.sessionKey))),
    );

  const patchSessionEntry: SessionRuntime["patchSessionEntry"] = (patch) =>
    withEntry(patch, async (existingEntry) => {
      const base = existingEntry ?? patch.fallbackEntry;
      if (!base) return null;
      const fields = await patch.update(structuredClone(base), { existingEntry: structuredClone(existingEntry) });
      if (!fields) return existingEntry ?? null;
      patch.assertCommitAllowed?.();
      const after = patch.replaceEntry ? { sessionId: base.sessionId, ...fields } : { ...base, ...fields };
      await commit(link, fileOf(patch), [[patch.sessionKey, existingEntry, after]]);
      return after;
    });

  return {
    ...{ resolveStorePath, loadSessionStore, saveSessionStore, patchSessionEntry },
    resolveSessionFilePath: (sessionId, entry, options) =>
      entry?.sessionFile ?? sessionFileOf(link, sessionId, options?.agentId),
    getSessionEntry: (place) => combined(place, sessionsNow(link, place.sessionKey ?? "")[0]),
    listSessionEntries: (of = {}) =>
      Object.entries(loadSessionStore(fileOf(of))).map(([sessionKey, entry]) => ({ sessionKey, entry })),
    async upsertSessionEntry({ entry, ...place }) {
      await patchSessionEntry({ ...place, fallbackEntry: entry, replaceEntry: true, update: () => entry });
    },
    deleteSessionEntry: (place) =>
      withEntry(place, async (entry) => {
        const { expectedSessionId = entry?.sessionId } = place;
        if (!entry || entry.sessionId !== expectedSessionId) return false;
        await commit(link, fileOf(place), [[place.sessionKey, entry, undefined]]);
        return true;
      }),
    updateSessionStore(storePath, change) {
      const file = fileOf({ storePath });
      return updates.enqueue(file, async () => {
        const store = storeOf(file, agentsOf(file).length > 0 ? await link.host.agent.listSessions() : []);
        const result = await change(store);
        await saveSessionStore(file, store);
        return result;
      });
    },
  };
}
