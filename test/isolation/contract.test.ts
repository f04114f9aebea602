// One plugin, and one set of expectations, wherever the plugin runs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLI, Home, toolSource } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { outcomeOf, recordOf } from "./support.ts";

const register = (modelUrl) => `
  const seen: string[] = [];
  console.log("printed by kit");
  ${toolSource("seen", "return seen.join();")}
  ${toolSource("echo", "return params.text;")}
  ${toolSource("fails", 'throw new Error("no luck");')}
  ${toolSource("waits", 'seen.push("waiting"); await new Promise((done) => signal.addEventListener("abort", done)); seen.push("aborted");')}
  ${toolSource("count", 'const count = (api.runtime.state.get("count") ?? 0) + 1; api.runtime.state.set("count", count); return String(count);')}
  ${toolSource("relays", 'return api.runtime.tools.invoke("echo", params);')}
  ${toolSource("colour", "return api.pluginConfig.colour;")}
  ${toolSource("stray", 'Promise.reject(new Error("nobody waits")); return "sent";')}
  ${toolSource("delegates", "return (await api.runtime.agent.runEmbeddedAgent({ prompt: params.text })).payloads[0].text;")}
  ${toolSource("lacks", 'require("openclaw/plugin-sdk/core").noSuchHelper();')}
  api.registerTool((context) => ({ name: "who", execute: async () => context.agentId }), { name: "who" });
  api.on("before_tool_call", ({ params }) =>
    params.text === "forbidden" ? { block: true, blockReason: "not that word" } : params.text === "old" ? { params: { text: "new" } } : undefined);
  api.registerHook("command:new", (event) => void event.messages.push("a fresh page"));
  api.registerCommand({ name: "shout", description: "Shouts", acceptsArgs: true, handler: ({ args }) => ({ text: args.toUpperCase() }) });
  api.registerService({ id: "clock", start: () => void seen.push("started"), stop: () => api.logger.info("clock stopped") });
  api.registerGatewayMethod("kit.add", ({ params, respond }) => respond(true, { sum: params.a + params.b }));
  api.registerHttpRoute({ path: "/mirror", auth: "plugin", handler: (request, response) => void request.pipe(response.writeHead(202)) });
  api.registerCli(({ program }) => program.command("asks").action(async () => {
    const lines = require("node:readline/promises").createInterface(process.stdin, process.stdout);
    console.log("hello " + await lines.question("Name? ") + (process.stdin.isTTY && process.stdout.isTTY ? " at a terminal" : ""));
    lines.close();
  }), { commands: ["asks"] });
  api.registerCli(({ program }) => program.command("kit <word>").action((word) => { console.log("got " + word); process.exit(3); }), { commands: ["kit"] });
  api.registerChannel({ plugin: {
    id: "wire",
    config: { listAccountIds: () => ["default"], resolveAccount: (cfg) => cfg.channels.wire },
    outbound: { sendText: async ({ cfg, to, text }) => void seen.push(cfg.channels.wire.token + " to " + to + ": " + text) },
    gateway: { async startAccount({ abortSignal, receive }) {
      await receive({ senderId: "ann", text: "over the wire" });
      await new Promise((done) => abortSignal.addEventListener("abort", done));
    } },
  } });
  api.registerProvider({
    id: "acme",
    catalog: { run: () => ({ provider: { baseUrl: "${modelUrl}/v1", apiKey: "acme-key", api: "openai-completions", models: [{ id: "one" }] } }) },
    wrapStreamFn: ({ streamFn }) => (model, context, options) =>
      streamFn(model, context, { ...options, onPayload: (body) => { body.tenant = "t1"; } }),
  });`;

const OBJECT_PLUGIN = `let greeting;
  export default {
    type: "tool", name: "greet",
    onLoad(config) { greeting = config.greeting; },
    onConfigChange(next) { greeting = "now " + next.greeting; },
    tools: [{ name: "greet", handler: (_params, context) => greeting + ", " + context.config.greeting }],
  };`;

