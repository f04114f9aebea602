import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { addProbe, CHAT_CHANNEL, promptOf, receive } from "./probe.ts";

const PLUGIN = `
  ${CHAT_CHANNEL}
  for (const name of ["before_compaction", "after_compaction"]) api.on(name, () => void seen.push(name));
  api.registerContextEngine("last-two", () => ({
    info: { id: "last-two" },
    bootstrap: () => seen.push("bootstrap"),
    ingest: ({ message }) => seen.push("ingest " + message.role),
    assemble({ messages, prompt }) {
      if (prompt === "break") throw new Error("engine trouble");
      return { messages: messages.slice(-2), systemPromptAddition: "Chosen by last-two." };
    },
  }));
  api.registerMemoryPromptSection(() => ["The probe remembers."]);
  api.registerMemoryRuntime({ getMemorySearchManager: async () => ({ manager: { status: () => ({ files: 7 }) } }) });
  api.registerMemoryEmbeddingProvider({
    id: "topics",
    create: async () => ({ provider: { embedBatch: async (texts) => texts.map((text) => [+/dog|puppy/.test(text), +/car/.test(text)]) } }),
  });`;

const isSummary = (request) => promptOf(request).includes("You condense");
const isFlush = (request) => promptOf(request).includes("about to be condensed");
const usual = (request) => ({ text: isSummary(request) ? "SUMMARY" : isFlush(request) ? "- Likes rhubarb" : "ok" });
const long = (name) => `${name} ${"word ".repeat(700)}`;

let home;
let model;
let probe;

const seen = () => probe(({ seen }) => seen.splice(0));
const setSlots = (slots) =>
  probe(
    ({ api, runtime, input }) => runtime.config.writeConfigFile({ ...api.config, plugins: { slots: input } }),
    slots,
  );

beforeAll(async () => {
  model = await startModel();
  model.config.models.providers.mock.models[0].contextWindow = 8000;
  model.script = usual;
  home = await Home.create(model.config, { channels: { chat: {} } });
  probe = addProbe(home, { register: PLUGIN });
  writeFiles(home.workspace, { "memory/pets.md": "# Pets\nOur dog is Rex.\n" });
  await home.start();
});
afterEach(async () => {
  model.script = usual;
  await seen();
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

test("a session that outgrows the window is summarised, after its notes are saved", async () => {
  for (const name of ["one", "two", "three", "four", "five", "six"]) await home.say(long(name), { user: "long" });
  const prompt = promptOf(model.requests.at(-1));
  expect(prompt).toMatch(/SUMMARY.*five word.*six word/);
  expect(prompt).not.toContain("one word");
  expect(promptOf(model.requests.find(isSummary))).toContain("User: one word");
  expect(await seen()).toEqual(["before_compaction", "after_compaction"]);
  const [today] = readdirSync(path.join(home.workspace, "memory"));
  expect(readFileSync(path.join(home.workspace, "memory", today), "utf8")).toContain("- Likes rhubarb");
});

test("a prompt that the model refuses as too long is compacted and sent again", async () => {
  await home.say(long("early"), { user: "refused" });
  const tooLong = { status: 400, message: "This model's maximum context length is 900 tokens." };
  model.script = (request) => (promptOf(request).split("word").length > 500 ? tooLong : usual(request));
  expect(await home.say("and now?", { user: "refused" })).toBe("ok");
  expect(promptOf(model.requests.at(-1))).toMatch(/SUMMARY.*and now/);
});

test("when no summary can be made the oldest turns are left out, and the session goes on", async () => {
  model.script = (request) => (isSummary(request) ? { status: 400 } : usual(request));
  for (const name of ["one", "two", "three", "four", "five", "six"]) await home.say(long(name), { user: "unlucky" });
  expect(promptOf(model.requests.at(-1))).not.toMatch(/one word|SUMMARY/);
  expect(home.log).toMatch(/could not be summarised/);
});

test("/compact summarises now, as it is told", async () => {
  expect(await home.say("/compact", { user: "tidy" })).toBe("There is nothing to compact.");
  await home.say(long("booking"), { user: "tidy" });
  expect(await home.say("/compact keep the numbers", { user: "tidy" })).toMatch(/^Compacted/);
  expect(promptOf(model.requests.findLast(isSummary))).toContain("keep the numbers");
});

test("the notes are searched by meaning for their owner, and are closed to a guest", async () => {
  const { results } = JSON.parse(await home.toolText("memory_search", { query: "puppy" }));
  expect(results).toMatchObject([{ path: "memory/pets.md" }]);
  expect(JSON.parse(await home.toolText("memory_get", { path: "memory/pets.md", from: 2, lines: 1 })).text).toBe(
    "Our dog is Rex.",
  );
  expect((await home.cli(["memory", "search", "Rex"])).stdout).toContain("memory/pets.md:1");

  model.script = undefined;
  for (const text of ['use memory_search {"query":"dog"}', 'use memory_get {"path":"../../memory/pets.md"}']) {
    const [reply] = await probe(receive, { from: "guest", text });
    expect(reply.text).toMatch(/"results":\[]|is not a note/);
  }
});

test("a slot's plugin takes over once it is chosen, and not before", async () => {
  const client = await home.connect();
  for (const text of ["alpha", "beta"]) await home.say(text, { user: "slots" });
  expect(promptOf(model.requests.at(-1))).not.toMatch(/last-two|probe remembers/);
  expect(await client.call("memory.status", {})).toMatchObject({ plugin: "memory-core" });

  await setSlots({ memory: "probe", contextEngine: "last-two" });
  await expect.poll(async () => (await home.invoke("memory_search", { query: "x" })).status).toBe(404);
  await home.say("gamma", { user: "slots" });
  const prompt = promptOf(model.requests.at(-1));
  expect(prompt).toMatch(/probe remembers.*Chosen by last-two.*beta.*gamma/);
  expect(prompt).not.toContain("alpha");
  expect(await seen()).toEqual(["bootstrap", "ingest user", "ingest assistant"]);
  expect(await client.call("memory.status", {})).toEqual({ plugin: "probe", files: 7 });
  client.close();

  expect(await home.say("break", { user: "slots" })).toBe("ok");
  expect(promptOf(model.requests.at(-1))).toContain("alpha");
  expect(home.log).toMatch(/failed in assemble.*engine trouble/);
});
