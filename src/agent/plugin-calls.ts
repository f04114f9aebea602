import type { Caller } from "../core/caller.ts";
import { waitAtMost } from "../core/deadline.ts";
import { Problem } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import type { Scope } from "../core/scope.ts";
import { memoize, randomId } from "../core/values.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { allowedModelRef } from "../models/allowed.ts";
import { parseThinkingLevel } from "../models/thinking.ts";
import type { Session, SessionSettings } from "../store/sessions.ts";
import { locateSession } from "./agents.ts";
import { summariseOlderTurns } from "./context/compaction.ts";
import * as memory from "./context/memory.ts";
import { notesDirOf } from "./context/notes.ts";
import { compactionRequestFor } from "./context/on-request.ts";
import * as beats from "./heartbeat/beats.ts";
import { type RunTarget, separateFolder } from "./run-target.ts";
import { deliveryTargetOf, oweReport, reportOf } from "./subagents/report.ts";
import { type Errand, type Outcome, subagentsOf } from "./subagents/runs.ts";
import { enqueueSystemEvent } from "./system-events.ts";
import { discardSession, openSession } from "./transcript.ts";
import { runTurn, type TurnRequest, type TurnResult } from "./turn.ts";
import { speakUp } from "./unprompted.ts";
import { ownsStream, type PluginEvent, tellWatchers } from "./watchers.ts";

/** A plugin that starts a turn from a turn's hook would otherwise go on until memory ran out. */
const MOST_TURNS_AT_ONCE = 64;

interface Target {
  sessionKey?: string;
  agentId?: string;
}

const turnsOf = memoize((_scope: Scope) => ({ inFlight: 0 }));

function callerAt({ host }: Asker, { sessionKey, agentId }: Target): Caller {
  return {
    origin: "plugin",
    isOwner: false,
    trigger: "plugin",
    ...locateSession(host.config.current, sessionKey, agentId),
  };
}

/** Runs a turn and gives its answer, which goes to no chat. Without a session key, nothing of it is kept. */
export async function run(asker: Asker, target: RunTarget, request: Omit<TurnRequest, "caller">): Promise<TurnResult> {
  const { host, scope } = asker;
  const caller = {
    ...callerAt(asker, { ...target, sessionKey: target.sessionKey ?? `plugin:${scope.id}:${randomId()}` }),
    isOwner: target.isOwner === true,
    workspaceDir: separateFolder(host, target.workspaceDir),
    onlyTools: target.onlyTools,
    grant: target.grant,
  };
  const turns = turnsOf(scope);
  if (turns.inFlight >= MOST_TURNS_AT_ONCE) {
    throw new Problem("LIMIT_EXCEEDED", `${scope.title} already has ${MOST_TURNS_AT_ONCE} turns running.`);
  }
  turns.inFlight++;
  try {
    return await runTurn(host, { ...request, caller });
  } finally {
    turns.inFlight--;
    if (!target.sessionKey) await discardSession(host, caller);
  }
}

/** With `deliver`, the answer goes to the chat that the session last heard from. */
export async function spawn(
  asker: Asker,
  { deliver, grant, ...errand }: Omit<Errand, "parent"> & Pick<Caller, "grant"> & { deliver?: boolean },
): Promise<{ runId: string; sessionKey: string }> {
  const { host, scope } = asker;
  const { sessionKey: own } = callerAt(asker, errand);
  const conversation = errand.sessionKey ? (await host.sessions.find(own))?.settings.conversation : undefined;
  const parent = {
    ...callerAt(asker, { agentId: errand.agentId, sessionKey: `plugin:${scope.id}` }),
    conversation,
    grant,
  };
  const child = await subagentsOf(host).spawn({ ...errand, parent });
  if (deliver) {
    const speaker = { ...parent, sessionKey: child.sessionKey };
    await oweReport(host, child, async (outcome) => {
      const text = outcome.status === "ok" ? outcome.text : reportOf(child, outcome);
      await speakUp(host, speaker, await deliveryTargetOf(host, child), { text, mediaUrls: outcome.mediaUrls });
    });
  }
  return { runId: child.runId, sessionKey: child.sessionKey };
}

