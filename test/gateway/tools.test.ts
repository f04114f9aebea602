import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";

let home, model;

const offeredTo = async (agent) => {
  await home.say("hello", { model: `openclaw/${agent}` });
  return model.requests.at(-1).tools?.map((tool) => tool.function.name) ?? [];
};

beforeAll(async () => {
  model = await startModel();
  const list = [
    { id: "main" },
    { id: "opted", tools: { allow: ["launch"] } },
    { id: "narrow", tools: { allow: ["Echo", "launch"] } },
    { id: "denying", tools: { alsoAllow: ["kit"], deny: ["la*", "echo"] } },
    { id: "bare", tools: { profile: "minimal", alsoAllow: ["echo"] } },
    { id: "picky", tools: { byProvider: { mock: { deny: ["group:plugins"] } } } },
  ];
  home = await Home.create(model.config, {
    agents: { list },
    gateway: { tools: { deny: ["local_only"] } },
    plugins: { entries: { kit: { config: { greeting: "hei" } } } },
  });
  home.plugin("kit", {
    manifest: { contracts: { tools: ["echo"] } },
    register: `
      const parameters = { type: "object", properties: { text: { type: "string" }, action: { type: "string" } } };
      api.registerTool({ name: "echo", parameters, required: ["text"], execute: (_id, params) => params });
      api.registerTool({ name: "by_params", execute: (params, context) => context.config.greeting + params.text });
      api.registerTool({ name: "by_pattern", execute: /* (id) */ ({ text }) => text });
      api.registerTool({ name: "by_id", execute: (a, b, signal) => b.text + signal.aborted });
      api.registerTool({ name: "by_arguments", execute(a, b) { return b.text + arguments[2].aborted; } });
      api.registerTool({ name: "by_handler", handler: (given, context) => context.agentId + given.text });
      api.registerTool((context) => context.agentId !== "opted" ? null : { name: "made", execute: () => context.sessionKey });
      api.registerTool({ name: "slow", timeoutMs: 30, execute: (_id, _params, signal) =>
        new Promise(() => signal.addEventListener("abort", () => console.log("slow was aborted"))) });
      ${toolSource("launch", 'return "launched";', { optional: true })}
      ${toolSource("local_only", 'return "local";')}
      ${toolSource("dotted.name", 'return "dots";')}
      ${toolSource("regrets", 'return { error: "no luck" };')}
      ${toolSource("throws", 'throw new Error("the inner secret");')}`,
  });
  home.plugin("twin", { register: toolSource("echo", 'return "twin";') });
  home.plugin("watch", {
    register: `
      api.on("before_tool_call", ({ params }) => {
        if (params.text === "crash") throw new Error("guard bug");
        if (params.text === "spoil") return { params: { text: 5 } };
        if (params.text === "swap") return { params: { text: "swapped" } };
        return { block: params.text === "no", blockReason: "low" };
      });
      api.on("before_tool_call", ({ params }) => ({ block: params.text === "no", blockReason: "high" }), { priority: 5 });
      api.on("after_tool_call", (event) => console.log("after", event.toolName, event.error ?? "ok"));`,
  });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

describe("calling a tool", () => {
  it.each([
    ["by_params", "hei!"],
    ["by_pattern", "!"],
    ["by_id", "!false"],
    ["by_arguments", "!false"],
    ["by_handler", "main!"],
  ])("finds the parameters of %s", async (tool, expected) => {
    expect(await home.toolText(tool, { text: "!" })).toBe(expected);
  });

  it("keeps a plain value as details, and marks a returned error", async () => {
    expect((await home.invoke("echo", { text: "a" }, { action: "go" })).body.result.details).toEqual({
      text: "a",
      action: "go",
    });
    expect((await home.invoke("regrets")).body.result).toMatchObject({ isError: true, details: { error: "no luck" } });
  });

  it("names the argument that is missing or of the wrong type", async () => {
    expect(await home.invoke("echo")).toMatchObject({
      status: 400,
      text: expect.stringContaining('text\\" is required'),
    });
    expect((await home.invoke("echo", { text: 1 })).body.error.message).toContain('"text" must be string');
  });

  it("keeps what a tool threw from the client, and gives it to the log and the model", async () => {
    const { status, text } = await home.invoke("throws");
    expect([status, text.includes("inner secret"), text.includes("kit")]).toEqual([500, false, true]);
    await expect.poll(() => home.log).toContain("after throws the inner secret");
    expect(await home.say("use throws {}")).toBe("tool said: the inner secret");
  });

  it("aborts a tool that passes its deadline", async () => {
    expect((await home.invoke("slow")).body.error.message).toMatch(/"kit" timed out/);
    await expect.poll(() => home.log).toContain("[kit] slow was aborted");
  });

  it("asks a factory for each caller's tools", async () => {
    expect((await home.invoke("made")).status).toBe(404);
    const { body } = await home.invoke("made", {}, { sessionKey: "agent:opted:desk" });
    expect(body.result.content[0].text).toBe("agent:opted:desk");
  });

  it("renames a tool whose name is taken or unusable, and says so", async () => {
    expect([await home.toolText("twin__echo"), await home.toolText("dotted_name")]).toEqual(["twin", "dots"]);
    const { plugin } = await home.json(["plugins", "inspect", "twin"]);
    expect(plugin.warnings).toEqual([expect.stringContaining('offered as "twin__echo"')]);
  });

  it("always gives the model a schema with properties", async () => {
    await home.say("hello");
    const { parameters } = model.requests.at(-1).tools.find((tool) => tool.function.name === "regrets").function;
    expect(parameters).toEqual({ type: "object", properties: {} });
  });
});

describe("guards", () => {
  it("lets the highest priority block first, on every path and under either name", async () => {
    for (const tool of ["echo", "twin__echo"]) {
      expect(await home.invoke(tool, { text: "no" })).toMatchObject({
        status: 403,
        body: { error: { message: "high" } },
      });
    }
    expect(await home.say('use echo {"text":"no"}')).toBe("tool said: high");
  });

  it("takes new arguments from a guard, and validates them too", async () => {
    expect(await home.toolText("echo", { text: "swap" })).toContain("swapped");
    expect((await home.invoke("echo", { text: "spoil" })).status).toBe(400);
  });

  it("refuses the call when a guard throws, and names its plugin", async () => {
    expect(await home.invoke("echo", { text: "crash" })).toMatchObject({
      status: 403,
      text: expect.stringContaining("watch"),
    });
  });
});

describe("policy", () => {
  it("hides an optional tool, and says how to get it", async () => {
    expect(await offeredTo("main")).not.toContain("launch");
    expect((await home.invoke("launch")).body.error.message).toContain("tools.alsoAllow");
    expect(await home.say("use launch {}")).toContain("not available");
  });

  it("reads an allow list of optional tools as an opt-in, and any other as a limit", async () => {
    expect(await offeredTo("opted")).toEqual(expect.arrayContaining(["launch", "echo", "regrets"]));
    expect((await offeredTo("narrow")).sort()).toEqual(["echo", "launch", "twin__echo"]);
  });

  it("lets deny win, by name or pattern", async () => {
    const names = await offeredTo("denying");
    expect([names.includes("regrets"), names.filter((name) => /launch|echo/.test(name))]).toEqual([true, []]);
  });

  it("applies profiles and rules for one provider", async () => {
    expect((await offeredTo("bare")).filter((name) => name !== "session_status")).toEqual(["echo", "twin__echo"]);
    expect(await offeredTo("picky")).not.toContain("regrets");
  });

  it("keeps some tools from clients of the gateway alone", async () => {
    expect((await home.invoke("local_only")).status).toBe(404);
    expect((await home.invoke("exec", { command: "true" })).body.error.message).toContain("gateway.tools.allow");
    expect(await home.say("use local_only {}")).toBe("tool said: local");
  });
});
