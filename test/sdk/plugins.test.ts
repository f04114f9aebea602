// Plugins written as published ones are, on a real gateway.
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { serve } from "../support/server.ts";

const ENTRY = `
import { defineBundledChannelEntry } from "openclaw/plugin-sdk/channel-entry-contract";
export default defineBundledChannelEntry({
  id: "relay",
  importMetaUrl: import.meta.url,
  plugin: { specifier: "./channel.js", exportName: "channel" },
  runtime: { specifier: "./channel.js", exportName: "setRuntime" },
});`;

const CHANNEL = `
import { dispatchInboundDirectDm } from "openclaw/plugin-sdk/channel-inbound";
import { createStandardRawEventIngressMonitor } from "openclaw/plugin-sdk/channel-ingress-runtime";
import { waitUntilAbort } from "openclaw/plugin-sdk/channel-outbound";
import { createPluginRuntimeStore } from "openclaw/plugin-sdk/runtime-store";
import { safeEqualSecret } from "openclaw/plugin-sdk/security-runtime";
import * as webhook from "openclaw/plugin-sdk/webhook-ingress";

export const { setRuntime, getRuntime } = createPluginRuntimeStore({ pluginId: "relay", errorMessage: "unset" });

async function startAccount({ cfg, account, accountId, abortSignal }) {
  const post = async (path, body) => {
    const response = await fetch(account.url + path, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error("the platform is down");
  };
  const monitor = createStandardRawEventIngressMonitor({
    abortSignal,
    queue: () => getRuntime().state.openChannelIngressQueue({ accountId }),
    inspect: ({ id, from }) => ({ eventId: id.toString(), laneKey: from }),
    classifyAdmissionError: (error) => (error instanceof TypeError ? "no id" : undefined),
    payload: { serialize: (event) => JSON.stringify(event), deserialize: (text) => JSON.parse(text) },
    async deliver({ id, from, text }, turnAdoptionLifecycle) {
      await post("/look-up", { from });
      await dispatchInboundDirectDm({
        ...{ cfg, accountId, turnAdoptionLifecycle, channel: "relay", channelLabel: "Relay", conversationLabel: from },
        ...{ peer: { kind: "direct", id: from }, senderId: from, senderAddress: from, messageId: id, rawBody: text },
        deliver: (reply) => post("/send", { to: from, text: reply.text }),
      });
    },
  });
  monitor.start();
  const targetsByPath = new Map();
  const handler = (req, res) =>
    webhook.withResolvedWebhookRequestPipeline({
      ...{ req, res, targetsByPath, allowMethods: ["POST"], requireJsonContentType: true },
      async handle({ targets }) {
        const isMatch = ({ secret }) => safeEqualSecret(req.headers.authorization, "Bearer " + secret);
        if (!webhook.resolveWebhookTargetWithAuthOrRejectSync({ targets, res, isMatch })) return;
        const body = await webhook.readJsonWebhookBodyOrReject({ req, res, maxBytes: 2000 });
        if (body.ok) res.end((await monitor.receive(body.value)).kind);
      },
    });
  const target = { path: "relay/", secret: account.secret };
  const { unregister } = webhook.registerWebhookTargetWithPluginRoute({ targetsByPath, target, route: { handler } });
  await waitUntilAbort(abortSignal, unregister);
  await monitor.stop();
}

export const channel = {
  id: "relay",
  config: { listAccountIds: () => ["default"], resolveAccount: (cfg) => cfg.channels.relay },
  gateway: { startAccount },
};`;

const OLD_PLUGIN = `
import path, * as paths from "node:path";
import { DatabaseSync } from "node:sqlite";
import { jsonResult, onDiagnosticEvent, emitDiagnosticEvent, createClaimableDedupe, neverExisted } from "clawdbot/plugin-sdk";

export default function (api) {
  const usage = [];
  const dedupe = createClaimableDedupe({ pluginId: "old", ttlMs: 60000, memoryMaxSize: 10 });
  onDiagnosticEvent((event) => usage.push(event));
  ${toolSource("usage", "return jsonResult(usage);")}
  let isServing = false;
  api.registerHttpHandler((request, response) => request.url === "/old" && !!response.end(String(isServing)));
  const gateway = { startAccount: async () => void (isServing = true), stopAccount: async () => void (isServing = false) };
  api.registerChannel({ id: "old", config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) }, gateway });
  emitDiagnosticEvent({ type: "started" });
  ${toolSource("lacking", "return neverExisted();")}
  ${toolSource("claim", 'const { kind } = await dedupe.claim("key"); if (params.commit) await dedupe.commit("key"); return kind;')}
  ${toolSource(
    "imports",
    `const core = await new Function("name", "return import(name)")("openclaw/plugin-sdk/core");
    const { two } = new DatabaseSync(":memory:").prepare("SELECT 2 AS two").get();
    return [core.DEFAULT_ACCOUNT_ID, two, path.sep === paths.sep].join();`,
  )}
}`;

