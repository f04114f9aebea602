import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { CARRIERS, linesOf, startExchange } from "./support/exchange.ts";
import { THEIR_NUMBER } from "./support/phone.ts";
import { decode, encode, samplesOfWav, silence, startSpeech, tone } from "./support/speech.ts";

const hasEspeak = spawnSync("espeak-ng", ["--version"]).status === 0;
const A_WORD = Buffer.concat([encode(tone(300, 8000)), silence(900)]);

/** Speech from espeak-ng, each sample the mean of the `width` seconds around it. */
function espeak(text, sampleRate, width = 1 / sampleRate) {
  const source = samplesOfWav(execFileSync("espeak-ng", ["--stdout", text]));
  const at = (time) => {
    const [whole, part] = [Math.floor(time * 22_050), (time * 22_050) % 1];
    return (source[whole] ?? 0) * (1 - part) + (source[whole + 1] ?? 0) * part;
  };
  return Int16Array.from({ length: (source.length * sampleRate) / 22_050 }, (_, index) => {
    const around = [-0.4, -0.2, 0, 0.2, 0.4].map((step) => at(index / sampleRate + step * width));
    return around.reduce((sum, sample) => sum + sample) / around.length;
  });
}

function correlation(a, b) {
  const dot = (x, y) => x.reduce((sum, sample, at) => sum + sample * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

describe.each(CARRIERS)("a media stream of %s", (provider) => {
  let exchange, speech;
  beforeAll(async () => {
    speech = await startSpeech();
    const streaming = { enabled: true, preStartTimeoutMs: 1500, maxPendingConnectionsPerIp: 2 };
    const settings = { streaming, inboundPolicy: "open", tts: { openai: { voice: "marin" } } };
    const tts = { providers: { openai: { voice: "ash", speed: 1.5 } } };
    exchange = await startExchange(provider, settings, speech.config, { tts });
  });
  beforeEach(() => Object.assign(speech, { voice: () => tone(200, 24_000), words: "hello" }));
  afterAll(async () => {
    await exchange.dispose();
    speech.close();
  });

  async function connect() {
    const { callId, phone } = await exchange.dial("Good morning");
    await phone.pickUp();
    await exchange.act("speak", { callId, message: "Go ahead" });
    return { callId, phone };
  }

  test.skipIf(!hasEspeak)("carries speech intact, both ways", async () => {
    const { callId, phone } = await connect();
    Object.assign(speech, { voice: (text) => espeak(text, 24_000), words: "seven apples" });
    const before = phone.frames.length;
    const asking = exchange.act("continue", { callId, message: "How many?" });
    const sent = espeak("How many?", 8000);
    await expect.poll(() => phone.frames.length - before).toBe(Math.ceil(sent.length / 160));
    const arrived = decode(Buffer.concat(phone.frames.slice(before).map(({ audio }) => audio)));
    expect(correlation(sent, arrived)).toBeGreaterThan(0.98);

    const answer = encode(espeak("seven apples", 8000));
    phone.sendAudio(Buffer.concat([silence(1000), answer, silence(900)]));
    expect((await asking).transcript).toBe("seven apples");
    expect(speech.recordings.at(-1).includes(Buffer.from(decode(answer).buffer))).toBe(true);
    await phone.hangUp();
    expect(exchange.carrier.faults).toEqual([]);
  });

  test("a caller interrupts, and the agent answers them in the plugin's voice", async () => {
    speech.voice = (text) => tone(text.startsWith("Hello") ? 30_000 : 200, 24_000);
    const phone = await exchange.ringIn(THEIR_NUMBER);
    await expect.poll(() => phone.frames.length).toBeGreaterThan(0);
    phone.sendAudio(A_WORD);
    await expect
      .poll(() => speech.spoken.at(-1))
      .toMatchObject({ input: "you said: hello", voice: "marin", speed: 1.5 });
    expect(phone.clearCount).toBe(1);
    const [call] = (await exchange.act("status")).calls;
    expect(linesOf(call)).toEqual(["bot: Hello. How can I help?", "user: hello", "bot: you said: hello"]);
    await phone.hangUp();
  });

  if (provider !== "twilio") return;

  const openSocket = () => new WebSocket(`ws://127.0.0.1:${exchange.port}/voice/stream`);

  test("a hello on picking up does not cut off the reason for the call", async () => {
    speech.voice = () => tone(1000, 24_000);
    const { callId, phone } = await exchange.dial("Your parcel is here");
    await phone.pickUp();
    phone.sendAudio(A_WORD);
    await expect.poll(() => phone.frames.length).toBe(50);
    await expect.poll(async () => linesOf(await exchange.status(callId))).toContain("user: hello");
    expect(phone.clearCount).toBe(0);
    expect(speech.spoken.at(-1).input).toBe("Your parcel is here");
    await phone.hangUp();
  });

  test("a failed transcription reaches whoever asked", async () => {
    const { callId, phone } = await connect();
    speech.words = undefined;
    const asking = exchange.act("continue", { callId, message: "Well?" });
    await expect.poll(() => speech.spoken.at(-1).input).toBe("Well?");
    phone.sendAudio(A_WORD);
    await expect(asking).rejects.toThrow("deaf");
    await phone.hangUp();
  });

  test("a wrong token, a token in use and a frame that is not JSON each close the socket", async () => {
    const { phone } = await connect();
    const forged = { event: "start", start: { customParameters: { token: "0".repeat(48) } } };
    for (const frame of [JSON.stringify(forged), JSON.stringify(phone.stream.start), "hello"]) {
      const socket = openSocket().on("message", () => expect.unreachable());
      await once(socket, "open");
      socket.send(frame);
      await once(socket, "close");
    }
    const replay = await exchange.carrier.deliver(phone.webhooks[0]);
    expect(replay.text).not.toContain(phone.stream.start.start.customParameters.token);
    expect(phone.socket.readyState).toBe(WebSocket.OPEN);
    await phone.hangUp();
  });

  test("silent sockets are limited, and closed when their time is up", async () => {
    const silent = [openSocket(), openSocket()];
    await Promise.all(silent.map((socket) => once(socket, "open")));
    const closed = Promise.all(silent.map((socket) => once(socket, "close")));
    await expect(once(openSocket(), "open")).rejects.toThrow("503");
    await closed;
  });

  test("a call whose stream drops is hung up", async () => {
    const { callId, phone } = await connect();
    phone.socket.terminate();
    await expect.poll(async () => (await exchange.status(callId)).endReason).toBe("stream-lost");
    expect(phone.isUp).toBe(false);
  });
});
