import { afterAll, beforeAll, expect, test } from "vitest";
import { Home } from "../../test/support/home.ts";
import { startModel, textIn } from "../../test/support/mock-model.ts";

let home;
let model;
const schema = { type: "object", properties: { intent: { type: "string" } }, required: ["intent"] };

beforeAll(async () => {
  model = await startModel();
  const config = {
    defaultProvider: "mock",
    defaultModel: "small",
    maxTokens: 800,
    allowedModels: ["mock/small", "deep/thought"],
  };
  const deep = {
    ...model.config.models.providers.mock,
    api: "openai-responses",
    models: [{ id: "thought", reasoning: true }],
  };
  home = await Home.create(model.config, {
    agents: { defaults: { model: { fallbacks: ["mock/large"] } } },
    models: { providers: { deep } },
    tools: { alsoAllow: ["llm-task"] },
    plugins: { entries: { "llm-task": { enabled: true, config } } },
  });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

async function ask(answers, rest) {
  model.requests.length = 0;
  model.script = () => answers.shift();
  return (await home.invoke("llm-task", { prompt: "Classify.", input: { body: "Help?" }, schema, ...rest })).body
    .result;
}

test("gives the model's JSON, fenced or not, and offers no tools", async () => {
  const { details } = await ask([{ text: '```json\n{"intent":"help"}\n```' }]);
  expect(details).toEqual({ json: { intent: "help" }, provider: "mock", model: "small" });
  const [request] = model.requests;
  expect([model.requests.length, request.tools, request.max_tokens ?? request.max_completion_tokens]).toEqual([
    1,
    undefined,
    800,
  ]);
  expect(textIn(request.messages.at(-1))).toContain('{"body":"Help?"}');
});

test.each([
  [{ text: "{}" }, '"intent" is required'],
  [{ text: "Sure!" }, "not JSON"],
  [{ tool: "exec", args: "{}" }, "not JSON"],
])("%j is repaired once", async (first, fault) => {
  expect((await ask([first, { text: '{"intent":"help"}' }])).details.json).toEqual({ intent: "help" });
  expect(textIn(model.requests[1].messages.at(-1))).toContain(fault);
});

test("a second bad answer fails", async () => {
  const result = await ask([{ text: "{}" }, { text: '{"intent":1}' }]);
  expect(result).toMatchObject({
    isError: true,
    details: { error: expect.stringContaining('"intent" must be string') },
  });
  expect(model.requests).toHaveLength(2);
});

test("a model outside allowedModels is never asked, not even as a fallback", async () => {
  for (const name of ["large", "mock/large"]) {
    expect((await ask([], { model: name })).details.error).toContain("may not use mock/large");
    expect(model.requests).toEqual([]);
  }
  expect((await ask([{ status: 400 }])).isError).toBe(true);
  expect(model.requests.map((request) => request.model)).toEqual(["small"]);
});

test("a silent model times out", async () => {
  expect((await ask([new Promise(() => {})], { timeoutMs: 100 })).details.error).toContain("did not answer in 100 ms");
});

test("a temperature reaches the model, or fails the task if the model takes none", async () => {
  await ask([{ text: '{"intent":"help"}' }], { temperature: 0.3 });
  expect(model.requests[0].temperature).toBe(0.3);
  const { details } = await ask([], { model: "deep/thought", thinking: "high", temperature: 0.3 });
  expect([details.error, model.requests]).toEqual([expect.stringContaining('does not take "temperature"'), []]);
});
