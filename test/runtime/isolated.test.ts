import { afterAll, beforeAll, expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { addProbe, promptOf } from "./probe.ts";

const VENDOR = `
  api.registerProvider({ id: "acme", label: "Acme", auth: [] });
  api.registerSpeechProvider({
    id: "acme",
    synthesize: async ({ text, providerConfig }) => ({ audioBuffer: Buffer.from(text + " by " + providerConfig.apiKey), fileExtension: ".mp3" }),
  });
  api.registerMediaUnderstandingProvider({ id: "acme", transcribeAudio: async ({ buffer }) => ({ text: buffer.toString("utf8") }) });
  api.registerContextEngine("acme", () => ({ assemble: ({ messages }) => ({ messages, systemPromptAddition: "Assembled apart." }) }));`;

let home;
let model;
let trusted;
let restricted;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    models: { providers: { acme: { apiKey: "acme-own-key" } } },
    plugins: { slots: { contextEngine: "acme" }, entries: { vendor: { permissions: ["network"] } } },
  });
  trusted = addProbe(home);
  restricted = addProbe(home, { id: "vendor", register: VENDOR, manifest: { providers: ["acme"] } });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

test("a plugin in a process of its own can own capabilities and a slot", async () => {
  const answers = await trusted(async ({ runtime }) => [
    String((await runtime.tts.synthesize({ text: "hi" })).audioBuffer),
    (await runtime.mediaUnderstanding.transcribeAudio({ buffer: Buffer.from("la la"), mime: "audio/ogg" })).text,
  ]);
  expect(answers).toEqual(["hi by acme-own-key", "la la"]);
  await home.say("hello");
  expect(promptOf(model.requests.at(-1))).toContain("Assembled apart.");
});

test("it has the runtime too, without other providers' keys", async () => {
  const answers = await restricted(async ({ runtime }) => [
    await runtime.modelAuth.resolveApiKey("mock"),
    (await runtime.agent.runEmbeddedAgent({ prompt: "ping" })).payloads[0].text,
    (await runtime.subagent.run({ task: "pong" })).text,
  ]);
  expect(answers).toEqual([null, "you said: ping", "you said: pong"]);
});
