import path from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Home, toolSource, writeFiles } from "../support/home.ts";
import { completion, events, json, refusal, startVendor } from "./vendor-server.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "account-7" } };
const JWT = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.sig`;

/** Sends the calls that a built-in makes to a fixed address to the loopback vendor instead. */
const rerouting = (url) => `
  const real = fetch;
  globalThis.fetch = (input, init) => real(String(input).replace(/^https:\\/\\/[^/]+/, "${url}"), init);`;

function standing({ path: asked, body }) {
  if (asked.endsWith("/api/tags")) return json({ models: [{ name: "qwen3:latest" }, { name: "embedder:latest" }] });
  if (!asked.endsWith("/api/show")) return completion();
  if (body.model.startsWith("embedder")) return json({ capabilities: ["embedding"] });
  const model_info = { "general.architecture": "qwen3", "qwen3.context_length": 16_384 };
  return json({ capabilities: ["completion", "tools", "thinking"], model_info });
}

let vendor;
let ollama;
let home;

/** Chooses a model and a level, and answers with the reply to one message. */
async function turnWith(model, level) {
  const say = (text) => home.say(text, { user: model });
  await say(`/model ${model}`);
  await say(`/think ${level}`);
  return say("What is there?");
}

const runtime = async (call, params) => JSON.parse(await home.toolText("runtime", { call, params }));

beforeAll(async () => {
  [vendor, ollama] = await Promise.all([startVendor(), startVendor(standing)]);
  const providers = {
    openai: { baseUrl: `${vendor.url}/v1`, api: "openai-responses" },
    anthropic: { baseUrl: vendor.url },
    google: { baseUrl: `${vendor.url}/v1beta` },
    "openai-codex": { baseUrl: `${vendor.url}/backend-api` },
    ollama: { baseUrl: ollama.url },
  };
  home = await Home.create({ models: { providers } });
  const credential = { type: "oauth", provider: "openai-codex", access: "stale", refresh: "refresh-1", expires: 1 };
  writeFiles(home.stateDir, {
    "agents/main/agent/auth-profiles.json": { profiles: { "openai-codex:default": credential } },
    "reroute.cjs": rerouting(vendor.url),
  });
  const keys = { OPENAI_API_KEY: "openai-key", ANTHROPIC_API_KEY: "anthropic-key", GEMINI_API_KEY: "gemini-key" };
  Object.assign(home.env, keys, { NODE_OPTIONS: `--require ${path.join(home.stateDir, "reroute.cjs")}` });
  const callRuntime = `
    const [area, name] = params.call.split(".");
    const buffer = params.params.base64 && Buffer.from(params.params.base64, "base64");
    return JSON.stringify(await api.runtime[area][name]({ ...params.params, buffer }));`;
  home.plugin("probe", { register: toolSource("look", 'return "a cat";') + toolSource("runtime", callRuntime) });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  vendor.close();
  ollama.close();
});

const responded = (...list) =>
  events(...list, {
    type: "response.completed",
    response: {
      error: null,
      usage: { input_tokens: 100, output_tokens: 7, input_tokens_details: { cached_tokens: 60 } },
    },
  });
const responsesText = (delta) => responded({ type: "response.output_text.delta", delta });

describe("OpenAI", () => {
  it("reasons, calls a tool and answers", async () => {
    const reasoning = { type: "reasoning", summary: [], encrypted_content: "sealed" };
    const call = { type: "function_call", call_id: "call_1", name: "look", arguments: "{}" };
    const items = [reasoning, call].flatMap((item) =>
      ["added", "done"].map((step) => ({ type: `response.output_item.${step}`, item })),
    );
    vendor.next(responded(...items), responsesText("A cat."));
    expect(await turnWith("openai/gpt-5.4", "high")).toBe("A cat.");
    expect(vendor.last).toMatchObject({
      path: "/v1/responses",
      headers: { authorization: "Bearer openai-key" },
      body: { store: false, reasoning: { effort: "high" } },
    });
    expect(vendor.last.body.input.slice(-3)).toEqual([
      reasoning,
      call,
      { type: "function_call_output", call_id: "call_1", output: "a cat" },
    ]);
    expect(await home.say("/usage", { user: "openai/gpt-5.4" })).toMatch(/200 tokens in \(120 cached\), 14 out, \$/);
  });

  it("sees a picture", async () => {
    vendor.next(responsesText("A dot."));
    expect((await runtime("mediaUnderstanding.describeImage", { base64: PNG, provider: "openai" })).text).toBe(
      "A dot.",
    );
    expect(vendor.last.body.input.at(-1).content).toContainEqual(
      expect.objectContaining({ image_url: `data:image/png;base64,${PNG}` }),
    );
  });

  it("speaks and transcribes", async () => {
    vendor.next({ body: "sound" }, json({ text: "hello" }));
    const { audioBuffer } = await runtime("tts.synthesize", { text: "Hi", voice: "nova" });
    expect(Buffer.from(audioBuffer).toString()).toBe("sound");
    expect(vendor.last).toMatchObject({
      path: "/v1/audio/speech",
      body: { input: "Hi", voice: "nova", response_format: "mp3" },
    });
    expect(
      (await runtime("mediaUnderstanding.transcribeAudio", { base64: "AAAA", mime: "audio/ogg", provider: "openai" }))
        .text,
    ).toBe("hello");
    const form = await new Response(vendor.last.raw, { headers: vendor.last.headers }).formData();
    expect([vendor.last.path, form.get("file").name]).toEqual([
      "/v1/audio/transcriptions",
      expect.stringMatching(/\.ogg$/),
    ]);
  });

  it("draws, and says when its key is refused", async () => {
    vendor.next(json({ data: [{ b64_json: PNG }] }), refusal(401, "Incorrect API key"));
    expect((await runtime("imageGeneration.generate", { prompt: "a claw", aspectRatio: "16:9" })).images).toMatchObject(
      [{ mimeType: "image/png" }],
    );
    expect(vendor.last).toMatchObject({
      path: "/v1/images/generations",
      body: { prompt: "a claw", size: "1536x1024" },
    });
    await expect(runtime("imageGeneration.generate", { prompt: "a claw" })).rejects.toThrow(/401.*Check its key/);
  });
});

describe("Anthropic", () => {
  const message = (stop_reason, ...blocks) =>
    events(
      {
        type: "message_start",
        message: {
          usage: { input_tokens: 5, output_tokens: 1, cache_read_input_tokens: 900, cache_creation_input_tokens: 95 },
        },
      },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 20 } },
      { type: "message_stop" },
    );
  const said = (text) =>
    message("end_turn", [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ]);

  it("thinks, calls a tool, outlasts an overload and marks the prompt for caching", async () => {
    const thinking = [
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: "Hm" },
      { type: "signature_delta", signature: "signed" },
    ];
    const call = [
      { type: "tool_use", id: "toolu_1", name: "look", input: {} },
      ...['{"at":', "1}"].map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ];
    const overload = events({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } });
    vendor.next(message("tool_use", thinking, call), overload, said("A cat."));
    expect(await turnWith("anthropic/claude-haiku-4-5", "low")).toBe("A cat.");
    const { path: asked, headers, body } = vendor.last;
    expect([asked, headers["x-api-key"], body.thinking]).toEqual([
      "/v1/messages",
      "anthropic-key",
      { type: "enabled", budget_tokens: 2048 },
    ]);
    expect(body.system[0].cache_control).toEqual({ type: "ephemeral" });
    expect(body.messages.slice(1)).toMatchObject([
      {
        role: "assistant",
        content: [
          { thinking: "Hm", signature: "signed" },
          { id: "toolu_1", input: { at: 1 } },
        ],
      },
      { role: "user", content: [{ tool_use_id: "toolu_1", cache_control: { type: "ephemeral" } }] },
    ]);
    expect(await home.say("/usage", { user: "anthropic/claude-haiku-4-5" })).toContain(
      "2000 tokens in (1800 cached), 40 out",
    );
  });

  it("gives an effort to a model that thinks adaptively", async () => {
    vendor.next(said("Deep."));
    await turnWith("anthropic/claude-opus-5", "max");
    expect(vendor.last.body).toMatchObject({
      thinking: { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } },
      output_config: { effort: "max" },
    });
  });

  it("sees a picture", async () => {
    vendor.next(said("A dot."));
    expect((await runtime("mediaUnderstanding.describeImage", { base64: PNG, provider: "anthropic" })).text).toBe(
      "A dot.",
    );
    expect(vendor.last.body.messages[0].content.find(({ type }) => type === "image").source).toEqual({
      type: "base64",
      media_type: "image/png",
      data: PNG,
    });
  });
});

describe("Gemini", () => {
  const candidate = (parts, finishReason = "STOP") => ({
    candidates: [{ content: { role: "model", parts }, finishReason }],
  });

  it("calls a tool, gets its signature back and answers", async () => {
    const call = { functionCall: { id: "f1", name: "look", args: { at: 1 } }, thoughtSignature: "signed" };
    vendor.next(events(candidate([{ text: "Hm", thought: true }, call])), events(candidate([{ text: "A cat." }])));
    expect(await turnWith("google/gemini-3.1-pro-preview", "high")).toBe("A cat.");
    const { path: asked, headers, body } = vendor.last;
    expect([asked, headers["x-goog-api-key"]]).toEqual([
      "/v1beta/models/gemini-3.1-pro-preview:streamGenerateContent?alt=sse",
      "gemini-key",
    ]);
    expect(body.generationConfig.thinkingConfig.thinkingLevel).toBe("HIGH");
    expect(body.contents.slice(1)).toEqual([
      { role: "model", parts: [call] },
      { role: "user", parts: [{ functionResponse: { id: "f1", name: "look", response: { output: "a cat" } } }] },
    ]);
  });

  it("says why it would not answer", async () => {
    vendor.next(
      events({ promptFeedback: { blockReason: "SAFETY" } }),
      refusal(400, "API key not valid. Please pass a valid API key."),
    );
    await expect(turnWith("google/gemini-2.5-flash", "off")).rejects.toThrow("SAFETY");
    await expect(turnWith("google/gemini-2.5-flash", "off")).rejects.toThrow(
      "refused the key from the variable GEMINI_API_KEY",
    );
  });

  it("sees a picture and watches a video", async () => {
    vendor.next(events(candidate([{ text: "A dot." }])), json(candidate([{ text: "A chase." }])));
    expect((await runtime("mediaUnderstanding.describeImage", { base64: PNG, provider: "google" })).text).toBe(
      "A dot.",
    );
    expect((await runtime("mediaUnderstanding.describeVideo", { base64: "AAAA", mime: "video/mp4" })).text).toBe(
      "A chase.",
    );
    expect(vendor.last.body.contents[0].parts[0]).toEqual({ inlineData: { mimeType: "video/mp4", data: "AAAA" } });
  });
});

describe("Codex", () => {
  it("renews its sign-in, answers and shows the plan's limits", async () => {
    const limits = {
      plan_type: "plus",
      rate_limit: { primary_window: { used_percent: 12, limit_window_seconds: 18_000 } },
    };
    vendor.next(
      json({ access_token: JWT, refresh_token: "refresh-2", expires_in: 3600 }),
      responsesText("Hello."),
      json(limits),
    );
    expect(await turnWith("openai-codex/gpt-5.4", "low")).toBe("Hello.");
    const [renewal, asked] = vendor.requests;
    expect([renewal.path, renewal.raw.toString()]).toEqual(["/oauth/token", expect.stringContaining("refresh-1")]);
    expect(asked).toMatchObject({
      path: "/backend-api/codex/responses",
      headers: { authorization: `Bearer ${JWT}`, "chatgpt-account-id": "account-7" },
    });
    expect(await home.say("/usage", { user: "openai-codex/gpt-5.4" })).toContain("plus, 5h 12% used");
  });

  it("says that it cannot limit an answer", async () => {
    vendor.next(responsesText("Hello."));
    const request = { model: "openclaw", max_tokens: 50, messages: [{ role: "user", content: "Hi" }] };
    const headers = { "x-openclaw-model": "openai-codex/gpt-5.4" };
    expect((await home.request("/v1/chat/completions", request, { headers })).status).toBe(200);
    await expect.poll(() => home.log).toContain("openai-codex/gpt-5.4 takes no limit on an answer's length");
  });
});

describe("Ollama", () => {
  const lines = (...list) => ({
    headers: { "content-type": "application/x-ndjson" },
    body: list.map((line) => `${JSON.stringify(line)}\n`).join(""),
  });

  it("lists the chat models that the server has", async () => {
    const { models } = await home.json(["models", "list", "--provider", "ollama"]);
    expect(models).toMatchObject([{ key: "ollama/qwen3", contextWindow: 16_384, reasoning: true, available: true }]);
  });

  it("calls a tool and answers", async () => {
    const done = { done: true, done_reason: "stop" };
    const call = { message: { content: "", tool_calls: [{ function: { name: "look", arguments: {} } }] } };
    ollama.next(lines(call, done), lines({ message: { content: "A " } }, { message: { content: "cat." } }, done));
    expect(await turnWith("ollama/qwen3:latest", "on")).toBe("A cat.");
    expect(ollama.last).toMatchObject({ path: "/api/chat", body: { think: true, options: { num_ctx: 16_384 } } });
    expect(ollama.last.body.messages.at(-1)).toMatchObject({ role: "tool", tool_name: "look", content: "a cat" });
  });
});
