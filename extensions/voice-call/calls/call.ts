// A call as it is stored, and the one state machine that every carrier's events drive.
import type { Settings } from "../settings.ts";

/** A carrier reports an unanswered call itself. This is how long that report may take. */
const RING_REPORT_GRACE_MS = 15_000;

/** A call only ever moves forward through these. */
const STATES = ["initiated", "ringing", "active", "ended"] as const;

export type Mode = "notify" | "conversation";

export type EndReason =
  | "completed"
  | "hangup-bot"
  | "busy"
  | "no-answer"
  | "refused"
  | "failed"
  | "timeout"
  | "stale"
  | "stream-lost"
  | "handed-over";

export interface Remark {
  speaker: "bot" | "user";
  text: string;
  timestamp: number;
}

export interface Call {
  callId: string;
  provider: string;
  providerCallId?: string;
  direction: "outbound" | "inbound";
  mode: Mode;
  from: string;
  to: string;
  state: (typeof STATES)[number];
  startedAt: number;
  answeredAt?: number;
  endedAt?: number;
  endReason?: EndReason;
  /** The last thing that went wrong on the call. */
  warning?: string;
  transcript: Remark[];
  isStreamed: boolean;
  /** The gateway that holds the call. */
  gateway: string;
  /** What is said when the call is answered. */
  opening: string;
  /** Where the carrier reports on this call. */
  webhookUrl: string;
  /** Its place among the calls that may run at once. */
  slot?: string;
}

export type Change =
  | { type: "dialled" | "ringing" | "answered"; providerCallId?: string }
  | { type: "remark"; speaker: Remark["speaker"]; text: string }
  | { type: "warning"; text: string }
  | { type: "ended"; reason: EndReason };

/** The call after a change. One that is late or repeated gives the same object back. */
export function advance(call: Call, change: Change, now: number): Call {
  if (call.state === "ended") return call;
  switch (change.type) {
    case "dialled":
      return call.providerCallId ? call : { ...call, providerCallId: change.providerCallId };
    case "ringing":
    case "answered": {
      const state = change.type === "ringing" ? "ringing" : "active";
      if (STATES.indexOf(state) <= STATES.indexOf(call.state)) return call;
      const providerCallId = change.providerCallId ?? call.providerCallId;
      return { ...call, state, providerCallId, answeredAt: state === "active" ? now : undefined };
    }
    case "remark":
      return {
        ...call,
        transcript: [...call.transcript, { speaker: change.speaker, text: change.text, timestamp: now }],
      };
    case "warning":
      return { ...call, warning: change.text };
    case "ended":
      return { ...call, state: "ended", endedAt: now, endReason: change.reason };
  }
}

type Limits = Pick<Settings, "maxDurationSeconds" | "ringTimeoutMs" | "staleCallReaperSeconds">;

/** When the call is ended if nothing else ends it, and why. */
export function deadlineOf({ startedAt, answeredAt }: Call, limits: Limits): { at: number; reason: EndReason } {
  const longestMs = limits.maxDurationSeconds * 1000;
  const ringMs = Math.min(limits.ringTimeoutMs + RING_REPORT_GRACE_MS, longestMs);
  const at = answeredAt === undefined ? startedAt + ringMs : answeredAt + longestMs;
  const staleAt = startedAt + (limits.staleCallReaperSeconds * 1000 || Number.POSITIVE_INFINITY);
  if (staleAt < at) return { at: staleAt, reason: "stale" };
  return { at, reason: answeredAt === undefined ? "no-answer" : "timeout" };
}

export const longestCallMs = (limits: Limits): number =>
  limits.ringTimeoutMs + RING_REPORT_GRACE_MS + limits.maxDurationSeconds * 1000;

export type PublicCall = Omit<Call, "opening" | "webhookUrl" | "slot">;

export const publicViewOf = ({ opening: _, webhookUrl: _url, slot: _slot, ...call }: Call): PublicCall => call;

/** The E.164 form of a number as people and carriers write it. A withheld number or a SIP address has none. */
export function phoneNumberIn(text: string): string | undefined {
  const digits = /^\+?([1-9]\d{1,14})$/.exec(text.replace(/[\s().-]/g, ""))?.[1];
  return digits && `+${digits}`;
}
