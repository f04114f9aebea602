// A speech service in OpenAI's protocol, and audio helpers that share no code with the plugin.
import { buffer } from "node:stream/consumers";
import { serve } from "../../support/server.ts";

/** G.711's table, from the standard's formula. */
const LEVELS = Array.from({ length: 256 }, (_, byte) => {
  const code = 255 - byte;
  const level = 4 * ((2 * (code % 16) + 33) * 2 ** (Math.floor(code / 16) % 8) - 33);
  return code >= 128 ? -level : level;
});

export const decode = (muLaw) => Int16Array.from(muLaw, (byte) => LEVELS[byte]);

const nearest = (sample) =>
  LEVELS.reduce((best, level, byte) => (Math.abs(level - sample) < Math.abs(LEVELS[best] - sample) ? byte : best), 255);

export const encode = (samples) => Buffer.from(Array.from(samples, nearest));

export const silence = (ms) => Buffer.alloc(ms * 8, 0xff);

export const tone = (ms, sampleRate, hertz = 440) =>
  Int16Array.from(
    { length: (ms * sampleRate) / 1000 },
    (_, at) => 8000 * Math.sin((2 * Math.PI * hertz * at) / sampleRate),
  );

export const samplesOfWav = (wav) => new Int16Array(new Uint8Array(wav.subarray(44)).buffer);

/** Set `voice` to a function from text to samples at 24 kHz, and `words` to what is to be transcribed. */
export async function startSpeech() {
  const server = await serve(async (request, response) => {
    const body = await buffer(request);
    if (request.url.endsWith("/speech")) {
      const asked = JSON.parse(body);
      speech.spoken.push(asked);
      return response.end(Buffer.from(speech.voice(asked.input).buffer));
    }
    const form = await new Response(body, { headers: { "content-type": request.headers["content-type"] } }).formData();
    speech.recordings.push(Buffer.from(await form.get("file").arrayBuffer()));
    response.writeHead(speech.words ? 200 : 500, { "content-type": "application/json" });
    response.end(JSON.stringify(speech.words ? { text: speech.words } : { error: { message: "deaf" } }));
  });
  const openai = { baseUrl: `${server.url}/v1`, apiKey: "mock-speech-key", models: [] };
  const speech = {
    ...server,
    spoken: [],
    recordings: [],
    voice: () => tone(200, 24_000),
    words: "hello",
    config: { models: { providers: { openai } } },
  };
  return speech;
}
