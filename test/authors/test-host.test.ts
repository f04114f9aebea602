import { existsSync } from "node:fs";
import path from "node:path";
import { createTestHost, inspectPlugin, installCommonResolveTargetErrorCases } from "openclaw/plugin-sdk/testing";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { Home, toolSource } from "../support/home.ts";

const home = new Home();
afterAll(() => home.dispose());

async function hostFor(register, options = {}) {
  const host = await createTestHost({ entry: register && { id: "sample", register }, ...options });
  onTestFinished(host.close);
  return host;
}

describe("the test host", () => {
  it("runs a turn through the plugin's tool and hooks", async () => {
    const host = await hostFor((api) => {
      api.registerTool({ name: "add", execute: (_id, { a, b }) => String(a + b) });
      api.on("message_sending", ({ content }) => ({ content: `${content}!` }));
    });
    host.model.script({ tool: "add", params: { a: 2, b: 3 } }, ({ lastText }) => `It is ${lastText}`);
    expect(await host.send("Add them")).toEqual(["It is 5!"]);
    expect(host.model.requests[0].tools).toContain("add");
    expect(host.sent).toMatchObject([{ to: "owner", text: "It is 5!" }]);
    expect(host.registered()).toEqual({ tools: ["add"], hooks: ["message_sending"] });
  });

  it("keeps senders apart, and offers an owner's tool to the owner alone", async () => {
    const host = await hostFor((api) => api.registerTool({ name: "wipe", ownerOnly: true, execute: () => "" }));
    host.model.script("one", "two", "three");
    await host.send("my secret");
    expect(await host.send("hello", { from: "guest" })).toEqual(["two"]);
    expect(await host.send("hello all", { group: "room" })).toEqual(["three"]);
    const [owner, guest] = host.model.requests;
    expect([owner.tools.includes("wipe"), guest.tools.includes("wipe")]).toEqual([true, false]);
    expect(JSON.stringify(guest.messages)).not.toContain("my secret");
  });

  it("fails the test when the script runs out or throws, and not when the model is told to fail", async () => {
    const host = await hostFor(() => {});
    await expect(host.send("anyone?")).rejects.toThrow("no answer left");
    host.model.script(() => expect.fail("wrong prompt"), new Error("out of credit"));
    await expect(host.send("again")).rejects.toThrow("wrong prompt");
    expect(await host.send("again")).toEqual([expect.stringContaining("out of credit")]);
  });

  it("serves routes, methods and services, and leaves nothing behind", async () => {
    const events = [];
    const host = await hostFor((api) => {
      api.registerHttpRoute({ path: "/ping", auth: "plugin", handler: (_, response) => void response.end("pong") });
      api.registerGatewayMethod("sample.echo", ({ params, respond }) => respond(true, params));
      api.registerService({ id: "s", start: () => events.push("start"), stop: () => events.push("stop") });
      api.registerTool({ name: "fail", execute: () => Promise.reject(new Error("its own words")) });
    });
    expect(await (await host.fetch("/ping")).text()).toBe("pong");
    expect(await host.callMethod("sample.echo", { a: 1 })).toEqual({ a: 1 });
    await expect(host.callTool("fail")).rejects.toThrow("its own words");
    await host.close();
    expect(events).toEqual(["start", "stop"]);
    expect(existsSync(path.dirname(host.workspaceDir))).toBe(false);
    expect(process.env.OPENCLAW_STATE_DIR).not.toBe(path.dirname(host.workspaceDir));
  });

  it("loads a folder with its schema's defaults, and says why it cannot", async () => {
    const configSchema = { type: "object", properties: { size: { type: "number", default: 3 } } };
    const register = toolSource("size", "return api.pluginConfig;");
    const plugin = home.plugin("sized", { manifest: { configSchema }, register });
    expect((await (await hostFor(undefined, { plugin })).callTool("size")).details).toEqual({ size: 3 });
    await expect(createTestHost({ plugin, pluginConfig: { size: "big" } })).rejects.toThrow(/"sized".*"size"/);
    await expect(createTestHost({ plugin: home.root })).rejects.toThrow("is not a plugin");
  });

  it("holds a plugin to its permissions", async () => {
    const register = toolSource("peek", `return (await import("node:fs")).readdirSync(${JSON.stringify(home.root)});`);
    const plugin = home.plugin("confined", { openclaw: { permissions: [] }, register });
    await expect((await hostFor(undefined, { plugin })).callTool("peek")).rejects.toThrow("file-read");
    await expect(createTestHost({ plugin, entry: {} })).rejects.toThrow("Leave `entry` out");
  });
});

it("finds where a plugin breaks the contract, without starting its services", async () => {
  const plugin = home.plugin("sloppy", {
    manifest: { providers: ["ghost"], contracts: { tools: [] } },
    register: `
      api.registerTool({ name: "vague", parameters: { type: "object", properties: {}, required: ["x"] }, execute() {} });
      api.on("no_such_hook", () => {});
      api.registerService({ id: "s", start: () => api.logger.error("started") });`,
  });
  const expected = ["no description", 'requires "x"', 'names "ghost"', 'registers "vague"', "no_such_hook"];
  expect((await inspectPlugin({ plugin })).faults).toEqual(expected.map((text) => expect.stringContaining(text)));
});

it("has target cases that a careless resolver fails", async () => {
  const cases = [];
  const resolveTarget = ({ to }) => ({ ok: true, to });
  installCommonResolveTargetErrorCases({ it: (_, body) => cases.push(body), resolveTarget, implicitAllowFrom: ["a"] });
  expect(cases).toHaveLength(4);
  for (const body of cases) await expect(body()).rejects.toThrow("not { ok: false, error }");
  expect(() => installCommonResolveTargetErrorCases({ resolveTarget, implicitAllowFrom: [] })).toThrow("test.globals");
});

it("puts the environment back after hosts that overlap", async () => {
  const before = { ...process.env };
  const hosts = [await createTestHost({ entry: () => {} }), await createTestHost({ entry: () => {} })];
  for (const host of hosts) await host.close();
  expect({ ...process.env }).toEqual(before);
});
