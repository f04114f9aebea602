import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { type Fields, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import type { Call, EndReason } from "../calls/call.ts";

export interface Webhook {
  /** The address that the carrier may have used, with its query. */
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Turns are numbered, so that a report on an earlier one is not taken for the latest. */
export interface Utterance {
  turn: number;
  text: string;
}

export type CarrierEvent = {
  callId: string;
  providerCallId?: string;
  /** Set on the event that announces an inbound call. */
  incoming?: { from: string; to: string };
} & (
  | { type: "ringing" | "answered" }
  /** Nothing happened, and the carrier asks what to do next. */
  | { type: "waiting" }
  | { type: "spoken"; turn?: number }
  | { type: "heard"; text: string; turn?: number }
  | { type: "ended"; reason: EndReason }
);

export type Cue =
  | ({ type: "say"; call: Call } & Utterance)
  | { type: "listen" | "wait"; call: Call; turn: number }
  | { type: "ask-again"; call: Call }
  | { type: "stream"; call: Call; url: string; token: string }
  | { type: "hang-up" | "refuse" };

/** One carrier's JSON frames on a media stream. All of them send audio as `{event: "media", media: {payload}}`. */
export interface StreamProtocol {
  readStart(frame: Fields): { token: unknown; streamId?: unknown };
  play(payload: string, streamId: unknown): Fields;
  clear(streamId: unknown): Fields;
}

/** A carrier is steered either by the scripts that answer its webhooks, or by commands to its API. */
export interface Carrier {
  isSigned(webhook: Webhook): boolean;
  /** The event, and a key that is the same for each delivery of it. Events of no interest give nothing. */
  read(webhook: Webhook): { key: string; event: CarrierEvent } | undefined;
  /** Resolves to the carrier's id for the call. */
  dial(call: Call): Promise<string>;
  /** Dials, says the opening words and hangs up, all without a webhook. */
  announce?(call: Call): Promise<string>;
  say(call: Call, utterance: Utterance): Promise<void>;
  hangUp(call: Call): Promise<void>;
  script?(event: CarrierEvent, cue: Cue): string | undefined;
  /** Runs once for each event that moves a call to another state. */
  command?(event: CarrierEvent, cue: Cue): Promise<void>;
  stream?: StreamProtocol;
}

export const API_TIMEOUT_MS = 20_000;

export const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Derived from the carrier's id, so that every event of an inbound call names it without a look-up. */
export const inboundCallId = (providerCallId: string): string => `in-${digestOf(providerCallId).slice(0, 24)}`;

/** For a hang-up: these statuses mean that the call is over already. */
export function unlessStatus(...statuses: number[]): (error: unknown) => void {
  return (error) => {
    if (!statuses.includes(valueAt(error, ["status"]) as number)) throw error;
  };
}
