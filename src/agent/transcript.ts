import type { Caller } from "../core/caller.ts";
import type { HookEvent } from "../core/hook-events.ts";
import { announce, fire, type HookContext, hasHook } from "../core/hooks.ts";
import type { Message } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import type { Session } from "../store/sessions.ts";
import { staleBefore } from "./expiry.ts";

/** The caller's session, which is started, with `earlier` as its history, if there is none. */
export async function openSession(host: Host, caller: Caller, earlier: readonly Message[] = []): Promise<Session> {
  const { session, isNew } = await host.sessions.open(caller.sessionKey, caller.agentId);
  if (!isNew) return session;
  const inSession = { ...caller, sessionId: session.id };
  await fire(host, "sessionStart", { sessionId: session.id, sessionKey: session.key }, inSession);
  if (earlier.length > 0) await writeTranscript(host, inSession, session, earlier);
  return session;
}

/** Ends the caller's session, so that the next message starts a new one. Resolves to what observers want said. */
export async function endSession(host: Host, caller: Caller, reason: "new" | "reset"): Promise<string[]> {
  const session = await host.sessions.find(caller.sessionKey);
  const context = { ...caller, sessionId: session?.id };
  const details = { sessionEntry: session && { sessionId: session.id }, commandSource: caller.conversation?.channel };
  const notes = await announce(host, `command:${reason}`, details, context);
  if (!session) return notes;

  const isObserved = hasHook(host, "beforeReset") || hasHook(host, "sessionEnd");
  const messages = isObserved ? (await host.sessions.transcript(session.id)).map(({ message }) => message) : [];
  await fire(host, "beforeReset", { messages, reason }, context);
  await host.sessions.end(session.id);
  host.activity.emit("broadcast", "session.ended", { sessionKey: caller.sessionKey });
  await fire(host, "sessionEnd", endingOf(session, messages.length, reason), context);
  return notes;
}

/** Ends the caller's session if `session.reset` says that it has been idle for too long, or is from an earlier day. */
export async function endIfStale(host: Host, caller: Caller): Promise<void> {
  const limit = staleBefore(host.config.current, caller);
  const session = limit === undefined ? undefined : await host.sessions.find(caller.sessionKey);
  if (limit && session && session.updatedAt < limit) await endSession(host, caller, "reset");
}

function endingOf({ id, key, createdAt }: Session, messageCount: number, reason: string): HookEvent<"sessionEnd"> {
  return { sessionId: id, sessionKey: key, messageCount, reason, durationMs: Date.now() - createdAt };
}

/** Deletes all that is kept under the caller's session key, or only ends the session. Says whether there was any. */
export async function discardSession(
  host: Host,
  caller: HookContext & { sessionKey: string },
  keepTranscript = false,
): Promise<boolean> {
  const session = await host.sessions.find(caller.sessionKey);
  const messages = session && hasHook(host, "sessionEnd") ? await host.sessions.transcript(session.id) : [];
  if (session) await host.sessions.end(session.id);
  const wasThere = keepTranscript ? Boolean(session) : await host.sessions.delete(caller.sessionKey);
  if (session) {
    await fire(host, "sessionEnd", endingOf(session, messages.length, "deleted"), { ...caller, sessionId: session.id });
  }
  return wasThere;
}

/** Stores messages as the transcript hooks leave them. */
export async function writeTranscript(
  host: Host,
  caller: Caller,
  session: Session,
  messages: readonly Message[],
): Promise<void> {
  const kept: Message[] = [];
  for (let message of messages) {
    if (message.role === "toolResult" && hasHook(host, "toolResultPersist")) {
      const { toolName, toolCallId } = message;
      message = (await fire(host, "toolResultPersist", { toolName, toolCallId, message }, caller)).message;
    }
    const verdict =
      hasHook(host, "beforeMessageWrite") && (await fire(host, "beforeMessageWrite", { message }, caller));
    if (!verdict) kept.push(message);
    else if (verdict.block !== true) kept.push(verdict.message);
  }
  await host.sessions.append(session.id, kept, caller.runId);
}
