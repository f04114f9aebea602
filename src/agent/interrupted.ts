import type { Caller } from "../core/caller.ts";
import { type ErrorCode, isProblem } from "../core/errors.ts";
import { type Message, writtenAnswer } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { paragraphs } from "./prompt.ts";

/** The message itself may be the cause of these, and would then make every later turn fail too. */
const REFUSALS: ErrorCode[] = ["BAD_INPUT", "LIMIT_EXCEEDED", "UPSTREAM_FAILED"];

const AUTHOR = "gateway";

export interface InterruptedTurn {
  caller: Caller;
  /** Starts with the user's message, if the model never got as far as a tool call. */
  unsaved: Message[];
  spoken: string;
  systemEvents?: string;
}

/**
 * What the session keeps of a turn that was stopped or failed. It ends in an answer, so that the model does not take
 * the request up again unasked, and because some models insist on taking turns.
 */
export function remainsOf({ caller, unsaved, spoken, systemEvents }: InterruptedTurn, error: unknown): Message[] {
  const note = isProblem(error, "CANCELLED") ? "[This answer was stopped.]" : "[This answer failed before its end.]";
  const ending = writtenAnswer([{ type: "text", text: paragraphs(spoken, note) }], AUTHOR);
  const isRefused = !spoken && REFUSALS.some((code) => isProblem(error, code));
  const isDropped = unsaved[0]?.role === "user" && (isRefused || caller.trigger === "heartbeat");
  if (!isDropped) return [...unsaved, ending];
  return systemEvents ? [{ role: "user", content: systemEvents, timestamp: Date.now() }, ending] : [];
}

/**
 * The turn that an earlier attempt at this run stored, if it got as far as the model's answer. Anything less is taken
 * out of the transcript, so that the next attempt is the only one there.
 */
export async function recoverTurn(
  { sessions }: Host,
  sessionKey: string,
  runId: string,
): Promise<{ sessionId: string; messages: Message[] } | undefined> {
  const session = await sessions.find(sessionKey);
  if (!session) return undefined;
  const messages = await sessions.messagesOfRun(session.id, runId);
  const last = messages.at(-1);
  if (last?.role === "assistant" && last.provider !== AUTHOR) return { sessionId: session.id, messages };
  if (last) await sessions.forgetRun(session.id, runId);
  return undefined;
}