/** After `timeoutMs` it answers `timeout`, and the run goes on. */
export async function waitFor({ host }: Asker, runId: string, timeoutMs?: number): Promise<Outcome> {
  const child = subagentsOf(host).find(runId);
  if (!child)
    throw new Problem("NOT_FOUND", `There is no subagent run ${runId}. Old runs are forgotten, and all in a restart.`);
  await waitAtMost(child.done, timeoutMs ?? Number.POSITIVE_INFINITY);
  return child.outcome ?? { status: "timeout" };
}

export async function messages(asker: Asker, sessionKey: string, limit?: number): Promise<Message[]> {
  const session = await asker.host.sessions.find(callerAt(asker, { sessionKey }).sessionKey);
  return session ? (await asker.host.sessions.transcript(session.id, { limit })).map(({ message }) => message) : [];
}

export async function deleteSession(asker: Asker, sessionKey: string, keepTranscript?: boolean): Promise<void> {
  if (!sessionKey) throw new Problem("BAD_INPUT", "deleteSession needs a sessionKey.");
  await discardSession(asker.host, callerAt(asker, { sessionKey }), keepTranscript);
}

export function findSession({ host }: Asker, sessionKey: string): Promise<Session | undefined> {
  return host.sessions.find(sessionKey);
}

export async function listSessions({ host }: Asker, isShown = (_key: string) => true): Promise<Session[]> {
  return (await host.sessions.list({ limit: Number.MAX_SAFE_INTEGER })).filter(({ key }) => isShown(key));
}

/** Ends the session, if it is still the one that the plugin saw. Its transcript stays. */
export async function endSession(asker: Asker, sessionKey: string, sessionId: string): Promise<void> {
  if ((await findSession(asker, sessionKey))?.id === sessionId) await deleteSession(asker, sessionKey, true);
}

/** Does what `/model` and `/think` do. A setting that is present and undefined goes back to the default. */
export async function configureSession(
  asker: Asker,
  sessionKey: string,
  settings: Pick<SessionSettings, "model" | "thinking">,
): Promise<void> {
  const [{ host }, caller, patch] = [asker, callerAt(asker, { sessionKey }), { ...settings }];
  if (patch.model) patch.model = await allowedModelRef(host, patch.model, caller.agentId);
  if (patch.thinking && !parseThinkingLevel(patch.thinking)) {
    throw new Problem("BAD_INPUT", `There is no thinking level "${patch.thinking}".`);
  }
  await host.sessions.configure(await openSession(host, caller), patch);
}

/** For a context engine that leaves the summarising to the gateway. */
export async function summarise(asker: Asker, sessionKey: string, instructions?: string): Promise<boolean> {
  const request = await compactionRequestFor(asker.host, callerAt(asker, { sessionKey }), instructions);
  return request !== undefined && summariseOlderTurns(asker.host, request);
}

export async function notesDir(asker: Asker, caller: Partial<Caller>): Promise<string> {
  return notesDirOf(asker.host, {
    ...callerAt(asker, caller),
    isOwner: caller.isOwner === true,
    conversation: caller.conversation,
    workspaceDir: caller.workspaceDir,
  });
}

export const memoryStatus = ({ host }: Asker, agentId?: string) => memory.memoryStatus(host, agentId);
export const memoryIndex = ({ host }: Asker, agentId?: string) => memory.indexMemory(host, agentId);
export const memorySearch = ({ host }: Asker, query: string, agentId?: string) =>
  memory.searchMemory(host, query, agentId);

export function enqueueEvent(asker: Asker, text: string, target: Target): Promise<void> {
  return enqueueSystemEvent(asker.host, callerAt(asker, target).sessionKey, text);
}

export async function announce(
  { host, scope }: Asker,
  { runId, sessionKey }: { runId: string; sessionKey?: string },
  { stream, data }: Omit<PluginEvent, "type">,
): Promise<void> {
  if (!ownsStream(scope.id, stream)) throw new Problem("REFUSED", `The stream "${stream}" is not ${scope.title}'s.`);
  tellWatchers(host, { type: "plugin", stream, data: { ...data, pluginId: scope.id } }, { runId, sessionKey });
}

export async function requestHeartbeat({ host }: Asker, wake: beats.Wake & { coalesceMs?: number }): Promise<void> {
  beats.requestHeartbeat(host, wake);
}

export function runHeartbeat({ host }: Asker, wake: beats.Wake): Promise<beats.BeatResult> {
  return beats.runHeartbeat(host, wake);
}
