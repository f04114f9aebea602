import { createHmac } from "node:crypto";
import { type Fields, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { callProvider, callProviderForJson, type ProviderCall } from "openclaw/plugin-sdk/provider-http";
import { safeEqualSecret } from "openclaw/plugin-sdk/security-runtime";
import { credential, type Settings } from "../settings.ts";
import { API_TIMEOUT_MS, type Carrier, unlessStatus, type Webhook } from "./carrier.ts";
import {
  basicAuthorization,
  callbackUrl,
  element,
  formReader,
  scriptWriter,
  sortedFields,
  xmlText,
} from "./scripted.ts";

/** What version 3 of Plivo's signature covers, between the address and the nonce. */
function signedContentOf({ url, body }: Webhook): string {
  const query = sortedFields(new URL(url).search)
    .map((field) => field.join("="))
    .join("&");
  const fields = sortedFields(body).flat().join("");
  const rest = [query, fields].filter(Boolean).join(".");
  return rest && `?${rest}`;
}

export function plivo(settings: Settings): Carrier {
  const { language, ringTimeoutMs, maxDurationSeconds } = settings;
  const { baseUrl } = settings.plivo;
  const authId = credential(settings, "plivo", "authId");
  const authToken = credential(settings, "plivo", "authToken");

  const requestTo = (resource: string[], body?: Fields): ProviderCall => ({
    baseUrl,
    path: `/v1/Account/${[authId, ...resource].map(encodeURIComponent).join("/")}/`,
    method: body ? "POST" : "DELETE",
    headers: { authorization: basicAuthorization(authId, authToken) },
    body,
    timeoutMs: API_TIMEOUT_MS,
  });

  return {
    isSigned(webhook) {
      const nonce = String(webhook.headers["x-plivo-signature-v3-nonce"]);
      // With a dot, the end of the fields could be passed off as part of the nonce.
      if (nonce.includes(".")) return false;
      const signed = `${webhook.url.split("?")[0]}${signedContentOf(webhook)}.${nonce}`;
      const expected = createHmac("sha256", authToken).update(signed).digest("base64");
      // An account with several tokens sends a signature for each.
      const given = String(webhook.headers["x-plivo-signature-v3"]).split(",");
      return given.some((signature) => safeEqualSecret(signature.trim(), expected));
    },
    read: formReader({ idField: "CallUUID", speechField: "Speech", signedContentOf }),
    async dial(call) {
      const request = requestTo(["Call"], {
        from: call.from.slice(1),
        to: call.to.slice(1),
        answer_url: callbackUrl(call, "answered"),
        ring_url: callbackUrl(call, "status"),
        hangup_url: callbackUrl(call, "status"),
        ring_timeout: Math.ceil(ringTimeoutMs / 1000),
        time_limit: maxDurationSeconds,
      });
      return (await callProviderForJson<{ request_uuid: string }>("Plivo", request)).request_uuid;
    },
    async say(call) {
      const transfer = { legs: "aleg", aleg_url: callbackUrl(call, "waiting") };
      await callProviderForJson("Plivo", requestTo(["Call", String(call.providerCallId)], transfer));
    },
    async hangUp({ providerCallId = "", state }) {
      const remove = (kind: string): Promise<unknown> => callProvider("Plivo", requestTo([kind, providerCallId]));
      // Until it is answered, a call is a request. It may have been answered a moment ago.
      const removed = state === "active" ? remove("Call") : remove("Request").catch(() => remove("Call"));
      await removed.catch(unlessStatus(404));
    },
    script: scriptWriter({
      say: (text) => element("Speak", { language }, xmlText(text)),
      listen: (action) =>
        element("GetInput", { inputType: "speech", action, method: "POST", language, executionTimeout: 60 }),
      stream: (url, token) =>
        element(
          "Stream",
          {
            bidirectional: "true",
            keepCallAlive: "true",
            contentType: "audio/x-mulaw;rate=8000",
            extraHeaders: `token=${token}`,
          },
          xmlText(url),
        ),
      wait: element("Wait", { length: 30 }),
      refuse: element("Hangup", { reason: "rejected" }),
    }),
    stream: {
      readStart: (frame) => ({
        token: /token\W+(\w+)/i.exec(String(frame.extra_headers))?.[1],
        streamId: valueAt(frame, ["start", "streamId"]),
      }),
      play: (payload) => ({ event: "playAudio", media: { contentType: "audio/x-mulaw", sampleRate: 8000, payload } }),
      clear: (streamId) => ({ event: "clearAudio", streamId }),
    },
  };
}
