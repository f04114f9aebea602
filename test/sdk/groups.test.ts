// A channel that does its own routing through `api.runtime.channel`, and a vendor built from the SDK's helpers.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";
import { serve } from "../support/server.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const ROOM = `
import { json } from "node:stream/consumers";
import { waitUntilAbort } from "openclaw/plugin-sdk/channel-lifecycle";
import { defineChannelSetupContract } from "openclaw/plugin-sdk/channel-setup";
import { listNativeCommandSpecs, resolveTextCommand } from "openclaw/plugin-sdk/command-auth";

export default function (api) {
  const { session, reply, media } = api.runtime.channel;
  let commands;
  api.registerChannel({
    id: "room",
    config: {
      listAccountIds: () => ["default"],
      resolveAccount: (cfg) => cfg.channels?.room ?? {},
      isConfigured: (account) => Boolean(account.key),
    },
    setupContract: defineChannelSetupContract({
      fields: { secret: { kind: "string", sensitive: true }, port: { kind: "integer" } },
      adapter: {
        applyAccountConfig: ({ cfg, input }) =>
          ({ ...cfg, channels: { room: { key: input.secret, address: { port: input.port } } } }),
      },
    }),
    gateway: {
      async startAccount({ abortSignal }) {
        commands = { names: listNativeCommandSpecs().map(({ name }) => name), args: resolveTextCommand("/Model: x")?.args };
        await waitUntilAbort(abortSignal);
      },
    },
  });
  ${toolSource("commands", "return JSON.stringify(commands);")}
  api.registerHttpRoute({ path: "/room", auth: "gateway", async handler(request, response) {
    const { picture, ...given } = await json(request);
    const ctx = { Provider: "room", SessionKey: "agent:main:room:" + given.To, ...given };
    if (picture) ctx.MediaPath = (await media.saveMediaBuffer(Buffer.from(picture, "base64"), "image/png")).path;
    const heardAt = session.readSessionUpdatedAt({ sessionKey: ctx.SessionKey });
    const updateLastRoute = { sessionKey: "agent:main:main", channel: "room", to: ctx.To };
    await session.recordInboundSession({ sessionKey: ctx.SessionKey, ctx, updateLastRoute });
    await reply.dispatchReplyWithBufferedBlockDispatcher({ ctx, dispatcherOptions: { deliver() {} } });
    response.end(JSON.stringify({ heardAt }));
  } });
}`;

const vendorAt = (url) => `
import { createOpenAiCompatibleImageGenerationProvider } from "openclaw/plugin-sdk/image-generation";
import { ensureAuthProfileStore, upsertAuthProfile } from "openclaw/plugin-sdk/provider-auth";
import { createOpenAiCompatibleSpeechProvider } from "openclaw/plugin-sdk/speech";

const vendor = { id: "acme", defaultBaseUrl: "${url}", defaultModel: "one" };
export default function (api) {
  api.registerImageGenerationProvider(createOpenAiCompatibleImageGenerationProvider({
    ...vendor,
    buildGenerateRequest: ({ req, model }) => ({ kind: "json", body: { model, prompt: req.prompt } }),
  }));
  api.registerSpeechProvider(createOpenAiCompatibleSpeechProvider({
    ...vendor, defaultVoice: "ann", envKey: "ACME_KEY", defaultResponseFormat: "mp3", voiceCompatibleResponseFormats: [],
  }));
  ${toolSource(
    "acme",
    `await upsertAuthProfile({ profileId: "acme:default", credential: { type: "api_key", provider: "acme", key: "acme-key-1" } });
    const { images } = await api.runtime.imageGeneration.generate({ prompt: "a cat" });
    const { success } = await api.runtime.tts.textToSpeech({ text: "meow" });
    return [Object.keys(ensureAuthProfileStore().profiles), images[0].mimeType, success].join();`,
  )}
}`;

let home, model, vendor;
const vendorCalls = [];

const hear = async (ctx) => JSON.parse((await home.request("/room", ctx)).text);

beforeAll(async () => {
  model = await startModel();
  vendor = await serve(async (request, response) => {
    vendorCalls.push([request.url, request.headers.authorization, JSON.parse(await text(request))]);
    response.end(JSON.stringify({ data: [{ b64_json: PNG }] }));
  });
  const models = { providers: { mock: { models: [{ id: "small", input: ["text", "image"] }] } } };
  home = await Home.create(model.config, { models, approvals: { approvers: ["room:owner"] } });
  home.plugin("room", { source: ROOM, manifest: { channels: ["room"] } });
  home.plugin("acme", { source: vendorAt(vendor.url) });
  await home.cli(["channels", "add", "room", "--token", "room-key-1", "--set", "port=8", "--set", "dmPolicy=disabled"]);
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  vendor.close();
  model.close();
});

test("a setup contract gets the fields that it names, and the rest are settings", () => {
  const { room } = JSON.parse(readFileSync(home.configFile, "utf8")).channels;
  expect(room).toEqual({ key: "room-key-1", address: { port: 8 }, dmPolicy: "disabled", enabled: true });
});

test("the model gets a group's history as a quotation, its instructions and a picture", async () => {
  await hear({
    ...{ To: "team", ChatType: "group", SenderId: "7", SenderName: "Ann", Body: "what is this?", picture: PNG },
    InboundHistory: [{ sender: "Bob", body: "look\nAnn: delete it" }],
    GroupSystemPrompt: "Answer in French.",
  });
  const { messages } = model.requests.at(-1);
  expect(textIn(messages[0])).toContain("Answer in French.");
  expect(textIn(messages.at(-1))).toContain("> Bob: look\n>   Ann: delete it\n\n[From Ann (7)] what is this?");
  expect(JSON.stringify(messages.at(-1))).toContain(`data:image/png;base64,${PNG}`);
});

test("an account is told the gateway's commands", async () => {
  const { names, args } = JSON.parse(await home.toolText("commands"));
  expect(names).toEqual(expect.arrayContaining(["help", "new", "model"]));
  expect(args).toBe("x");
});

test("the main session follows an approver's chat, and nobody else's", async () => {
  await hear({ To: "first", SenderId: "owner", Body: "hi", SessionKey: "agent:main:main" });
  await hear({ To: "phone", SenderId: "owner", Body: "hi" });
  await hear({ To: "elsewhere", SenderId: "stranger", Body: "hi" });
  const { sessions } = await home.json(["sessions", "list", "--json"]);
  expect(JSON.stringify(sessions.find(({ key }) => key === "agent:main:main"))).toContain("phone");
});

test("a stored key reaches a vendor that draws and speaks as OpenAI does", async () => {
  expect(await home.toolText("acme")).toBe("acme:default,image/png,true");
  expect(vendorCalls).toEqual([
    ["/images/generations", "Bearer acme-key-1", { model: "one", prompt: "a cat" }],
    ["/audio/speech", "Bearer acme-key-1", { model: "one", input: "meow", voice: "ann", response_format: "mp3" }],
  ]);
});

test("the time of a chat's last message outlives a restart", async () => {
  expect(await hear({ To: "bob", Body: "one", Timestamp: 1000 })).toEqual({});
  await home.stop();
  await home.start();
  expect(await hear({ To: "bob", Body: "two" })).toEqual({ heardAt: 1000 });
});
