import { afterAll, beforeAll, expect, test } from "vitest";
import { textOf } from "../../src/core/messages.ts";
import { parseCompletion } from "../../src/gateway/openai/request.ts";
import { openLocalHost, user } from "./local-host.ts";
import { chunk, completion, events, json, refusal, startVendor } from "./vendor-server.ts";

const APIS = {
  chat: "openai-completions",
  responses: "openai-responses",
  claude: "anthropic-messages",
  gemini: "google-generative-ai",
  llama: "ollama",
};

const candidate = (finishReason, text = "pong") => ({ candidates: [{ content: { parts: [{ text }] }, finishReason }] });
const said = (text, phase) => ({
  type: "response.output_item.done",
  item: { type: "message", content: [{ text }], phase },
});
const PONGS = {
  chat: completion(),
  responses: events(said("pong"), { type: "response.completed" }),
  claude: events({ delta: { text: "pong" } }, { type: "message_stop" }),
  gemini: events(candidate("STOP")),
  llama: json({ message: { content: "pong" }, done: true }),
};

let vendor;
let local;

beforeAll(async () => {
  vendor = await startVendor();
  const models = [{ id: "m" }, { id: "flash", reasoning: true, compat: { thinkingConfig: "budget" } }];
  const providers = Object.entries(APIS).map(([id, api]) => [id, { api, baseUrl: vendor.url, models }]);
  local = await openLocalHost({ models: { retry: { minDelayMs: 1 }, providers: Object.fromEntries(providers) } });
});

afterAll(async () => {
  vendor.close();
  await local.close();
});

function ask(provider, replies, question?) {
  vendor.next(...replies, PONGS[provider]);
  return local.ask({ model: `${provider}/m`, ...question });
}

const sentByClient = (fields) =>
  parseCompletion({}, { messages: [{ role: "user", content: "hi" }], ...fields }, {}).incoming;
const askAsClient = (provider, fields) => ask(provider, [], { sampling: sentByClient(fields).sampling });

test.each([
  ["chat", { top_p: 0.5, stop: "END", seed: 7 }, { top_p: 0.5, stop: ["END"], seed: 7 }],
  ["responses", { top_p: 0.5, presence_penalty: 0, stop: [] }, { top_p: 0.5 }],
  ["claude", { top_k: 5, stop: ["END"], logit_bias: {} }, { top_k: 5, stop_sequences: ["END"] }],
  ["gemini", { seed: 7, stop: "END" }, { generationConfig: { seed: 7, stopSequences: ["END"] } }],
  ["llama", { seed: 0, frequency_penalty: 1 }, { options: { seed: 0, frequency_penalty: 1 }, truncate: false }],
])("%s gets a client's %j", async (provider, fields, body) => {
  await askAsClient(provider, fields);
  expect(vendor.last.body).toMatchObject(body);
});

test("what cannot be passed on is refused, and nothing is sent", async () => {
  await expect(askAsClient("claude", { seed: 7 })).rejects.toMatchObject({ code: "BAD_INPUT" });
  await expect(askAsClient("responses", { stop: "END" })).rejects.toThrow('responses/m does not take "stop"');
  expect(vendor.requests).toEqual([]);
  for (const fields of [{ logprobs: true }, { min_p: 0.1 }, { top_p: 2 }, { tool_choice: "required" }])
    expect(() => sentByClient(fields)).toThrow(Object.keys(fields)[0]);
});

test.each([
  ["chat", "an answer that ends in an error", events(chunk({ content: "po" }, "error"), "[DONE]")],
  ["chat", "an empty answer", completion("")],
  ["chat", "a conflict", refusal(409, "busy")],
  ["claude", "a refusal that says to", refusal(400, "odd", { "x-should-retry": "true" })],
  ["claude", "a timeout in the stream", events({ type: "error", error: { type: "timeout_error", message: "late" } })],
  ["gemini", "a garbled call", events(candidate("MALFORMED_FUNCTION_CALL", ""))],
])("%s is asked again after %s", async (provider, _, reply) => {
  expect([textOf(await ask(provider, [reply])), vendor.requests.length]).toEqual(["pong", 2]);
});

test.each([
  ["claude", refusal(500, "for good", { "x-should-retry": "false" }), "for good"],
  ["gemini", json({ error: { message: "quota", details: [{ retryDelay: "600s" }] } }, 429), "Try again in 600 s"],
  ["llama", json({ error: "the input length exceeds the context length" }, 500), "too long"],
  ["chat", events(chunk({ reasoning: "hm" }, "length")), "used up its tokens"],
])("%s is not asked again when that cannot help", async (provider, reply, message) => {
  await expect(ask(provider, [reply])).rejects.toThrow(message);
  expect(vendor.requests).toHaveLength(1);
});

test("a call keeps input that came whole, and does not run without input that was cut off", async () => {
  const call = (input, stop_reason) =>
    events(
      { index: 0, content_block: { type: "tool_use", id: "c", name: "erase", input } },
      { delta: { stop_reason } },
    );
  expect((await ask("claude", [call({ id: 1 }, "tool_use")])).content).toMatchObject([{ arguments: { id: 1 } }]);
  expect((await ask("claude", [call({}, "max_tokens")])).content).toMatchObject([{ malformedArguments: "" }]);
});

test("texts of one response stay apart and go back with their phase, and cache writes are counted", async () => {
  const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 20, cache_write_tokens: 30 } };
  const first = [{ type: "response.output_text.delta", delta: "Looking." }, said("Looking.", "commentary")];
  const answer = await ask("responses", [
    events(...first, said("Found.", "final_answer"), { type: "response.completed", response: { usage } }),
  ]);
  expect(textOf(answer)).toBe("Looking.\nFound.");
  expect(answer.usage).toMatchObject({ input: 50, cacheRead: 20, cacheWrite: 30 });
  await ask("responses", [], { messages: [user("a"), answer, user("b")] });
  expect(vendor.last.body.input.map(({ phase }) => phase)).toEqual([
    undefined,
    "commentary",
    "final_answer",
    undefined,
  ]);
});

test("a Gemini model that thinks by default is told not to", async () => {
  await ask("gemini", [], { model: "gemini/flash", thinking: "off" });
  expect(vendor.last.body.generationConfig.thinkingConfig.thinkingBudget).toBe(0);
});
