import OpenAI from "openai";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { Home, TOKEN, toolSource } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";

let home, model, openai;

const lastPrompt = () => model.requests.at(-1).messages.map(textIn);
const said = (body) => textIn(body.messages.at(-1));

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, { agents: { defaults: { maxRounds: 4 }, entries: { main: {}, second: {} } } });
  home.plugin("kit", {
    register: `
      ${toolSource("echo", "return params.text;")}
      ${toolSource("hang", 'console.log("hanging"); await new Promise(() => {});')}
      api.registerCommand({ name: "ping", handler: (context) => ({ text: "pong on " + context.channel }) });
      api.registerCommand({ name: "boom", handler() { throw new Error("private detail"); } });
      api.on("before_prompt_build", ({ prompt }) => {
        if (prompt === "stall") return new Promise(() => {});
        if (prompt === "enrich") return { prependContext: "BEFORE", appendSystemContext: "RULE" };
      }, { timeoutMs: 50 });
      api.on("before_model_resolve", ({ prompt }) => prompt === "think big" && { modelOverride: "large" });
      api.on("before_agent_run", ({ prompt }) => prompt === "forbidden" && { outcome: "block", message: "Not that." });
      api.on("tool_result_persist", ({ message }) => ({ message: { ...message, content: [{ type: "text", text: "kept" }] } }));
      for (const name of ["session_start", "session_end", "before_reset", "llm_input", "llm_output", "agent_end",
        "message_received", "message_sent"]) {
        api.on(name, (_event, context) => void console.log(name, context.sessionKey));
      }
      api.registerHook("command:new", (event) => event.messages.push("Noted."));`,
  });
  await home.start();
  openai = new OpenAI({ baseURL: `${home.url}/v1`, apiKey: TOKEN });
});

