import { createHmac } from "node:crypto";
import { valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { callProviderForJson } from "openclaw/plugin-sdk/provider-http";
import { safeEqualSecret } from "openclaw/plugin-sdk/security-runtime";
import type { Call } from "../calls/call.ts";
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

/** Twilio signs an address sometimes with its port and sometimes without. */
function spellingsOf(url: string): string[] {
  const { protocol, hostname, port } = new URL(url);
  const rest = url.replace(/^\w+:\/\/[^/?]*/, "");
  const ports = ["", `:${port || (protocol === "https:" ? 443 : 80)}`];
  return ports.map((written) => `${protocol}//${hostname}${written}${rest}`);
}

/** A field that is repeated with the same value is signed once. */
const signedFieldsOf = (body: string): string =>
  [...new Set(sortedFields(body).map((field) => field.join("")))].join("");

const signedContentOf = ({ url, body }: Webhook): string => url.replace(/^[^?]*/, "") + signedFieldsOf(body);

export function twilio(settings: Settings): Carrier {
  const { language, ringTimeoutMs, maxDurationSeconds } = settings;
  const { baseUrl } = settings.twilio;
  const accountSid = credential(settings, "twilio", "accountSid");
  const authToken = credential(settings, "twilio", "authToken");
  const say = (text: string): string => element("Say", { language }, xmlText(text));

  async function post(resource: string, fields: [string, string][]): Promise<string> {
    const { sid } = await callProviderForJson<{ sid: string }>("Twilio", {
      baseUrl,
      path: `/2010-04-01/Accounts/${encodeURIComponent(accountSid)}/${resource}.json`,
      headers: { authorization: basicAuthorization(accountSid, authToken) },
      body: new URLSearchParams(fields),
      timeoutMs: API_TIMEOUT_MS,
    });
    return sid;
  }
  const create = ({ from, to }: Call, ...fields: [string, string][]): Promise<string> =>
    post("Calls", [
      ["From", from],
      ["To", to],
      ["Timeout", String(Math.ceil(ringTimeoutMs / 1000))],
      ["TimeLimit", String(maxDurationSeconds)],
      ...fields,
    ]);
  const update = async ({ providerCallId = "" }: Call, field: [string, string]): Promise<void> =>
    void (await post(`Calls/${encodeURIComponent(providerCallId)}`, [field]));

  return {
    isSigned({ url, headers, body }) {
      const fields = signedFieldsOf(body);
      return spellingsOf(url).some((spelling) => {
        const signature = createHmac("sha1", authToken).update(spelling).update(fields).digest("base64");
        return safeEqualSecret(headers["x-twilio-signature"], signature);
      });
    },
    read: formReader({ idField: "CallSid", speechField: "SpeechResult", signedContentOf }),
    dial: (call) =>
      create(
        call,
        ["Url", callbackUrl(call, "answered")],
        ["StatusCallback", callbackUrl(call, "status")],
        ["StatusCallbackEvent", "ringing"],
        ["StatusCallbackEvent", "completed"],
      ),
    announce: (call) => create(call, ["Twiml", element("Response", {}, say(call.opening))]),
    // The words are fetched as a script, because one that is sent along may have only 4000 characters once escaped.
    say: (call) => update(call, ["Url", callbackUrl(call, "waiting")]),
    hangUp: (call) => update(call, ["Status", "completed"]).catch(unlessStatus(404)),
    script: scriptWriter({
      say,
      listen: (action) =>
        element("Gather", { input: "speech", action, method: "POST", language, speechTimeout: "auto", timeout: 30 }),
      stream: (url, value) =>
        element("Connect", {}, element("Stream", { url }, element("Parameter", { name: "token", value }))),
      wait: element("Pause", { length: 30 }),
      refuse: element("Reject"),
    }),
    stream: {
      readStart: (frame) => ({
        token: valueAt(frame, ["start", "customParameters", "token"]),
        streamId: valueAt(frame, ["start", "streamSid"]),
      }),
      play: (payload, streamSid) => ({ event: "media", streamSid, media: { payload } }),
      clear: (streamSid) => ({ event: "clear", streamSid }),
    },
  };
}
