import { createPublicKey, type KeyObject, verify } from "node:crypto";
import { safeParseJson } from "openclaw/plugin-sdk/gateway-runtime";
import { type Fields, Problem, parseInput, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { callProviderForJson } from "openclaw/plugin-sdk/provider-http";
import * as v from "valibot";
import type { Call, EndReason } from "../calls/call.ts";
import { credential, type Settings } from "../settings.ts";
import { API_TIMEOUT_MS, type Carrier, type CarrierEvent, inboundCallId, unlessStatus } from "./carrier.ts";

const TIMESTAMP_TOLERANCE_SECONDS = 300;
const SHORTEST_RING_SECONDS = 5;
const SHORTEST_TIME_LIMIT_SECONDS = 30;

const ENDINGS = new Map<unknown, EndReason>([
  ["user_busy", "busy"],
  ["call_rejected", "busy"],
  ["timeout", "no-answer"],
  ["no_answer", "no-answer"],
  ["originator_cancel", "no-answer"],
  ["time_limit", "timeout"],
  ["not_found", "failed"],
]);

const text = v.nullish(v.string(), "");
const Envelope = v.object({
  data: v.object({
    id: v.string(),
    event_type: v.string(),
    payload: v.looseObject({ call_control_id: text, client_state: text }),
  }),
});

/** Telnyx hands a call's `client_state` back with each of its events. */
const clientState = (callId: string, turn = 0): string => Buffer.from(`${callId} ${turn}`).toString("base64");

function eventIn({ event_type, payload }: v.InferOutput<typeof Envelope>["data"]): CarrierEvent | undefined {
  const [named, turn] = Buffer.from(payload.client_state, "base64").toString().split(" ");
  const ids = { callId: named || inboundCallId(payload.call_control_id), providerCallId: payload.call_control_id };
  switch (event_type) {
    case "call.initiated": {
      const incoming = { from: String(payload.from), to: String(payload.to) };
      return { ...ids, type: "ringing", incoming: payload.direction === "incoming" ? incoming : undefined };
    }
    case "call.answered":
      // Another program's outbound call on the same connection is not ours to hang up.
      return named ? { ...ids, type: "answered" } : undefined;
    case "call.speak.ended":
      return { ...ids, type: "spoken", turn: Number(turn) };
    case "call.transcription": {
      const { is_final, transcript = "" } = (payload.transcription_data ?? {}) as Fields;
      return is_final ? { ...ids, type: "heard", text: String(transcript) } : undefined;
    }
    case "call.hangup":
      return { ...ids, type: "ended", reason: ENDINGS.get(payload.hangup_cause) ?? "completed" };
    default:
      return undefined;
  }
}

function publicKeyOf(base64: string): KeyObject {
  const bytes = Buffer.from(base64, "base64");
  if (bytes.length !== 32) {
    throw new Problem("CONFIG_INVALID", "telnyx.publicKey is not 32 bytes in base64", {
      fix: "Copy the public key from the Telnyx portal.",
    });
  }
  return createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: bytes.toString("base64url") } });
}

export function telnyx(settings: Settings): Carrier {
  const { language, ringTimeoutMs, maxDurationSeconds, skipSignatureVerification } = settings;
  const { baseUrl } = settings.telnyx;
  const headers = { authorization: `Bearer ${credential(settings, "telnyx", "apiKey")}` };
  const connectionId = credential(settings, "telnyx", "connectionId");
  const isKeyless = skipSignatureVerification && !settings.telnyx.publicKey;
  const publicKey = isKeyless ? undefined : publicKeyOf(credential(settings, "telnyx", "publicKey"));

  const post = <Answer>(path: string, body: Fields): Promise<Answer> =>
    callProviderForJson("Telnyx", { baseUrl, path, headers, body, timeoutMs: API_TIMEOUT_MS });
  const act = ({ providerCallId = "" }: Pick<Call, "providerCallId">, action: string, body: Fields = {}) =>
    post<void>(`/calls/${encodeURIComponent(providerCallId)}/actions/${action}`, body);
  const say: Carrier["say"] = (call, { text, turn }) =>
    act(call, "speak", { payload: text, voice: "female", language, client_state: clientState(call.callId, turn) });
  const hangUp = (call: Pick<Call, "providerCallId">): Promise<void> =>
    act(call, "hangup").catch(unlessStatus(404, 422));

  return {
    isSigned({ headers, body }) {
      const timestamp = String(headers["telnyx-timestamp"]);
      const signature = Buffer.from(String(headers["telnyx-signature-ed25519"]), "base64");
      const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= TIMESTAMP_TOLERANCE_SECONDS;
      return (
        isFresh && publicKey !== undefined && verify(null, Buffer.from(`${timestamp}|${body}`), publicKey, signature)
      );
    },
    read({ body }) {
      const { data } = parseInput(Envelope, safeParseJson(body), "The webhook");
      const event = eventIn(data);
      return event && { key: data.id, event };
    },
    async dial({ callId, from, to, webhookUrl }) {
      const { data } = await post<{ data: { call_control_id: string } }>("/calls", {
        ...{ connection_id: connectionId, from, to, webhook_url: webhookUrl },
        command_id: callId,
        client_state: clientState(callId),
        timeout_secs: Math.max(Math.ceil(ringTimeoutMs / 1000), SHORTEST_RING_SECONDS),
        time_limit_secs: Math.max(maxDurationSeconds, SHORTEST_TIME_LIMIT_SECONDS),
      });
      return data.call_control_id;
    },
    say,
    hangUp,
    async command(event, cue) {
      if (event.incoming) {
        if (cue.type === "refuse") return act(event, "reject", { cause: "CALL_REJECTED" });
        return act(event, "answer", { client_state: clientState(event.callId) });
      }
      if (event.type !== "answered") return;
      if (cue.type === "hang-up") return hangUp(event);
      if (cue.type === "stream") {
        return act(event, "streaming_start", {
          stream_url: cue.url,
          stream_track: "inbound_track",
          stream_codec: "PCMU",
          stream_bidirectional_mode: "rtp",
          stream_bidirectional_codec: "PCMU",
          stream_bidirectional_target_legs: "self",
          custom_parameters: [{ name: "token", value: cue.token }],
        });
      }
      if (cue.type !== "say") return;
      if (cue.call.mode === "conversation") {
        const engine = { transcription_engine: "Google", language: language.split("-")[0] };
        await act(event, "transcription_start", {
          transcription_engine: "Google",
          transcription_engine_config: engine,
        });
      }
      await say(cue.call, cue);
    },
    stream: {
      readStart: (frame) => ({ token: valueAt(frame, ["start", "custom_parameters", "token"]) }),
      play: (payload) => ({ event: "media", media: { payload } }),
      clear: () => ({ event: "clear" }),
    },
  };
}