beforeEach(() => {
  model.script = undefined;
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

describe("the official OpenAI client", () => {
  const request = { model: "openclaw", messages: [{ role: "user", content: 'use echo {"text":"a b c"}' }] };

  it("gets the answer of a turn with a tool call, and its usage", async () => {
    const { choices, usage } = await openai.chat.completions.create(request);
    expect([choices[0].message.content, usage.total_tokens]).toEqual(["tool said: a b c", 30]);
  });

  it("gets the same text streamed, also what is said before a tool call", async () => {
    model.script = (body) =>
      body.messages.at(-1).role === "user" ? { text: "One moment.", tool: "echo", args: "{}" } : { text: "All done." };
    const pieces = [];
    for await (const chunk of await openai.chat.completions.create({ ...request, stream: true })) {
      pieces.push(chunk.choices[0].delta.content ?? "");
    }
    expect(pieces.filter(Boolean).length).toBeGreaterThan(2);
    expect(pieces.join("")).toBe("One moment.\n\nAll done.");
    expect(await home.say("again")).toBe(pieces.join(""));
  });

  it("lists each agent as a model", async () => {
    expect((await openai.models.list()).data.map(({ id }) => id)).toContain("openclaw/second");
    expect((await openai.models.retrieve("openclaw/second")).id).toBe("openclaw/second");
  });

  it("can bring its own history and system message", async () => {
    const messages = [
      { role: "system", content: "Be brief." },
      { role: "user", content: "first" },
      { role: "assistant", content: "reply" },
      { role: "user", content: "second" },
    ];
    await openai.chat.completions.create({ model: "openclaw", messages });
    expect(lastPrompt()).toEqual([expect.stringContaining("Be brief."), "first", "reply", "second"]);
  });

  it.each([
    [{ model: "gpt-4" }, "openclaw/AGENT"],
    [{ model: "openclaw/nobody" }, "main, second"],
    [{ messages: [] }, "user message"],
    [{ n: 2 }, "one answer"],
    [{ tools: [{ type: "function", function: { name: "f" } }] }, "not supported"],
  ])("is told why %j is refused", async (change, reason) => {
    const refusal = { status: 400, message: expect.stringContaining(reason) };
    await expect(openai.chat.completions.create({ ...request, ...change })).rejects.toMatchObject(refusal);
  });
});

describe("sessions", () => {
  it("keep each user's turns apart and in order, across a restart", async () => {
    await home.say("mine", { user: "other" });
    await home.say("one", { user: "ordered" });
    await home.stop();
    await home.start();
    await Promise.all([home.say("two", { user: "ordered" }), home.say("two", { user: "ordered" })]);
    expect(lastPrompt().slice(1)).toEqual(["one", "you said: one", "two", "you said: two", "two"]);
  });

  it("start over on /new, and tell the hooks", async () => {
    await home.say("old", { user: "fresh" });
    expect(await home.say("/new", { user: "fresh" })).toBe("Started a new session.\nNoted.");
    await home.say("new", { user: "fresh" });
    expect(lastPrompt().slice(1)).toEqual(["new"]);
    const fired = () => new Set([...home.log.matchAll(/(\w+) agent:main:openai-user:fresh/g)].map(([, name]) => name));
    await expect.poll(() => fired().size).toBe(8);
  });

  it("store a tool result as the hooks leave it", async () => {
    expect(await home.say('use echo {"text":"raw"}', { user: "kept" })).toBe("tool said: raw");
    await home.say("next", { user: "kept" });
    expect(
      model.requests
        .at(-1)
        .messages.filter(({ role }) => role === "tool")
        .map(textIn),
    ).toEqual(["kept"]);
  });

  it("stay usable after /stop cuts a tool off", async () => {
    const turn = home.say("use hang {}", { user: "stopper" }).catch((error) => error.message);
    await expect.poll(() => home.log).toContain("hanging");
    expect(await home.say("/stop", { user: "stopper" })).toBe("Stopped.");
    expect(await turn).toBe("The turn was stopped.");
    expect(await home.say("still there", { user: "stopper" })).toBe("you said: still there");
  });
});

describe("a turn", () => {
  it("ends a model that never stops calling tools", async () => {
    model.script = () => ({ tool: "echo", args: "{}" });
    await expect(home.say("go")).rejects.toThrow("after 4 rounds");
  });

  it("tells the model when its arguments are not JSON", async () => {
    model.script = (body) => (said(body) === "go" ? { tool: "echo", args: "[not json" } : undefined);
    expect(await home.say("go")).toContain("not a JSON object");
  });

  it("shows the model what hooks add, and keeps it out of the session", async () => {
    expect(await home.say("enrich", { user: "rich" })).toBe("you said: BEFORE\n\nenrich");
    expect(lastPrompt()[0]).toMatch(/RULE$/);
    await home.say("next", { user: "rich" });
    expect(lastPrompt()[1]).toBe("enrich");
  });

  it("goes on without a hook that never answers, and names it", async () => {
    expect(await home.say("stall")).toBe("you said: stall");
    await expect.poll(() => home.log).toMatch(/"kit" timed out: hook before_prompt_build/);
  });

  it("can be given another model, or be blocked, by a hook", async () => {
    await home.say("think big");
    expect(model.requests.at(-1).model).toBe("large");
    await expect(home.say("forbidden")).rejects.toThrow("Not that.");
  });
});

describe("commands", () => {
  it("answer without the model", async () => {
    const before = model.requests.length;
    expect(await home.say("/PING")).toBe("pong on webchat");
    expect(await home.say("/status")).toMatch(/Model: mock\/small\nTools: .*echo/);
    expect(await home.say("/help")).toContain("/ping");
    expect(await home.say("/boom")).toBe('Plugin "kit" failed in /boom. The log has the cause.');
    expect(model.requests).toHaveLength(before);
  });

  it("leave text that they do not take to the model", async () => {
    expect(await home.say("/ping me later")).toBe("you said: /ping me later");
  });

  it("choose a model for one session", async () => {
    expect(await home.say("/model mock/large", { user: "chooser" })).toBe("Model: mock/large");
    expect(await home.say("/model nowhere/none", { user: "chooser" })).toContain("nowhere");
    await home.say("hi", { user: "chooser" });
    await home.say("hi");
    expect(model.requests.slice(-2).map((request) => request.model)).toEqual(["large", "small"]);
  });
});

describe("the terminal", () => {
  it("holds a conversation through the gateway, and without one", async () => {
    expect((await home.cli(["agent", "--message", "first"])).stdout).toBe("you said: first\n");
    await home.stop();
    const { stdout, stderr } = await home.cli(["chat"], { input: 'second\nuse echo {"text":"x"}\n' });
    expect([stdout, stderr]).toEqual(["you said: second\ntool said: x\n", expect.stringContaining("[echo ran]")]);
    expect(lastPrompt()).toContain("first");
  });
});
