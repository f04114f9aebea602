// What clients and models' servers send, with parts missing or of the wrong kind.
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { damaged, RUNS, textOf } from "../support/fuzz.ts";
import { Home } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { serve } from "../support/server.ts";

const UNEXPLAINED =
  /Cannot (read|use|destructure|convert)|is not (a function|iterable)|Invalid (array|string) length|log has the cause/;

const call = { id: "c", name: "none" };
const item = { type: "function_call", call_id: "c", name: "none", arguments: "{}" };
const STREAMS = {
  "openai-completions": [
    {
      choices: [
        { delta: { content: "a", tool_calls: [{ index: 0, id: "c", function: { name: "none", arguments: "{}" } }] } },
      ],
    },
    { choices: [{ delta: {}, finish_reason: "stop" }], usage: { prompt_tokens: 1, completion_tokens: 1 } },
  ],
  "openai-responses": [
    { type: "response.output_text.delta", delta: "a" },
    { type: "response.output_item.added", item },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { status: "completed", usage: { input_tokens: 1 } } },
  ],
  "anthropic-messages": [
    { type: "message_start", message: { usage: { input_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "tool_use", ...call } },
    { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json: "{}" } },
    { type: "content_block_delta", index: 1, delta: { type: "text_delta", text: "a" } },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ],
  "google-generative-ai": [
    {
      candidates: [
        { content: { parts: [{ text: "a" }, { functionCall: { ...call, args: {} } }] }, finishReason: "STOP" },
      ],
    },
  ],
};

let home, model, vendor, client;
let events = [];

const holdsFor = (inputs, check) => fc.assert(fc.asyncProperty(inputs, check), { ...RUNS, numRuns: 60 });

beforeAll(async () => {
  model = await startModel({ record: false });
  vendor = await serve(async (request, response) => {
    await text(request);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  const providers = Object.keys(STREAMS).map((api) => [
    api,
    { api, baseUrl: vendor.url, apiKey: "key", models: [{ id: "m" }] },
  ]);
  home = await Home.create(model.config, {
    models: { providers: Object.fromEntries(providers), retry: { attempts: 1 } },
    agents: { defaults: { maxRounds: 2 } },
  });
  client = await (await home.start()).connect();
});

afterAll(async () => {
  await home.dispose();
  for (const server of [model, vendor]) server.close();
});

it("answers a chat request, or says what is wrong with it", () => {
  const content = [
    { type: "text", text: "a" },
    { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
  ];
  const messages = [
    { role: "system", content: "a" },
    { role: "user", content },
    { role: "assistant", content: "a" },
    { role: "user", content: "a" },
  ];
  return holdsFor(damaged({ model: "openclaw", messages, max_tokens: 9, stream_options: {} }), async (body) => {
    expect([200, 400]).toContain((await home.request("/v1/chat/completions", body ?? "")).status);
  });
});

it("answers a request on the WebSocket, or says what is wrong with it", () => {
  const methods = fc.constantFrom("tools.invoke", "chat.history", "sessions.list", "logs.tail", "agent");
  const params = damaged({ name: "read", args: { path: "a" }, sessionKey: "s", message: "a", limit: 1, before: 1 });
  return holdsFor(fc.tuple(methods, params), async (request) => {
    expect(await client.call(...request).then(() => "", String)).not.toMatch(UNEXPLAINED);
  });
});

it("answers any slash command", () => {
  const commands = fc.constantFrom("/model", "/think", "/subagents", "/approve", "/status", "/");
  return holdsFor(
    fc.tuple(commands, textOf(" ", "@", ":", "/", "\n", "a", "kill", "-1", "__proto__")),
    async (parts) => {
      expect(await home.say(parts.join(""))).not.toMatch(UNEXPLAINED);
    },
  );
});

it.each(Object.entries(STREAMS))("reads a stream of %s, or blames its server", (api, stream) =>
  holdsFor(fc.tuple(...stream.map(damaged)), async (sent) => {
    events = sent;
    expect(await home.say("hi", { headers: { "x-openclaw-model": `${api}/m` } }).catch(String)).not.toMatch(
      UNEXPLAINED,
    );
  }),
);
