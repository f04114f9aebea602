import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { Home, toolSource } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { freePort } from "../support/server.ts";

let home, model;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config);
  home.plugin("kit", {
    register: `
      ${toolSource("echo", "return params.text;")}
      ${toolSource("pause", 'console.log("pausing"); await new Promise((done) => setTimeout(done, 300)); return "finished";')}
      const saying = (text) => (_request, response) => response.end(text);
      api.registerHttpRoute({ path: "/files", match: "prefix", handler: saying("files") });
      api.registerHttpRoute({ path: "/files/open", auth: "plugin", handler: saying("open") });
      api.registerHttpRoute({ path: "/files/passed", auth: "plugin", handler: () => false });
      api.registerHttpRoute({ path: "/broken", auth: "plugin", handler() { throw new Error("private detail"); } });
      api.registerGatewayMethod("kit.double", ({ params, respond }) =>
        params.n ? respond(true, { n: params.n * 2 }) : respond(false, undefined, { code: "NO_N", message: "give n" }));
      api.on("message_sending", ({ content }) => ({ content: content.replace("4242", "****"), cancel: content.includes("hush") }));`,
  });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

describe("HTTP", () => {
  it.each([
    ["no token", 401, "/tools/invoke", {}, { token: null }],
    ["a wrong token", 401, "/v1/models", undefined, { token: "wrong" }],
    ["the wrong method", 405, "/tools/invoke"],
    ["malformed JSON", 400, "/tools/invoke", "{"],
    ["no tool name", 400, "/tools/invoke", { args: {} }],
    ["arguments that are a list", 400, "/tools/invoke", { tool: "echo", args: [] }],
    ["a body over the limit", 413, "/tools/invoke", { tool: "echo", args: { text: "x".repeat(3e6) } }],
    ["an unknown path", 404, "/filesystem"],
    ["a route that throws", 500, "/broken"],
  ])("answers %s with %i and a message", async (_case, status, ...request) => {
    const answer = await home.request(...request);
    expect(answer).toMatchObject({
      status,
      body: { error: { message: expect.any(String), type: expect.any(String) } },
    });
    expect(answer.text).not.toContain("private detail");
  });

  it("prefers an exact route, and asks each route's own auth", async () => {
    const get = (url, token) =>
      home.request(url, undefined, { token }).then(({ status, text }) => (status === 200 ? text : status));
    expect([await get("/files/a?b"), await get("/files/passed"), await get("/files/open/", null)]).toEqual([
      "files",
      "files",
      "open",
    ]);
    expect([await get("/files/a", null), await get("/files/passed", null)]).toEqual([401, 401]);
  });

  it("passes replies through the sending hooks, streamed or not", async () => {
    const messages = [{ role: "user", content: "card 4242" }];
    const { text } = await home.request("/v1/chat/completions", { stream: true, messages });
    expect([text.includes('4242"'), text.includes("card ****")]).toEqual([false, true]);
    expect([await home.say("card 4242"), await home.say("hush")]).toEqual(["you said: card ****", ""]);
  });
});

describe("the WebSocket", () => {
  it("opens with a challenge, and serves plugins' methods", async () => {
    const client = await home.connect();
    expect([client.events[0].event, client.hello.type, client.hello.protocol]).toEqual([
      "connect.challenge",
      "hello-ok",
      4,
    ]);
    expect(await client.call("kit.double", { n: 2 })).toEqual({ n: 4 });
    await expect(client.call("kit.double", {})).rejects.toMatchObject({ code: "NO_N", message: "give n" });
    await expect(client.call("nothing")).rejects.toMatchObject({ code: "INVALID_REQUEST" });
    expect(await home.json(["gateway", "call", "kit.double", "--params", '{"n":4}'])).toEqual({ n: 8 });
  });

  it("refuses a wrong token, a call before connect, and another site's page", async () => {
    await expect(home.connect({ token: "wrong" })).rejects.toThrow("unauthorized");
    const early = new WebSocket(home.url);
    await once(early, "open");
    early.send(JSON.stringify({ type: "req", id: "1", method: "health" }));
    expect((await once(early, "close"))[0]).toBe(1008);
    await expect(once(new WebSocket(home.url, { origin: "https://elsewhere.example" }), "open")).rejects.toThrow("403");
  });

  it("runs a sent message once, reports it in events, and keeps it in the history", async () => {
    const client = await home.connect();
    const message = { sessionKey: "desk", message: "hello", idempotencyKey: "run-1" };
    expect([await client.call("chat.send", message), await client.call("chat.send", message)]).toMatchObject([
      { status: "started" },
      { status: "in_flight" },
    ]);
    await expect
      .poll(() => client.events.find(({ payload }) => payload.state === "final")?.payload.message.content[0].text)
      .toBe("you said: hello");
    const { messages } = await client.call("chat.history", { sessionKey: "desk" });
    expect(messages.map(({ role }) => role)).toEqual(["user", "assistant"]);
  });
});

describe("starting and stopping", () => {
  it("works with no config at all, on a token of its own that it keeps private", async () => {
    const fresh = new Home();
    onTestFinished(() => fresh.dispose());
    const port = await freePort();
    fresh.url = `http://127.0.0.1:${port}`;
    await fresh.start(["start", "--port", String(port)]);
    const token = (await fresh.cli(["gateway", "token"])).stdout.trim();
    const file = path.join(fresh.stateDir, "credentials/gateway-token");
    expect([readFileSync(file, "utf8").trim(), statSync(file).mode & 0o777]).toEqual([token, 0o600]);
    expect((await fresh.request("/tools/invoke", { tool: "none" }, { token })).status).toBe(404);
    expect((await fresh.cli(["agent", "-m", "hi"])).stderr).toContain("pulseclaw onboard");
    expect(fresh.log).not.toContain(token);
  });

  it("says so when the port is taken", async () => {
    const other = await Home.create({ gateway: { port: home.port } });
    onTestFinished(() => other.dispose());
    expect(await other.cli(["start"])).toMatchObject({ code: 1, stderr: expect.stringContaining("it is in use") });
  });

  it("finishes a call in flight before it stops", async () => {
    const answer = home.toolText("pause");
    await expect.poll(() => home.log).toContain("pausing");
    expect(await Promise.all([answer, home.stop()])).toEqual(["finished", 0]);
    expect(await home.cli(["gateway", "status"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("No gateway"),
    });
  });
});
