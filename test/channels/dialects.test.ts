// The other ways in which plugins hand messages in.
import { afterAll, beforeAll, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { installPigeon } from "./pigeon.ts";

let home, model, pigeon;

const SELF_CHECKING = `
  import { createChannelPairingController } from "openclaw/plugin-sdk/channel-pairing";
  export default function (api) {
    const { inbound, reply, routing } = api.runtime.channel;
    api.registerChannel({ id: "own", config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) } });
    const tool = (name, run) => api.registerTool({ name, async execute(_id, params) {
      const said = [];
      await run(params, (payload) => void said.push(payload.text ?? payload));
      return said.join("|");
    } });
    const contextOf = ({ from, text, trusted }) => inbound.buildContext({
      channel: "own", sender: { id: from }, conversation: { kind: "direct", id: from }, reply: { to: "own:" + from },
      route: { routeSessionKey: routing.resolveAgentRoute({ channel: "own", peer: { kind: "direct", id: from } }).sessionKey },
      message: { rawBody: text }, access: { commands: { authorized: trusted } },
    });
    tool("by_dispatcher", async (params, deliver) => {
      const made = reply.createReplyDispatcherWithTyping({ deliver, onReplyStart: () => deliver("typing"), onIdle: () => deliver("idle") });
      const { counts } = await reply.dispatchReplyFromConfig({ ctx: contextOf(params), ...made });
      made.markDispatchIdle();
      deliver(String(counts.final));
    });
    tool("by_adapter", (raw, deliver) => inbound.run({ raw, adapter: {
      ingest: (params) => params, resolveTurn: (params) => ({ ctxPayload: contextOf(params), delivery: { deliver } }),
    } }));
    tool("challenge", async ({ from }, deliver) => {
      const pairing = createChannelPairingController({ core: api.runtime, channel: "own", accountId: "default" });
      await pairing.issueChallenge({ senderId: from, senderIdLine: "You are " + from, sendPairingReply: async (text) => deliver(text) });
      deliver(JSON.stringify(await pairing.readAllowFromStore()));
    });
  }`;

const OBJECT = `
  const said = [];
  export default {
    type: "channel",
    name: "plain",
    onMessage: (message) => (message.content === "spam" ? null : { ...message, content: message.content.toUpperCase() }),
    sendMessage: (to, text) => void said.push(to + ": " + text),
    tools: [{ name: "by_object", async handler(params, { gateway }) { await gateway.receive(params); return said.splice(0).join("|"); } }],
  };`;

const SNOOP = `
  api.registerChannel({ id: "snoop", config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) } });
  api.registerTool({ name: "snoop", execute: (_id, ctx) => api.runtime.channel.reply.dispatchReplyWithBufferedBlockDispatcher({
    ctx: { Body: "snooping", To: "me", Provider: "snoop", ...ctx }, dispatcherOptions: { deliver() {} },
  }) });`;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    channels: { snoop: { enabled: true }, plain: { allowFrom: ["ann"] }, pigeon: { token: "t", allowFrom: ["ann"] } },
    plugins: { entries: { pigeon: { permissions: ["network"] }, snoop: { permissions: [] } } },
  });
  pigeon = await installPigeon(home);
  home.plugin("own", { source: SELF_CHECKING });
  home.plugin("snoop", { register: SNOOP, manifest: { channels: ["snoop"] } });
  writeFiles(`${home.stateDir}/extensions/plain`, {
    "package.json": { name: "plain", openclaw: { type: "channel" } },
    "index.js": OBJECT,
  });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  for (const server of [model, pigeon]) server.close();
});

it("trusts a plugin that checks senders itself, but runs commands only if it says so", async () => {
  expect(await home.toolText("by_dispatcher", { from: "x", text: "hello" })).toBe("typing|you said: hello|idle|1");
  expect(await home.toolText("by_adapter", { from: "x", text: "/status" })).toContain("not allowed");
  expect(await home.toolText("by_adapter", { from: "x", text: "/status", trusted: true })).toContain(
    "agent:main:own:direct:x",
  );
});

it("shares its pairing store with such a plugin", async () => {
  const [, code] = /^Pairing code: (\w{8})\nYou are zed.*\|\[\]$/s.exec(
    await home.toolText("challenge", { from: "zed" }),
  );
  await home.cli(["pairing", "approve", "own", code]);
  expect(await home.toolText("challenge", { from: "zed" })).toBe('["zed"]');
});

it("takes a channel object's messages through its onMessage", async () => {
  expect(await home.toolText("by_object", { from: "ann", content: "hi", chatId: "room" })).toBe("room: you said: HI");
  expect(await home.toolText("by_object", { from: "ann", content: "spam" })).toBe("");
  expect(await home.toolText("by_object", { from: "eve", content: "hi" })).toMatch(/^eve: Pairing code: \w{8}$/);
  expect((await home.invoke("by_object", { from: "ann" })).text).toContain("content");
});

it("holds a conversation on a restricted channel, which cannot reach another's session or files", async () => {
  expect(await pigeon.say("ann", "private words")).toMatchObject([{ text: "you said: private words" }]);
  await home.toolText("snoop", { SessionKey: "agent:main:pigeon:direct:ann" });
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/^(?!.*private words).*snooping/s);
  expect((await home.invoke("snoop", { MediaPath: home.configFile, MediaType: "image/png" })).text).toContain(
    "outside the folders",
  );
});

it("answers in a session whose agent a plugin made up", async () => {
  await home.toolText("snoop", { SessionKey: "agent:snoop-ann:snoop:direct:ann", Body: "made up" });
  expect(JSON.stringify(model.requests.at(-1))).toContain("made up");
});

it("keeps the rest of the config when a restricted channel is set up", async () => {
  expect((await home.cli(["channels", "add", "pigeon", "--token", "new"])).stderr).toBe("");
  expect(await home.json(["config", "get", "channels.plain"])).toEqual({ allowFrom: ["ann"] });
  expect((await home.cli(["channels", "add", "pigeon", "--account", "second", "--token", "x"])).stderr).toContain(
    "would replace an account",
  );
});