describe.each([
  ["in the gateway's process", {}, {}],
  ["in a process of its own", { isolation: "process" }, {}],
  ["that is restricted", {}, { permissions: ["network"] }],
])("a plugin %s", (_, entry, openclaw) => {
  let home = new Home();
  let model = { requests: [] };

  beforeAll(async () => {
    await home.dispose();
    model = await startModel();
    const entries = { kit: { ...entry, config: { colour: "red" } }, greet: { ...entry, config: { greeting: "hi" } } };
    const channels = { wire: { token: "wire-token", dmPolicy: "allowlist", allowFrom: ["ann"] } };
    const agents = { list: [{ id: "main" }, { id: "acme", model: "acme/one" }] };
    home = await Home.create(model.config, { plugins: { entries }, channels, agents });
    home.plugin("kit", {
      register: register(model.url),
      openclaw,
      manifest: { channels: ["wire"], providers: ["acme"] },
    });
    home.plugin("greet", { source: OBJECT_PLUGIN, openclaw });
    await home.start();
  });
  afterAll(() => Promise.all([home.dispose(), model.close()]));

  test("offers tools and tool factories, and calls tools", async () => {
    expect(await home.toolText("relays", { text: "héllo" })).toBe("héllo");
    expect(await home.toolText("who")).toBe("main");
    expect(await outcomeOf(home, "fails")).toContain("failed in its tool");
    await expect.poll(() => home.log).toMatch(/no luck\s+at .*index\.ts:\d+/);
  });

  test("is told which export the SDK lacks", async () => {
    expect(await outcomeOf(home, "lacks")).toMatch(/kit.*noSuchHelper.* from .*openclaw\/plugin-sdk\/core/);
  });

  test("learns that a call was abandoned", async () => {
    const controller = new AbortController();
    home.request("/tools/invoke", { tool: "waits" }, { signal: controller.signal }).catch(() => {});
    await expect.poll(() => home.toolText("seen")).toContain("waiting");
    controller.abort();
    await expect.poll(() => home.toolText("seen")).toContain("aborted");
  });

  test("guards and changes tool calls", async () => {
    expect(await outcomeOf(home, "echo", { text: "forbidden" })).toContain("not that word");
    expect(await home.toolText("echo", { text: "old" })).toBe("new");
  });

  test("answers commands, and adds to the answer of a built-in one", async () => {
    expect(await home.say("/shout hey")).toBe("HEY");
    expect(await home.say("/new")).toContain("a fresh page");
  });

  test("serves routes and methods", async () => {
    expect(await home.request("/mirror", "the body")).toMatchObject({ status: 202, text: "the body" });
    const client = await home.connect();
    expect(await client.call("kit.add", { a: 1, b: 2 })).toEqual({ sum: 3 });
    client.close();
  });

  test("runs a turn", async () => {
    expect(await home.toolText("delegates", { text: "think" })).toContain("think");
  });

  test("is a channel", async () => {
    await expect.poll(() => home.toolText("seen")).toMatch(/wire-token to ann: you said: .*over the wire/s);
  });

  test("is a model provider", async () => {
    expect(await home.say("hello", { model: "openclaw/acme" })).toContain("hello");
    expect(model.requests.at(-1)).toMatchObject({ model: "one", tenant: "t1" });
  });

  test("can ask a question through a pipe", async () => {
    expect((await home.cli(["asks"], { input: "Ann\n" })).stdout).toBe("Name? hello Ann\n");
  });

  test.skipIf(process.platform !== "linux")("can ask a question at a terminal", async () => {
    const terminal = spawn("script", ["-qec", `${process.execPath} ${CLI} asks`, "/dev/null"], { env: home.env });
    let shown = "";
    terminal.stdout.on("data", (text) => (shown += text));
    const closed = once(terminal, "close");
    await expect.poll(() => shown).toContain("Name? ");
    terminal.stdin.write("Ann\r");
    expect(await closed).toEqual([0, null]);
    expect(shown).toContain("hello Ann at a terminal");
  });

  test("has its own command line", async () => {
    expect(await home.cli(["kit", "word"])).toMatchObject({ stdout: "got word\n", code: 3 });
  });

  test("has its output and its stray errors logged under its name", async () => {
    await home.toolText("stray");
    await expect.poll(() => home.log).toMatch(/\[kit\] Unhandled rejection: Error: nobody waits/);
    expect(home.log).toContain("[kit] printed by kit");
    expect((await recordOf(home, "kit")).stats.lastError).toContain("nobody waits");
  });

  test("follows its config, with or without a reload, and keeps its state", async () => {
    expect([await home.toolText("count"), await home.toolText("greet")]).toEqual(["1", "hi, hi"]);
    home.configure({
      plugins: { entries: { kit: { config: { colour: "blue" } }, greet: { config: { greeting: "ho" } } } },
    });
    await expect.poll(() => home.toolText("colour")).toBe("blue");
    await expect.poll(() => home.toolText("greet")).toBe("now ho, ho");
    expect(await home.toolText("count")).toBe("2");
  });

  test("has its services started and stopped", async () => {
    await expect.poll(() => home.toolText("seen")).toContain("started");
    home.log = "";
    expect(await home.stop()).toBe(0);
    expect(home.log).toContain("clock stopped");
    expect(home.log).not.toContain("error");
  });
});
