import * as v from "valibot";
import { optionalText, positiveInteger } from "../config/setting.ts";
import type { TurnEvent } from "../core/activity.ts";
import { isProblem, messageOf } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import type { ImagePart, Message } from "../core/messages.ts";
import { type Fields, randomId } from "../core/values.ts";
import type { MethodCall } from "../gateway/endpoints.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";
import { locateSession, operatorCaller } from "./agents.ts";
import { turnsOf } from "./turns.ts";
import { type ChatAnswer, chat } from "./webchat.ts";

const IDEMPOTENCY_TTL_MS = 10 * 60_000;

const place = { sessionKey: optionalText, agentId: optionalText };

const Place = v.object(place);
const History = v.object({ ...place, limit: v.optional(positiveInteger, 200), before: v.optional(positiveInteger) });
const Say = v.object({
  ...place,
  message: v.string(),
  model: optionalText,
  thinking: optionalText,
  extraSystemPrompt: optionalText,
  idempotencyKey: optionalText,
  attachments: v.optional(
    v.array(v.object({ mimeType: v.pipe(v.string(), v.startsWith("image/")), content: v.string() })),
    [],
  ),
});

function say(host: Host, params: Fields): { runId: string; sessionKey: string; isKeyed: boolean; run: Run } {
  const { message, sessionKey, agentId, idempotencyKey, attachments, ...options } = parseInput(
    Say,
    params,
    "The request",
  );
  const caller = { ...operatorCaller(host.config.current, sessionKey, agentId), runId: idempotencyKey ?? randomId() };
  const images = attachments.map(({ mimeType, content }): ImagePart => ({ type: "image", mimeType, data: content }));
  return {
    runId: caller.runId,
    sessionKey: caller.sessionKey,
    isKeyed: idempotencyKey !== undefined,
    run: (onEvent, signal) => chat(host, { ...options, caller, text: message, images, onEvent, signal }),
  };
}

type Run = (onEvent: (event: TurnEvent) => void, signal?: AbortSignal) => Promise<ChatAnswer>;

/** Answers when the turn has ended, and meanwhile sends its events to this client as `turn`. */
export async function agent(host: Host, params: Fields, { emit, signal }: MethodCall): Promise<Fields> {
  const { runId, sessionKey, run } = say(host, params);
  const { replies, turn, text } = await run((event) => emit("turn", { runId, sessionKey, ...event }), signal);
  const result = { payloads: replies, meta: { model: turn?.model, usage: turn?.usage, isCutOff: turn?.isCutOff } };
  return { runId, sessionKey, status: "ok", text, result };
}

/** Answers at once. The turn goes on without this client, and every client gets its `chat` events. */
export async function send(host: Host, params: Fields): Promise<Fields> {
  const { runId, sessionKey, isKeyed, run } = say(host, params);
  const isRepeat = isKeyed && !(await new Records(host.db, "chat-runs").add(runId, true, IDEMPOTENCY_TTL_MS));
  if (isRepeat) return { runId, status: "in_flight" };

  let [seq, soFar] = [0, ""];
  const tell = (state: string, rest: Fields): void =>
    void host.activity.emit("broadcast", "chat", { runId, sessionKey, seq: ++seq, state, ...rest });
  const saying = (text: string): Fields => ({
    role: "assistant",
    content: [{ type: "text", text }],
    timestamp: Date.now(),
  });
  run((event) => {
    if (event.type !== "text") return void host.activity.emit("broadcast", "agent", { runId, sessionKey, ...event });
    soFar += event.text;
    tell("delta", { deltaText: event.text, message: saying(soFar) });
  }).then(
    ({ text, replies }) => tell("final", { message: saying(text), replies }),
    (error: unknown) =>
      tell(isProblem(error, "CANCELLED") ? "aborted" : "error", { errorMessage: host.log.redact(messageOf(error)) }),
  );
  return { runId, status: "started" };
}

export async function abort(host: Host, params: Fields): Promise<{ aborted: boolean }> {
  const { sessionKey, agentId } = parseInput(Place, params, "The request");
  return { aborted: await turnsOf(host).stop(locateSession(host.config.current, sessionKey, agentId).sessionKey) };
}

/** The newest messages. Passing `before` from one answer to the next pages backwards. */
export async function history(
  host: Host,
  params: Fields,
): Promise<{ sessionKey: string; sessionId?: string; messages: Message[]; before?: number }> {
  const { sessionKey: key, agentId, limit, before } = parseInput(History, params, "The request");
  const { sessionKey } = locateSession(host.config.current, key, agentId);
  const session = await host.sessions.find(sessionKey);
  const stored = session ? await host.sessions.transcript(session.id, { limit, before }) : [];
  const messages = stored.map(({ message }) => message);
  return { sessionKey, sessionId: session?.id, messages, before: stored.length === limit ? stored[0]?.id : undefined };
}
