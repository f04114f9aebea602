// What Twilio and Plivo share: webhooks that are forms, answered with a script in XML.
import { randomId } from "openclaw/plugin-sdk/plugin-kit";
import { escapeHtml } from "openclaw/plugin-sdk/text-utility-runtime";
import type { Call, EndReason } from "../calls/call.ts";
import { type Carrier, type CarrierEvent, type Cue, digestOf, inboundCallId, type Webhook } from "./carrier.ts";

type Step = "status" | "answered" | "waiting" | "spoken" | "heard";

const ENDINGS = new Map<string, EndReason>([
  ["completed", "completed"],
  ["busy", "busy"],
  ["failed", "failed"],
  ["no-answer", "no-answer"],
  ["timeout", "no-answer"],
  ["canceled", "no-answer"],
  ["cancel", "no-answer"],
]);

/** XML has no way to write most control characters or half of a surrogate pair, not even escaped. */
export const xmlText = (text: string): string => escapeHtml(text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " "));

/** `content` is XML already. */
export function element(name: string, attributes: Record<string, string | number> = {}, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${xmlText(String(value))}"`);
  return `<${name}${written.join("")}>${content}</${name}>`;
}

/** Each address is new, so the same words said twice are not taken for a replay. */
export function callbackUrl({ webhookUrl, callId }: Call, step: Step, turn = 0): string {
  return `${webhookUrl}?${new URLSearchParams({ call: callId, step, turn: String(turn), once: randomId() })}`;
}

/** The fields in the order in which both carriers sign them: by name, then by value. */
export function sortedFields(encoded: string): [name: string, value: string][] {
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return [...new URLSearchParams(encoded)].sort((a, b) => compare(a[0], b[0]) || compare(a[1], b[1]));
}

export const basicAuthorization = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;

interface FormDialect {
  idField: string;
  speechField: string;
  /** What the signature covers of the query and the body. */
  signedContentOf(webhook: Webhook): string;
}

export function formReader({ idField, speechField, signedContentOf }: FormDialect): Carrier["read"] {
  function eventIn(form: URLSearchParams, query: URLSearchParams): CarrierEvent | undefined {
    const providerCallId = form.get(idField);
    if (!providerCallId) return undefined;
    const ids = { callId: query.get("call") ?? inboundCallId(providerCallId), providerCallId };
    const [step, turn, status] = [query.get("step"), Number(query.get("turn")), form.get("CallStatus") ?? ""];
    const reason = ENDINGS.get(status);
    // Last words can come with the news of the hang-up. The status webhook brings that news again.
    if (step === "heard") return { ...ids, type: "heard", text: form.get(speechField) ?? "", turn };
    if (reason) return { ...ids, type: "ended", reason };
    if (step === "spoken") return { ...ids, type: step, turn };
    if (step === "answered" || step === "waiting") return { ...ids, type: step };
    if (step === "status") return status === "ringing" ? { ...ids, type: "ringing" } : undefined;
    if (form.get("Direction") !== "inbound") return undefined;
    return { ...ids, type: "answered", incoming: { from: form.get("From") ?? "", to: form.get("To") ?? "" } };
  }
  return (webhook) => {
    const event = eventIn(new URLSearchParams(webhook.body), new URL(webhook.url).searchParams);
    // Fields are signed run together, so many bodies fit one signature. They are all the same webhook.
    return event && { event, key: digestOf(signedContentOf(webhook)) };
  };
}

/** A carrier's own elements for each cue. */
export interface Verbs {
  say(text: string): string;
  listen(actionUrl: string): string;
  stream(url: string, token: string): string;
  wait: string;
  refuse: string;
}

/** A script ends by asking for the next one, since a call whose script runs out is hung up. */
export function scriptWriter(verbs: Verbs): Carrier["script"] {
  const next = (url: string): string => element("Redirect", { method: "POST" }, xmlText(url));
  function verbsFor(cue: Cue): string {
    switch (cue.type) {
      case "say":
        return verbs.say(cue.text) + next(callbackUrl(cue.call, "spoken", cue.turn));
      case "listen":
        return verbs.listen(callbackUrl(cue.call, "heard", cue.turn)) + next(callbackUrl(cue.call, "waiting"));
      case "wait":
        return verbs.wait + next(callbackUrl(cue.call, "waiting"));
      case "ask-again":
        return next(callbackUrl(cue.call, "waiting"));
      case "stream":
        return verbs.stream(cue.url, cue.token);
      case "refuse":
        return verbs.refuse;
      case "hang-up":
        return element("Hangup");
    }
  }
  return ({ type }, cue) => element("Response", {}, type === "ringing" || type === "ended" ? "" : verbsFor(cue));
}
