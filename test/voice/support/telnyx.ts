// Telnyx Call Control, as its docs describe it: commands to an API, and events that are signed with Ed25519.
import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { OUR_NUMBER, Phone } from "./phone.ts";

const keys = generateKeyPairSync("ed25519");

class TelnyxPhone extends Phone {
  webhook(event_type, fields, timestamp = Math.floor(Date.now() / 1000)) {
    const { id, from, to, client_state = null } = this;
    const payload = { call_control_id: id, from, to, client_state, ...fields };
    const body = JSON.stringify({ data: { record_type: "event", id: randomUUID(), event_type, payload } });
    const signature = sign(null, Buffer.from(`${timestamp}|${body}`), keys.privateKey).toString("base64");
    const headers = { "telnyx-timestamp": String(timestamp), "telnyx-signature-ed25519": signature };
    return { url: this.url, headers, body };
  }

  emit = (type, fields) => this.post(this.webhook(type, fields));
  ring = () => this.emit("call.initiated", { direction: "outgoing" });
  pickUp = () => this.emit("call.answered");
  reportEnd = (cause) => this.emit("call.hangup", { hangup_cause: cause === "busy" ? "user_busy" : "normal_clearing" });

  async say(transcript) {
    if (!this.isTranscribed) this.carrier.faults.push("Nobody started the transcription.");
    await this.emit("call.transcription", { transcription_data: { is_final: false, transcript: transcript[0] } });
    await this.emit("call.transcription", { transcription_data: { is_final: true, transcript } });
  }

  commands = {
    answer: () => this.pickUp(),
    reject: () => this.hangUp(),
    hangup: () => this.hangUp(),
    speak: ({ payload }) => {
      this.heard.push(payload);
      return this.emit("call.speak.ended", { status: "completed" });
    },
    transcription_start: () => {
      this.isTranscribed = true;
    },
    streaming_start: ({ stream_url, custom_parameters }) => {
      const parameters = Object.fromEntries(custom_parameters.map(({ name, value }) => [name, value]));
      return this.openStream(stream_url, {
        start: { event: "start", stream_id: this.id, start: { custom_parameters: parameters } },
        isPlay: ({ event }) => event === "media",
        isClear: ({ event }) => event === "clear",
      });
    },
  };
}

export const telnyx = {
  settings: {
    apiKey: "telnyx-test-key",
    connectionId: "1234567890",
    publicKey: Buffer.from(keys.publicKey.export({ format: "jwk" }).x, "base64url").toString("base64"),
  },
  async ringIn(carrier, from, url) {
    const phone = Object.assign(carrier.add(new TelnyxPhone(carrier, `v3:${randomUUID()}`, from, OUR_NUMBER)), { url });
    await phone.emit("call.initiated", { direction: "incoming" });
    return phone;
  },
  api(carrier, { url, headers }, body) {
    if (headers.authorization !== `Bearer ${telnyx.settings.apiKey}`) return [401, { errors: [{ code: "10009" }] }];
    const fields = JSON.parse(body);
    if (url === "/calls") {
      const phone = carrier.add(new TelnyxPhone(carrier, `v3:${randomUUID()}`, fields.from, fields.to));
      Object.assign(phone, { url: fields.webhook_url, client_state: fields.client_state });
      return [200, { data: { call_control_id: phone.id } }];
    }
    const [, id, action] = /^\/calls\/(.+)\/actions\/(\w+)$/.exec(url);
    const phone = carrier.find(decodeURIComponent(id));
    if (!phone) return [422, { errors: [{ code: "90018", title: "Call has already ended" }] }];
    phone.client_state = fields.client_state ?? phone.client_state;
    void phone.commands[action](fields);
    return [200, { data: { result: "ok" } }];
  },
};