const ENGINE = `
import { readFileSync } from "node:fs";
export default (api) => api.registerContextEngine("reader", () => ({
  assemble({ sessionFile, messages }) {
    const [, ...entries] = readFileSync(sessionFile, "utf8").trim().split("\\n").map((line) => JSON.parse(line));
    const isChained = entries.every(({ parentId }, index) => parentId === (entries[index - 1]?.id ?? null));
    return { messages, systemPromptAddition: "on file: " + entries.map(({ message }) => message.role) + " " + isChained };
  },
}));`;

let home, model, platform;
const sent = [];
let isDown = false;
let lookUps = 0;

const post = (event, options) => home.request("/relay", event, { token: "relay-secret", ...options });
const hasReplied = (text) => expect.poll(() => sent.filter((reply) => reply.text.includes(text))).toHaveLength(1);

async function start() {
  await home.start();
  await vi.waitUntil(async () => (await post()).status === 405, 20_000);
}

beforeAll(async () => {
  model = await startModel();
  platform = await serve(async (request, response) => {
    const body = await json(request);
    if (request.url === "/send") sent.push(body);
    else lookUps++;
    response.writeHead(isDown ? 503 : 200).end();
  });
  home = await Home.create(model.config, {
    channels: { relay: { url: platform.url, secret: "relay-secret" }, old: {} },
    plugins: { slots: { contextEngine: "reader" } },
  });
  home.plugin("relay", { source: ENTRY, manifest: { channels: ["relay"] }, files: { "channel.ts": CHANNEL } });
  home.plugin("old", { source: OLD_PLUGIN });
  home.plugin("reader", { source: ENGINE, manifest: { kind: "context-engine" } });
  await start();
});

afterAll(async () => {
  await home.dispose();
  platform.close();
  model.close();
});

describe("a webhook channel", () => {
  test("answers a message once, however often the platform sends it", async () => {
    for (let time = 0; time < 3; time++)
      expect((await post({ id: "1", from: "ann", text: "first" })).text).toBe("durable");
    await post({ id: "2", from: "ann", text: "second" });
    await hasReplied("second");
    expect(sent.map(({ to }) => to)).toEqual(["ann", "ann"]);
  });

  test("refuses bad requests with the right status", async () => {
    const answers = await Promise.all([
      post({}, { token: "wrong" }),
      post("{"),
      post({ text: "x".repeat(3000) }),
      post("{}", { headers: { "content-type": "text/plain" } }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([401, 400, 413, 415]);
    expect((await post({})).text).toBe("invalid");
  });

  test("tries a failed event again, and keeps its lane in order", async () => {
    isDown = true;
    const before = lookUps;
    await post({ id: "3", from: "bob", text: "third" });
    await post({ id: "4", from: "bob", text: "fourth" });
    await expect.poll(() => lookUps).toBeGreaterThan(before);
    isDown = false;
    await hasReplied("fourth");
    expect(sent.at(-2).text).toContain("third");
  });
});

describe("a plugin of the first generation", () => {
  test("gets its imports, however it asks for them", async () => {
    expect(await home.toolText("imports")).toBe("default,2,true");
  });

  test("hears of what plugins emit, and of each answer's tokens", async () => {
    expect(JSON.parse(await home.toolText("usage"))[0]).toMatchObject({ type: "started", seq: 1 });
    await home.say("hello", { user: "counted" });
    await expect
      .poll(async () => JSON.parse(await home.toolText("usage")).at(-1))
      .toMatchObject({
        type: "model.usage",
        sessionKey: expect.stringContaining("counted"),
        model: "small",
        usage: { input: 12, output: 3 },
      });
  });

  test("keeps an account whose start returns at once", async () => {
    await expect.poll(async () => (await home.request("/old")).text).toBe("true");
  });

  test("is told by name what the SDK lacks", async () => {
    expect((await home.invoke("lacking")).status).toBe(500);
    await expect.poll(() => home.log).toMatch(/\[old\] .*"neverExisted" in "clawdbot\/plugin-sdk"/);
  });
});

test("accepted events, committed keys and an engine's transcript outlast a crash", async () => {
  expect([await home.toolText("claim"), await home.toolText("claim", { commit: true })]).toEqual([
    "claimed",
    "inflight",
  ]);
  await home.say("one", { user: "kept" });
  await home.say("two", { user: "kept" });
  isDown = true;
  await post({ id: "5", from: "cy", text: "fifth" });
  await home.stop("SIGKILL");
  isDown = false;
  await start();

  await hasReplied("fifth");
  expect(await home.toolText("claim")).toBe("duplicate");
  await home.say("three", { user: "kept" });
  await home.say("four", { user: "kept" });
  expect(JSON.stringify(model.requests.at(-1).messages[0])).toMatch(/on file: (user,assistant,?){2,3} true/);
});
