import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { serve } from "../support/server.ts";
import { addProbe, CHAT_CHANNEL, PNG, promptOf, receive } from "./probe.ts";

const speaker = (id, isConfigured) => `
  api.registerSpeechProvider({
    id: "${id}",
    isConfigured: () => ${isConfigured},
    async synthesize({ text }) {
      if (text.includes("hoarse")) throw new Error("lost its voice");
      return { audioBuffer: Buffer.from("${id}: " + text), outputFormat: "mp3", fileExtension: ".mp3", voiceCompatible: true };
    },
  });`;

const STUDIO = `
  ${speaker("studio", true)}
  api.registerMediaUnderstandingProvider({
    id: "studio",
    describeImage: async ({ mime, prompt }) => ({ text: "a dot in " + mime + " for " + prompt }),
    transcribeAudio: async ({ buffer }) => { if (!buffer.includes("words")) throw new Error("only noise"); return { text: String(buffer) }; },
    describeVideo: async () => ({ text: "a cat jumps" }),
  });
  api.registerImageGenerationProvider({
    id: "studio",
    generate: async ({ prompt, inputImages }) => ({ images: [inputImages?.[0] ?? { buffer: Buffer.from(prompt), mimeType: "image/png" }] }),
  });`;

let home;
let model;
let site;
let probe;

/** Replaces one key of the running gateway's config. */
const set = (key, value) =>
  probe(({ api, runtime, input }) => runtime.config.writeConfigFile({ ...api.config, [input.key]: input.value }), {
    key,
    value,
  });
const speak = (text) =>
  probe(async ({ runtime, input }) => String((await runtime.tts.synthesize({ text: input })).audioBuffer), text);
const attach = (name, type, text = "") =>
  probe(receive, { from: "ann", text, MediaPath: path.join(home.stateDir, "media", name), MediaType: type });

beforeAll(async () => {
  model = await startModel();
  site = await serve((request, response) => {
    if (request.url === "/dot.png") return response.end(PNG);
    const page = '<script>hidden()</script><h1>Café</h1><p>See <a href="/next">more</a>.';
    response.writeHead(200, { "content-type": "text/html; charset=iso-8859-1" }).end(Buffer.from(page, "latin1"));
  });
  home = await Home.create(model.config, { channels: { chat: {} } });
  home.plugin("a-keyless", { register: speaker("keyless", false) });
  home.plugin("b-studio", { register: STUDIO });
  home.plugin("c-rival", { register: speaker("rival", true) });
  probe = addProbe(home, {
    register: `${CHAT_CHANNEL} api.registerHook("message:transcribed", ({ context }) => seen.push(context.transcript));`,
  });
  writeFiles(home.stateDir, { "workspace/dot.png": PNG, "private.png": PNG, "media/dot.png": PNG });
  writeFiles(home.stateDir, {
    "media/note.ogg": "spoken words",
    "media/noise.ogg": "hiss",
    "media/clip.mp4": "frames",
  });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  model.close();
  site.close();
});

test("the first configured provider owns a capability until the config names another", async () => {
  expect(await speak("hi")).toBe("studio: hi");
  expect(await home.say("/status")).toContain("speech: studio (plugin b-studio). Idle: keyless, rival.");
  await set("messages", { tts: { provider: "rival" } });
  expect(await speak("hi")).toBe("rival: hi");
  await expect(speak("hoarse")).rejects.toThrow('Provider "rival" failed at speech: lost its voice');

  await set("tts", { provider: "missing" });
  await expect(speak("hi")).rejects.toThrow(/No loaded plugin offers speech as "missing".*tts\.provider/);
  expect((await home.cli(["doctor"])).output).toMatch(/offers speech as "missing"/);
  const client = await home.connect();
  const { capabilities } = await client.call("capabilities.status");
  client.close();
  expect(capabilities[0]).toMatchObject({ capability: "speech", problem: expect.stringContaining("missing") });
  await set("tts", { provider: "studio" });
});

test("a capability without a provider has no tool, and rejects with its name", async () => {
  expect((await home.invoke("web_search", { query: "x" })).status).toBe(404);
  await expect(probe(({ runtime }) => runtime.webSearch.search({ query: "x" }))).rejects.toThrow(/web search/);
});

