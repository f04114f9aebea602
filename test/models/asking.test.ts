import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { textOf } from "../../src/core/messages.ts";
import { resolveModel } from "../../src/models/choose.ts";
import { openLocalHost, user } from "./local-host.ts";
import { chunk, completion, events, json, refusal, startVendor } from "./vendor-server.ts";

const KEY = "sk-very-secret-key";
const toolCall = (args, more = {}) =>
  events(
    chunk({ ...more, tool_calls: [{ index: 0, id: "c1", function: { name: "look", arguments: args } }] }, "tool_calls"),
  );
const resultOf = (toolCallId, content) => ({
  role: "toolResult",
  toolCallId,
  toolName: "look",
  content,
  isError: false,
});

let vendor;
let local;

beforeAll(async () => {
  vendor = await startVendor();
  const gone = await startVendor();
  gone.close();
  const models = [
    { id: "big", cost: { input: 3, output: 15 }, input: ["text", "image"] },
    { id: "small" },
    { id: "org/tiny", contextWindow: 8192 },
    { id: "switched", reasoning: true, compat: { thinkingFormat: "qwen" } },
  ];
  local = await openLocalHost({
    models: {
      retry: { minDelayMs: 1 },
      providers: {
        acme: { baseUrl: `${vendor.url}/v1/`, apiKey: KEY, models },
        slow: { baseUrl: vendor.url, timeoutSeconds: 1, models: [{ id: "m" }] },
        gone: { baseUrl: gone.url, models: [{ id: "m" }] },
        odd: { baseUrl: vendor.url, api: "smoke-signals", models: [{ id: "m" }] },
        unset: { baseUrl: vendor.url, apiKey: "${PULSECLAW_TEST_UNSET}", models: [{ id: "m" }] },
      },
    },
    agents: {
      defaults: {
        model: "acme/big",
        models: { "acme/small": { alias: "Mini", params: { temperature: 0.2, extra_body: { seed: 7 } } } },
      },
      list: [{ id: "main" }, { id: "sturdy", model: { primary: "acme/big", fallbacks: ["gone/m", "mini"] } }],
    },
  });
});

afterAll(async () => {
  vendor.close();
  await local.close();
});

