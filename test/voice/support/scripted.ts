// Twilio and Plivo, as their docs describe them: an API, signed form webhooks, and scripts that are run verb by verb.
import { createHmac, randomUUID } from "node:crypto";
import { DomUtils, parseDocument } from "htmlparser2";
import plivoSdk from "plivo";
import twilioSdk from "twilio";
import { OUR_NUMBER, Phone } from "./phone.ts";

const FORM = { "content-type": "application/x-www-form-urlencoded" };
const basic = (user, password) => `Basic ${btoa(`${user}:${password}`)}`;

class ScriptedPhone extends Phone {
  #run = 0;
  #listening;
  #toSay = [];
  scripts = [];

  webhook(url, fields) {
    const { dialect } = this.carrier;
    const form = { ...dialect.fieldsOf(this), CallStatus: "in-progress", ...fields };
    return { url, headers: { ...FORM, ...dialect.sign(url, form) }, body: String(new URLSearchParams(form)) };
  }

  /** Fetches a script and runs it, in place of the one that is running. */
  async follow(url, fields) {
    const run = ++this.#run;
    this.#listening = undefined;
    const { status, text } = await this.post(this.webhook(url, fields));
    if (run !== this.#run || !this.isUp) return;
    this.scripts.push(text);
    const [response] = parseDocument(text, { xmlMode: true }).children;
    if (status !== 200 || response?.name !== "Response") return this.hangUp("failed");
    const { say, listen, wait, streamOf } = this.carrier.dialect;
    for (const verb of response.children) {
      if (verb.name === say) this.heard.push(DomUtils.textContent(verb));
      else if (verb.name === "Redirect") return this.follow(DomUtils.textContent(verb));
      else if (verb.name === listen) return this.#listen(verb.attribs.action);
      else if (verb.name === wait) return;
      else if (verb.name === "Connect" || verb.name === "Stream") return this.openStream(...streamOf(verb, this));
      else if (verb.name === "Hangup" || verb.name === "Reject") break;
      else this.carrier.faults.push(`An unknown verb: ${verb.name}`);
    }
    return this.hangUp();
  }

  #listen(action) {
    this.#listening = action;
    if (this.#toSay.length > 0) return this.follow(action, { [this.carrier.dialect.speech]: this.#toSay.shift() });
  }

  /** Speaks as soon as the script listens. */
  async say(text) {
    this.#toSay.push(text);
    if (this.#listening) await this.#listen(this.#listening);
  }

  ring = () => this.post(this.webhook(this.statusUrl, { CallStatus: "ringing" }));
  pickUp = () => this.follow(this.answerUrl);
  reportEnd = (CallStatus = "completed") => this.statusUrl && this.post(this.webhook(this.statusUrl, { CallStatus }));
}

async function ringIn(carrier, from, url) {
  const phone = carrier.add(new ScriptedPhone(carrier, randomUUID(), from, OUR_NUMBER));
  Object.assign(phone, { direction: "inbound", statusUrl: url });
  await phone.follow(url, { CallStatus: "ringing" });
  return phone;
}

export const twilio = {
  settings: { accountSid: "AC00000000000000000000000000000000", authToken: "twilio-test-token" },
  ...{ say: "Say", listen: "Gather", wait: "Pause", speech: "SpeechResult", ringIn },
  fieldsOf: ({ id, from, to, direction = "outbound-api" }) => ({
    CallSid: id,
    From: from,
    To: to,
    Direction: direction,
  }),
  sign: (url, form) => ({
    "x-twilio-signature": twilioSdk.getExpectedTwilioSignature(twilio.settings.authToken, url, form),
  }),
  streamOf({ children: [stream] }, { id }) {
    const customParameters = Object.fromEntries(stream.children.map(({ attribs }) => [attribs.name, attribs.value]));
    const streamSid = `MZ${id}`;
    const start = { event: "start", streamSid, start: { streamSid, callSid: id, customParameters } };
    const is = (event) => (frame) => frame.event === event && frame.streamSid === streamSid;
    return [stream.attribs.url, { start, isPlay: is("media"), isClear: is("clear") }];
  },
  api(carrier, { method, url, headers }, body) {
    const { accountSid, authToken } = twilio.settings;
    if (headers.authorization !== basic(accountSid, authToken)) return [401, { message: "Authenticate" }];
    const [route, sid] = new RegExp(`^/2010-04-01/Accounts/${accountSid}/Calls(?:/(.+))?\\.json$`).exec(url) ?? [];
    if (!route || method !== "POST" || !headers["content-type"].startsWith(FORM["content-type"])) return [400, {}];
    const fields = Object.fromEntries(new URLSearchParams(body));
    const phone = sid
      ? carrier.find(sid)
      : carrier.add(new ScriptedPhone(carrier, randomUUID(), fields.From, fields.To));
    if (!phone) return [404, { message: "The requested resource was not found" }];
    if (!sid) Object.assign(phone, { answerUrl: fields.Url, statusUrl: fields.StatusCallback, twiml: fields.Twiml });
    else if (fields.Status === "completed") void phone.hangUp();
    else void phone.follow(fields.Url);
    return [sid ? 200 : 201, { sid: phone.id }];
  },
};

export const plivo = {
  settings: { authId: "MA000000000000000000", authToken: "plivo-test-token" },
  ...{ say: "Speak", listen: "GetInput", wait: "Wait", speech: "Speech", ringIn },
  fieldsOf: ({ id, from, to, direction = "outbound" }) => ({
    ...{ CallUUID: id, Direction: direction },
    ...{ From: from.replace("+", ""), To: to.replace("+", "") },
  }),
  /** Plivo's SDK cannot sign, so it is asked to confirm each signature. */
  sign(url, form) {
    const { authToken } = plivo.settings;
    const nonce = String(Math.random()).slice(2);
    const [base, search] = url.split("?");
    const query = [...new URLSearchParams(search)].map(([name, value]) => `${name}=${value}`).sort();
    const fields = Object.keys(form).sort();
    const text = `${base}?${query.join("&")}${search ? "." : ""}${fields.map((name) => name + form[name]).join("")}`;
    const signature = createHmac("sha256", authToken).update(`${text}.${nonce}`).digest("base64");
    if (!plivoSdk.validateV3Signature("POST", url, nonce, authToken, signature, form)) {
      throw new Error("Plivo's SDK refuses the simulator's signature.");
    }
    return { "x-plivo-signature-v3": `b2xkZXIgdG9rZW4=,${signature}`, "x-plivo-signature-v3-nonce": nonce };
  },
  streamOf: (verb, { id }) => [
    DomUtils.textContent(verb),
    {
      start: { event: "start", start: { callId: id, streamId: id }, extra_headers: verb.attribs.extraHeaders },
      isPlay: ({ event, media }) => event === "playAudio" && media.contentType === "audio/x-mulaw",
      isClear: ({ event, streamId }) => event === "clearAudio" && streamId === id,
    },
  ],
  api(carrier, { method, url, headers }, body) {
    const { authId, authToken } = plivo.settings;
    if (headers.authorization !== basic(authId, authToken)) return [401, { error: "Could not verify your access" }];
    const [route, kind, id] = new RegExp(`^/v1/Account/${authId}/(Call|Request)/(?:(.+)/)?$`).exec(url) ?? [];
    if (!route) return [400, {}];
    const fields = JSON.parse(body || "{}");
    if (!id) {
      const phone = carrier.add(new ScriptedPhone(carrier, randomUUID(), `+${fields.from}`, `+${fields.to}`));
      Object.assign(phone, { answerUrl: fields.answer_url, statusUrl: fields.hangup_url });
      return [201, { message: "call fired", request_uuid: phone.id }];
    }
    const phone = carrier.find(id);
    if (!phone || (kind === "Call") !== phone.scripts.length > 0) return [404, { error: "call not found" }];
    void (method === "DELETE" ? phone.hangUp() : phone.follow(fields.aleg_url));
    return method === "DELETE" ? [204] : [202, { message: "transfer executed" }];
  },
};
