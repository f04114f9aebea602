import { afterAll, beforeAll, expect, test } from "vitest";
import { chunk, events, json, refusal, startVendor } from "../../../test/models/vendor-server.ts";
import { resolveAllowedModelRef, resolveDefaultModelForAgent } from "../subpaths/agent-runtime.ts";
import * as live from "../subpaths/provider-catalog-live-runtime.ts";
import { postJsonRequest } from "../subpaths/provider-http.ts";
import {
  createDefaultModelPresetAppliers,
  createProviderConnectionPresetAppliers,
} from "../subpaths/provider-onboard.ts";
import * as streams from "../subpaths/provider-stream.ts";

let vendor;

beforeAll(async () => {
  vendor = await startVendor();
});
afterAll(() => vendor.close());

const modelAt = (baseUrl, more) => ({
  ...{ provider: "acme", id: "m", api: "openai-completions", baseUrl, reasoning: true, input: ["text"] },
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  ...more,
});

/** The body that the vendor gets when a family wraps nothing but the plain request. */
async function bodySentBy(family, context, model?) {
  const wrapped = streams.buildProviderStreamFamilyHooks(family).wrapStreamFn({ modelId: "m", ...context });
  const messages = [{ role: "user", content: "hi", timestamp: 0 }];
  await (await wrapped(modelAt(vendor.url, model), { messages }, { reasoning: "high" })).result();
  return vendor.last.body;
}

test.each([
  ["openrouter-thinking", { thinkingLevel: "max" }, { reasoning: { effort: "xhigh" } }],
  [
    "moonshot-thinking",
    { thinkingLevel: "high", extraParams: { thinking: "off" } },
    { thinking: { type: "disabled" } },
  ],
  ["tool-stream-default-on", {}, { tool_stream: true }],
])("the family %s shapes the request", async (family, context, expected) => {
  expect(await bodySentBy(family, context)).toMatchObject(expected);
});

test("a router that picks the model is told no effort, and MiniMax's fast mode is another model", async () => {
  const body = await bodySentBy("openrouter-thinking", { modelId: "auto", thinkingLevel: "high" });
  expect([body.reasoning, body.reasoning_effort]).toEqual([undefined, undefined]);
  const fast = { extraParams: { fastMode: true } };
  const { model } = await bodySentBy("minimax-fast-mode", fast, { provider: "minimax", id: "MiniMax-M2.7" });
  expect(model).toBe("MiniMax-M2.7-highspeed");
});

test("only OpenAI is sent a tier, and a tier that does not exist is refused", () => {
  const wrap = (extraParams, streamFn?) =>
    streams.OPENAI_RESPONSES_STREAM_HOOKS.wrapStreamFn({ extraParams, streamFn });
  const payloadFor = (baseUrl) => {
    const payload = {};
    wrap({ fastMode: true }, (_model, _context, options) => options?.onPayload?.(payload))(
      modelAt(baseUrl, { api: "openai-responses" }),
    );
    return payload;
  };
  expect(payloadFor("https://api.openai.com/v1")).toEqual({ service_tier: "priority" });
  expect(payloadFor("https://api.openai.com.example.org/v1")).toEqual({});
  expect(() => wrap({ serviceTier: "gold" })).toThrow("auto, default, flex, priority");
  expect(() => streams.buildProviderStreamFamilyHooks("constructor")).toThrow("no stream family");
});