describe("an answer", () => {
  it("streams, and is priced", async () => {
    vendor.next();
    const deltas = [];
    const answer = await local.ask({ systemPrompt: "Be brief.", onDelta: (delta) => deltas.push(delta) });
    expect(deltas).toEqual([{ type: "text", text: "pong" }]);
    expect(answer.usage).toMatchObject({ input: 1000, output: 200, totalTokens: 1200, cost: { total: 0.006 } });
    expect(vendor.last).toMatchObject({ path: "/v1/chat/completions", headers: { authorization: `Bearer ${KEY}` } });
    expect(vendor.last.body.messages.map(({ role }) => role)).toEqual(["system", "user"]);
  });

  it.each([
    ["off", false],
    ["high", true],
  ])("at thinking %s is asked for in its server's dialect", async (thinking, isOn) => {
    await local.ask({ model: "acme/switched", thinking });
    expect(vendor.last.body.enable_thinking).toBe(isOn);
    expect(vendor.last.body).not.toHaveProperty("reasoning_effort");
  });

  it("is the same wherever the stream is cut into packets", async () => {
    const property = fc.asyncProperty(
      fc.array(fc.string({ unit: "grapheme" })).filter((pieces) => pieces.join("").trim() !== ""),
      fc.integer({ min: 7, max: 90 }),
      async (pieces, size) => {
        const { headers, body } = events(...pieces.map((content) => chunk({ content })), chunk({}, "stop"));
        const bytes = Buffer.from(body.replaceAll("\n", "\r\n"));
        vendor.next((response) => {
          response.writeHead(200, headers);
          for (let at = 0; at < bytes.length; at += size) response.write(bytes.subarray(at, at + size));
          response.end();
        });
        expect(textOf(await local.ask())).toBe(pieces.join(""));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("may come whole from a server that does not stream", async () => {
    vendor.next(json({ choices: [{ message: { content: "whole" }, finish_reason: "stop" }] }));
    expect(textOf(await local.ask())).toBe("whole");
  });

  it.each(['{"a": ', "[1]", "nonsense"])("keeps the malformed arguments %s", async (args) => {
    vendor.next(toolCall(args));
    expect((await local.ask()).content).toMatchObject([{ arguments: {}, malformedArguments: args }]);
  });

  it("tells apart calls that share an index", async () => {
    const call = (id) =>
      chunk({ tool_calls: [{ index: 0, id, function: { name: "look", arguments: `{"at":"${id}"}` } }] });
    vendor.next(events(call("a"), call("b"), chunk({}, "stop")));
    expect(await local.ask()).toMatchObject({
      stopReason: "toolUse",
      content: [{ arguments: { at: "a" } }, { arguments: { at: "b" } }],
    });
  });
});

describe("a request", () => {
  it("returns reasoning with its tool call on later turns, to that model alone", async () => {
    vendor.next(toolCall("{}", { reasoning_content: "hmm" }));
    const called = await local.ask();
    expect(textOf(called)).toBe("");
    const messages = [user("one"), called, resultOf("c1", [{ type: "text", text: "seen" }]), user("two")];
    await local.ask({ messages });
    expect(vendor.last.body.messages[1]).toMatchObject({ reasoning_content: "hmm", tool_calls: [{ id: "c1" }] });
    await local.ask({ messages, model: "mini" });
    expect(vendor.last.body.messages[1]).not.toHaveProperty("reasoning_content");
  });

  it("gives every tool properties", async () => {
    const union = { anyOf: [{ properties: { a: { type: "string" } } }, { properties: { b: { type: "number" } } }] };
    await local.ask({
      tools: [{ type: "object" }, union].map((parameters) => ({ name: "t", description: "", parameters })),
    });
    expect(vendor.last.body.tools.map((tool) => tool.function.parameters)).toEqual([
      { type: "object", properties: {} },
      { type: "object", properties: { a: { type: "string" }, b: { type: "number" } } },
    ]);
  });

  it("pairs each call with one result, however the transcript was interrupted", async () => {
    vendor.next(toolCall("{}"));
    await local.ask({ messages: [resultOf("lost", []), user("one"), await local.ask(), user("two")] });
    expect(vendor.last.body.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "user"]);
  });

  it("shows images only to a model that sees", async () => {
    const messages = [user([{ type: "image", mimeType: "image/png", data: "AAAA" }])];
    await local.ask({ messages });
    expect(vendor.last.body.messages[0].content[0].image_url.url).toBe("data:image/png;base64,AAAA");
    await local.ask({ messages, model: "mini" });
    expect(vendor.last.body.messages[0].content).toMatch(/cannot see/);
  });

  it("mends half an emoji, and leaves text that only looks like one", async () => {
    await local.ask({ messages: [user("\ud83d \\ud83d 😀")] });
    expect(vendor.last.body.messages[0].content).toBe("\ufffd \\ud83d 😀");
  });

  it("asks for no more tokens than fit beside the prompt", async () => {
    await local.ask({ model: "acme/org/tiny", messages: [user("word ".repeat(3000))] });
    expect(vendor.last.body.max_tokens).toBeLessThan(8192 - 3000);
    expect(vendor.last.body.max_tokens).toBeGreaterThan(1000);
  });

  it("is refused for a thinking level that does not exist", async () => {
    await expect(local.ask({ thinking: "banana" })).rejects.toMatchObject({ code: "BAD_INPUT" });
  });

  it("carries the model's params", async () => {
    await local.ask({ model: "MINI" });
    expect(vendor.last.body).toMatchObject({ model: "small", temperature: 0.2, seed: 7 });
  });
});

describe("a failure", () => {
  it("is retried when it may pass", async () => {
    vendor.next(
      refusal(429, "slow down", { "retry-after": "0" }),
      refusal(503, "busy"),
      events(chunk({ content: "cu" })),
    );
    expect(textOf(await local.ask())).toBe("pong");
    expect(vendor.requests).toHaveLength(4);
  });

  it.each([
    [refusal(401, `Incorrect key ${KEY}`), "UNAUTHORIZED", /models\.providers\.acme\.apiKey.*\[redacted\]/, 1],
    [refusal(400, "This model's maximum context length is 8192 tokens"), "LIMIT_EXCEEDED", /\/new/, 1],
    [refusal(429, "Too many tokens a minute", { "retry-after": "3600" }), "UNREACHABLE", /in 3600 s/, 1],
    [json({ error: { code: "insufficient_quota", message: "No credit" } }, 429), "UPSTREAM_FAILED", /balance/, 1],
    [refusal(500, "oops"), "UNREACHABLE", /oops.*fallbacks/, 4],
    [events({ error: { message: "bad tool" } }), "UPSTREAM_FAILED", /bad tool/, 1],
    [{ headers: { "content-type": "text/html" }, body: "<h1>Welcome</h1>" }, "UPSTREAM_FAILED", /not JSON.*baseUrl/, 1],
    [{ status: 307, headers: { location: "/elsewhere" } }, "UPSTREAM_FAILED", /moved to \/elsewhere/, 1],
  ])("says what to do (%#)", async (reply, code, words, attempts) => {
    vendor.next(reply, reply, reply, reply);
    await expect(local.ask()).rejects.toMatchObject({ code, message: expect.stringMatching(words) });
    expect(vendor.requests).toHaveLength(attempts);
  });

  it.each([
    ["gone/m", "UNREACHABLE", /ECONNREFUSED/],
    ["odd/m", "UNSUPPORTED", /smoke-signals.*openai-completions/],
    ["unset/m", "UNAUTHORIZED", /PULSECLAW_TEST_UNSET/],
    ["acme/huge", "NOT_FOUND", /acme\/big, acme\/small/],
  ])("of %s is %s", async (model, code, words) => {
    await expect(local.ask({ model })).rejects.toMatchObject({ code, message: expect.stringMatching(words) });
  });

  it.each([
    ["Half a loaf", "Half a loaf"],
    ["No bread", "Half a\n\n[The answer was cut off, and starts again.]\n\nNo bread"],
  ])("in the middle of a stream is made good by %s", async (whole, streamed) => {
    vendor.next(events(chunk({ content: "Half a" })), completion(whole));
    let read = "";
    expect(textOf(await local.ask({ onDelta: ({ text }) => (read += text) }))).toBe(whole);
    expect(read).toBe(streamed);
  });

  it("ends a silent request", async () => {
    vendor.next(() => {});
    await expect(local.ask({ model: "slow/m" })).rejects.toThrow(/said nothing for 1 s/);
  });

  it("closes the connection when cancelled", async () => {
    const stop = new AbortController();
    let isClosed = false;
    vendor.next((response) => {
      response.on("close", () => (isClosed = true));
      stop.abort();
    });
    await expect(local.ask({ signal: stop.signal })).rejects.toMatchObject({ code: "CANCELLED" });
    await expect.poll(() => isClosed).toBe(true);
  });

  it("falls back in order, unless the model was asked for by name", async () => {
    const caller = { agentId: "sturdy" };
    vendor.next(refusal(401, "no"), completion());
    expect((await local.ask({ caller })).model).toBe("small");
    for (const question of [{ model: "acme/org/tiny" }, { noFallback: true }]) {
      vendor.next(refusal(401, "no"));
      await expect(local.ask({ caller, ...question })).rejects.toMatchObject({ code: "UNAUTHORIZED" });
    }
  });
});

describe("a model", () => {
  it("with only an id gets the defaults", async () => {
    const defaults = { provider: "acme", input: ["text"], reasoning: false, contextWindow: 128_000, maxTokens: 8192 };
    expect(await resolveModel(local.host, "small")).toMatchObject(defaults);
  });

  it("must be set up first", async () => {
    const bare = await openLocalHost({});
    await expect(bare.ask()).rejects.toMatchObject({
      code: "NOT_CONFIGURED",
      message: expect.stringContaining("onboard"),
    });
    await bare.close();
  });
});
