import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { WebSocket } from "ws";
import { Home, TOKEN, toolSource } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";

let home, model;

beforeAll(async () => {
  model = await startModel({ record: false });
  home = await Home.create(model.config);
  home.env.NODE_OPTIONS = "--max-old-space-size=400";
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

describe("wrong tokens", () => {
  const listModels = (token, headers) => home.request("/v1/models", undefined, { token, headers });
  const from = (address) => ({ "x-forwarded-for": address });

  async function handshake(auth, headers) {
    const socket = new WebSocket(home.url, { headers });
    await once(socket, "message");
    socket.send(
      JSON.stringify({ type: "req", id: "1", method: "connect", params: { minProtocol: 3, maxProtocol: 4, auth } }),
    );
    const [answer] = await once(socket, "message");
    socket.close();
    return JSON.parse(answer);
  }

  it("lock out their sender at every door, and nobody else", async () => {
    const headers = from("192.0.2.1");
    const signIn = (token) => home.request("/_pulseclaw/sign-in", { token }, { token: null, headers });
    for (let round = 0; round < 3; round++) {
      expect((await listModels("wrong", headers)).status).toBe(401);
      expect((await signIn("wrong")).status).toBe(401);
      expect((await handshake({ dashboardPass: "1.wrong" }, headers)).error.message).toContain("unauthorized");
    }
    expect((await listModels(TOKEN, headers)).status).toBe(200);
    await listModels("wrong", headers);

    const refusal = await listModels(TOKEN, from("192.0.2.9, 192.0.2.1"));
    expect(refusal.status).toBe(429);
    expect(Number(refusal.headers.get("retry-after"))).toBeGreaterThan(200);
    expect((await signIn(TOKEN)).status).toBe(429);
    expect((await handshake({ token: TOKEN }, headers)).error.message).toContain("Too many wrong tokens");
    expect((await listModels(TOKEN, from("192.0.2.2"))).status).toBe(200);
  });

  it("count from a page on this machine, but not from a program", async () => {
    const page = { origin: home.url };
    for (let round = 0; round < 10; round++) await Promise.all([listModels("wrong"), listModels("wrong", page)]);
    expect((await listModels(TOKEN, page)).status).toBe(429);
    expect((await listModels(TOKEN)).status).toBe(200);
  });
});

describe("JSON that is nested too deeply to write back", () => {
  const deep = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;

  it("is refused as a frame's id", async () => {
    const socket = new WebSocket(home.url);
    await once(socket, "message");
    socket.send(`{"id":${deep}}`);
    expect(JSON.parse((await once(socket, "message"))[0])).toMatchObject({ id: "invalid", ok: false });
  });

  it("is refused in a request", async () => {
    expect((await home.request("/v1/chat/completions", `{"messages":[],"response_format":${deep}}`)).status).toBe(400);
  });

  it("is handed back to the model that wrote it, and the turn goes on", async () => {
    expect(await home.say(`use read {"path":${deep}}`)).toContain("tool said:");
  });
});

it("refuses a session key of more than 500 characters", async () => {
  await expect(home.say("hello", { user: "u".repeat(501) })).rejects.toThrow("500 characters");
});

describe("a session that is busy", () => {
  async function fill(sessionKey, messages) {
    model.script = () => new Promise(() => {});
    const client = await home.connect();
    for (const message of messages) client.call("agent", { sessionKey, message }).catch(() => {});
    await client.call("status");
    return client;
  }

  it("takes 1,000 messages, still hears /stop, and has room again once they are gone", async () => {
    const client = await fill("many", Array(1000).fill("hello"));
    const headers = { "x-openclaw-session-key": "many" };
    const request = { model: "openclaw", messages: [{ role: "user", content: "more" }] };
    const { status, text } = await home.request("/v1/chat/completions", request, { headers });
    expect([status, text]).toEqual([429, expect.stringContaining("1000 messages")]);
    await expect(client.call("agent", { sessionKey: "many", message: "/stop" })).resolves.toMatchObject({
      status: "ok",
    });

    client.close();
    await once(client.socket, "close");
    model.script = undefined;
    await expect.poll(() => home.say("again", { headers })).toContain("again");
  });

  it("takes 64 MiB", async () => {
    const message = "x".repeat(22 * 1024 * 1024);
    const client = await fill("large", ["hello", message, message]);
    await expect(client.call("agent", { sessionKey: "large", message })).rejects.toThrow("64 MiB");
    client.close();
  });
});

it("refuses a request of more than 50,000 messages", async () => {
  const messages = Array(50_001).fill({ role: "user", content: "a" });
  expect(await home.request("/v1/chat/completions", { messages })).toMatchObject({ status: 400 });
});

it("takes a time limit of years as none, and not as one that has passed", async () => {
  const timeoutSeconds = 99_999_999;
  const patient = await Home.create(model.config, {
    agents: { defaults: { timeoutSeconds } },
    tools: { timeoutSeconds },
  });
  patient.plugin("slow", {
    register: toolSource("slow", 'return new Promise((done) => setTimeout(done, 20, "done"));'),
  });
  model.script = undefined;
  await patient.start();
  expect(await patient.say("use slow {}").finally(() => patient.dispose())).toBe("tool said: done");
});