test("a live catalog keeps the listed models, asks once, and falls back unless it is strict", async () => {
  const request = {
    providerId: "acme",
    endpoint: `${vendor.url}/models`,
    apiKey: "k",
    providerConfig: {},
    models: [{ id: "a" }, { id: "b" }],
  };
  vendor.next(json({ data: [{ id: "b" }, { id: "c" }] }));
  const both = await Promise.all([1, 2].map(() => live.buildLiveModelProviderConfig(request)));
  expect(both.map(({ models }) => models)).toEqual([[{ id: "b" }], [{ id: "b" }]]);
  expect(vendor.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer k"]);

  vendor.next(refusal(401, "no"), refusal(401, "no"));
  const otherKey = { ...request, apiKey: "wrong" };
  expect((await live.buildLiveModelProviderConfig(otherKey)).models).toEqual(request.models);
  await expect(live.buildLiveModelProviderConfig({ ...otherKey, discoveryMode: "strict" })).rejects.toMatchObject({
    status: 401,
  });
});

test("a guarded post reaches a private address only when that is allowed", async () => {
  vendor.next(json({ ok: true }));
  const post = { url: vendor.url, body: { a: 1 }, fetchFn: fetch };
  await expect(postJsonRequest(post)).rejects.toThrow(/private/);
  await (await postJsonRequest({ ...post, allowPrivateNetwork: true })).release();
  expect(vendor.requests.map(({ body }) => body)).toEqual([{ a: 1 }]);
});

test("presets keep what the user wrote, and a connection adds no models", () => {
  const preset = {
    providerId: "acme",
    api: "openai-completions",
    baseUrl: "https://acme.example",
    defaultModel: { id: "a" },
  };
  const options = { primaryModelRef: "acme/a", resolveParams: () => preset };
  const own = { models: { providers: { acme: { baseUrl: "https://proxy.example", models: [{ id: "mine" }] } } } };
  const config = createDefaultModelPresetAppliers(options).applyConfig(own);
  expect(config.models.providers.acme).toMatchObject({
    baseUrl: "https://proxy.example",
    models: [{ id: "mine" }, { id: "a" }],
  });
  expect(resolveDefaultModelForAgent({ cfg: config })).toEqual({ provider: "acme", model: "a" });
  expect(createProviderConnectionPresetAppliers(options).applyProviderConfig({}).models.providers.acme.models).toEqual(
    [],
  );
});

test("a model is found by its alias, and held to the allow list", () => {
  const cfg = { agents: { defaults: { model: "quick", models: { "acme/a": { alias: "Quick" } } } } };
  expect(resolveDefaultModelForAgent({ cfg })).toEqual({ provider: "acme", model: "a" });
  expect(resolveAllowedModelRef({ cfg, raw: "quick" }).key).toBe("acme/a");
  expect(resolveAllowedModelRef({ cfg, raw: "acme/b" }).error).toContain("not allowed");
  expect(() => resolveDefaultModelForAgent({ cfg: {} })).toThrow("agents.defaults.model");
});

async function answerTo(text) {
  vendor.next(events(...[...text].map((content) => chunk({ content })), chunk({}, "stop"), "[DONE]"));
  const tools = [{ name: "read", description: "", parameters: { properties: { path: { type: "string" } } } }];
  const stream = await streams.createPlainTextToolCallCompatWrapper()(modelAt(vendor.url), { messages: [], tools });
  let shown = "";
  for await (const { type, delta } of stream) if (type === "text_delta") shown += delta;
  return { shown, content: (await stream.result()).content };
}

test.each([
  '[read]\n{"path":"12","lines":2}\n[END_TOOL_REQUEST]',
  ' [tool:read] {"path":"12","lines":2}',
  '<|channel|>commentary to=functions.read code<|message|>{"path":"12","lines":2}<|call|>',
  "<function=read>\n<parameter=path>\n12\n</parameter>\n<parameter=lines>2</parameter>\n</function>",
])("a call written as %j is made, and not shown", async (text) => {
  const call = { type: "toolCall", name: "read", arguments: { path: "12", lines: 2 } };
  expect(await answerTo(text)).toMatchObject({ shown: "", content: [call] });
});

test.each([
  'Write [tool:read] {"path":"a"}',
  '[tool:exec] {"path":"a"}',
  '[read] {"path":"a"} is how',
  "[read]",
  "<b>hi</b>",
])("%j stays text", async (text) => {
  expect(await answerTo(text)).toMatchObject({ shown: text, content: [{ type: "text", text }] });
});
