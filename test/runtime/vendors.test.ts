import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { serve } from "../support/server.ts";
import { addProbe } from "./probe.ts";

const requests = [];
let home;
let probe;
let vendors;
let refusals = 0;

/** The parts of Brave's and ElevenLabs' APIs that the plugins use. */
function answer({ pathname, searchParams }, headers) {
  if ((headers["xi-api-key"] ?? headers["x-subscription-token"]) !== "vendor-key") return [401, { detail: "bad key" }];
  if (pathname === "/res/v1/web/search") {
    if (refusals-- > 0) return [429, { type: "ErrorResponse", error: { code: "RATE_LIMITED" } }];
    if (searchParams.get("q") === "nothing") return [200, { type: "search" }];
    return [
      200,
      {
        type: "search",
        web: { results: [{ title: "Crabs", url: "https://example.org/", description: "All about them" }] },
      },
    ];
  }
  if (pathname === "/v1/speech-to-text") return [200, { language_code: "en", text: "heard you" }];
  if (pathname === "/v2/voices") {
    const isLast = searchParams.has("next_page_token");
    return [
      200,
      { voices: [{ voice_id: isLast ? "two" : "one" }], has_more: !isLast, next_page_token: isLast ? null : "more" },
    ];
  }
  return pathname === "/v1/text-to-speech/myVoice" ? [200, "audio"] : [404, { detail: { status: "voice_not_found" } }];
}

beforeAll(async () => {
  vendors = await serve(async (request, response) => {
    const url = new URL(request.url, vendors.url);
    requests.push({ query: Object.fromEntries(url.searchParams), body: String(await buffer(request)) });
    const [status, body] = answer(url, request.headers);
    response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  const account = { apiKey: "vendor-key", baseUrl: vendors.url };
  home = await Home.create({
    tts: { providers: { elevenlabs: { ...account, voiceId: "myVoice", voiceSettings: { similarityBoost: 0.5 } } } },
    tools: { web: { search: { provider: "brave" } } },
    plugins: { entries: { brave: { config: { webSearch: account } } } },
  });
  probe = addProbe(home);
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  vendors.close();
});

test("Brave searches with the filters given, and remembers the answer", async () => {
  const args = { query: "crabs & claws", freshness: "week", country: "de", language: "ja" };
  expect(await home.toolText("web_search", args)).toMatch(/^<untrusted.*All about them/s);
  await home.toolText("web_search", args);
  expect(requests.map(({ query }) => query)).toEqual([
    { q: "crabs & claws", count: "5", freshness: "pw", country: "DE", search_lang: "jp", text_decorations: "false" },
  ]);
});

test("Brave waits out a rate limit, and copes with no results and a bad date", async () => {
  refusals = 1;
  expect((await home.invoke("web_search", { query: "nothing" })).body.result.details.results).toEqual([]);
  const search = probe(({ runtime }) => runtime.webSearch.search({ args: { query: "x", date_after: "2026-02-30" } }));
  await expect(search).rejects.toThrow(/date_after is written YYYY-MM-DD/);
});

test("ElevenLabs speaks in the format that each use needs", async () => {
  const { details } = (await home.invoke("tts", { text: "hello" })).body.result;
  expect(details).toMatchObject({ provider: "elevenlabs", media: { audioAsVoice: true } });
  expect(requests.at(-1).query).toEqual({ output_format: "opus_48000_64" });
  expect(JSON.parse(requests.at(-1).body)).toEqual({
    text: "hello",
    model_id: "eleven_multilingual_v2",
    voice_settings: { similarity_boost: 0.5 },
  });
  expect(await probe(({ runtime }) => runtime.tts.textToSpeechTelephony({ text: "hello" }))).toMatchObject({
    success: true,
    sampleRate: 16_000,
  });
  expect(await probe(({ runtime }) => runtime.tts.textToSpeech({ text: "hello", voice: "nobody" }))).toEqual({
    success: false,
    error: expect.stringMatching(/HTTP 404.*voice_not_found/),
  });
});

test("ElevenLabs lists every page of voices, and transcribes with the same account", async () => {
  expect(await probe(({ runtime }) => runtime.tts.listVoices())).toEqual([{ id: "one" }, { id: "two" }]);
  const heard = await probe(({ runtime }) =>
    runtime.mediaUnderstanding.transcribeAudio({ buffer: Buffer.from("sound"), mime: "audio/ogg" }),
  );
  expect(heard).toEqual({ text: "heard you", model: "scribe_v2", provider: "elevenlabs" });
  expect(requests.at(-1).body).toMatch(/name="file"; filename="audio\.ogg"/);
});