test("what tts and image_generate make goes out with the reply", async () => {
  const sent = async (text) => (await probe(receive, { from: "ann", text })).flatMap(({ mediaUrls = [] }) => mediaUrls);
  expect((await sent('use tts {"text":"good day"}')).map((file) => readFileSync(file, "utf8"))).toEqual([
    "studio: good day",
  ]);
  expect((await sent('use image_generate {"prompt":"a crab"}')).map((file) => readFileSync(file, "utf8"))).toEqual([
    "a crab",
  ]);
});

test("the image tool looks only where the caller may", async () => {
  expect(await home.toolText("image", { image: "dot.png", prompt: "colour?" })).toBe("a dot in image/png for colour?");
  expect((await home.invoke("image", { image: "../private.png" })).text).toMatch(/outside the folders/);
  expect((await home.invoke("image", { image: `${site.url}/dot.png` })).text).toMatch(/private or loopback/);
  const [reply] = await probe(receive, {
    from: "ann",
    text: `use image ${JSON.stringify({ image: path.join(home.workspace, "dot.png") })}`,
  });
  expect(reply.text).toMatch(/outside the folders/);
});

test("a voice note is transcribed, and answered aloud when the config says so", async () => {
  await set("tts", { provider: "studio", auto: "inbound" });
  const replies = await attach("note.ogg", "audio/ogg");
  expect(readFileSync(replies.at(-1).mediaUrls[0], "utf8")).toMatch(/^studio: you said:.*spoken words/s);
  expect(await probe(({ seen }) => seen)).toEqual(["spoken words"]);
  expect((await probe(receive, { from: "ann", text: "typed" }))[0].mediaUrls ?? []).toEqual([]);
});

test("a reply still goes out when speech fails, and a turn still runs when an attachment cannot be read", async () => {
  await set("tts", { provider: "studio", auto: "always" });
  expect(await probe(receive, { from: "ann", text: "hoarse" })).toMatchObject([{ text: "you said: hoarse" }]);
  await set("tts", { provider: "studio" });
  expect((await attach("noise.ogg", "audio/ogg"))[0].text).toMatch(/cannot take it in.*only noise/s);
});

test("video and pictures are put into words for a model that cannot see", async () => {
  expect((await attach("clip.mp4", "video/mp4"))[0].text).toContain("a cat jumps");
  expect((await attach("dot.png", "image/png"))[0].text).toContain("a dot in image/png");
  expect(promptOf(model.requests.at(-1))).not.toContain("base64");
});

test("a chat model or a program can own a kind, with fallbacks", async () => {
  const audio = { models: [{ command: "false" }, { type: "cli", command: "cat", args: ["{{MediaPath}}"] }] };
  await set("tools", { media: { image: { models: [{ provider: "mock", model: "large" }] }, audio } });
  expect(await home.toolText("image", { image: "dot.png", prompt: "what?" })).toBe("you said: what?");
  expect(promptOf(model.requests.at(-1))).toContain(PNG.toString("base64"));
  const heard = await probe(({ runtime }) =>
    runtime.mediaUnderstanding.transcribeAudio({ buffer: Buffer.from("la la"), mime: "audio/ogg" }),
  );
  expect(heard).toEqual({ text: "la la", provider: "cat" });
});

test("web_fetch reads a page as text, in parts, and only from hosts that it may", async () => {
  expect((await home.invoke("web_fetch", { url: site.url })).text).toMatch(/private or loopback/);
  await set("tools", { web: { fetch: { trustedHosts: ["127.0.0.1"] } } });
  const text = await home.toolText("web_fetch", { url: site.url });
  expect(text.split("\n").slice(1, -1).join("\n")).toBe(`# Café\n\nSee [more](${site.url}/next).`);
  expect(await home.toolText("web_fetch", { url: site.url, maxChars: 4, extractMode: "text" })).toMatch(
    /\nCafé\n.*Read on with offset 4/s,
  );
  expect((await home.invoke("web_fetch", { url: `${site.url}/dot.png` })).text).toMatch(/reads only text/);
});

test("speech that is asked for with a prepared config follows its override", async () => {
  const spoken = await probe(async ({ api, runtime: { tts } }) => {
    const first = await tts.prepareTtsRequest({ cfg: api.config, override: { provider: "rival" }, text: "" });
    const { cfg, directives } = await tts.prepareTtsRequest({ cfg: first.cfg, text: "hello" });
    return String((await tts.synthesize({ cfg, text: directives.cleanedText })).audioBuffer);
  });
  expect(spoken).toBe("rival: hello");
});
