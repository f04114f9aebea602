// What a channel that dispatches for itself gets while a turn runs, and what it can ask of the gateway besides.
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";

const ROOM = `
import { json } from "node:stream/consumers";
import { sendDurableMessageBatch } from "openclaw/plugin-sdk/channel-outbound";
import { getReplyFromConfig } from "openclaw/plugin-sdk/reply-runtime";
import { waitUntilAbort } from "openclaw/plugin-sdk/channel-lifecycle";
import { createChannelInteractiveDispatcher, getGlobalHookRunner } from "openclaw/plugin-sdk/plugin-runtime";

export default function (api) {
  const sent = [];
  let accountSignal, turn;
  async function sendText({ to, text }) {
    const runner = getGlobalHookRunner();
    const verdict = runner?.hasHooks("message_sending")
      ? await runner.runMessageSending({ to, content: text }, { channelId: "room" })
      : undefined;
    if (!verdict?.cancel) sent.push(verdict?.content ?? text);
    return { messageId: "m" + sent.length };
  }
  api.registerChannel({
    id: "room",
    config: { listAccountIds: () => ["default"], resolveAccount: () => ({}), isConfigured: () => true },
    outbound: { sendText, textChunkLimit: 100 },
    gateway: { startAccount: ({ abortSignal }) => waitUntilAbort((accountSignal = abortSignal), () => api.logger.info("account stopped")) },
  });
  const press = createChannelInteractiveDispatcher({ channel: "room", interactiveKey: "tap" });
  const actions = {
    async say({ text, followsAccount, inBatch }) {
      const seen = [];
      turn = new AbortController();
      const result = await api.runtime.channel.reply.dispatchReplyWithBufferedBlockDispatcher({
        ctx: { Provider: "room", To: "ann", Body: text },
        dispatcherOptions: {
          async deliver(payload) {
            seen.push(["final", payload.text]);
            if (inBatch) await sendDurableMessageBatch({ channel: "room", to: "ann", payloads: [payload] });
          },
        },
        replyOptions: {
          abortSignal: followsAccount ? accountSignal : turn.signal,
          onPartialReply: async ({ text }) => seen.push(["partial", text]),
          onItemEvent: ({ name, status }) => seen.push([name, status]),
        },
      });
      return { seen, parts: result.counts.final };
    },
    start: (given) => void actions.say(given),
    get: ({ text }) => getReplyFromConfig({ Provider: "room", To: "ann", Body: text }),
    abort: () => turn.abort(),
    sent: () => sent.splice(0),
    notice: ({ text }) => sendText({ to: "ann", text }),
    press: ({ data, id }) => press({
      data, dedupeId: id, respond: { reply: (text) => sent.push(text) },
      ctx: { conversationId: "ann", senderId: "ann", tap: { label: "Yes" }, auth: { isAuthorizedSender: true } },
    }),
  };
  api.registerHttpRoute({ path: "/room", auth: "gateway", async handler(request, response) {
    const { action, ...given } = await json(request);
    response.end(JSON.stringify((await actions[action](given)) ?? null));
  } });
}`;

const OTHER = `export default function (api) {
  api.registerInteractiveHandler({ channel: "room", namespace: "vote", async handler({ tap, respond }) {
    await respond.reply(tap.label + " " + tap.payload);
  } });
  ${toolSource("telegram", 'await api.runtime.channel.telegram.sendMessageTelegram("1", "news");')}
  ${toolSource("ping", 'return "pong";')}
  ${toolSource(
    "post",
    `const { loadAdapter } = api.runtime.channel.outbound;
    const { messageId } = await (await loadAdapter("room")).sendText({ to: "ann", text: "news" });
    return JSON.stringify([messageId, (await loadAdapter("nowhere")) ?? null]);`,
  )}
}`;

const SIGNER = `export default (api) =>
  api.on("message_sending", ({ content }) => (content === "secret" ? { cancel: true } : { content: content + "!" }));`;

let model, home, signing;
const ask = async (at, action, given) => JSON.parse((await at.request("/room", { action, ...given })).text);

async function startRoom(plugins) {
  const made = await Home.create(model.config, { channels: { room: { enabled: true } } });
  made.plugin("room", { source: ROOM, manifest: { channels: ["room"] } });
  for (const [id, source] of Object.entries(plugins)) made.plugin(id, { source });
  await made.start();
  return made;
}

beforeAll(async () => {
  model = await startModel();
  [home, signing] = await Promise.all([startRoom({ other: OTHER }), startRoom({ signer: SIGNER })]);
});
beforeEach(() => {
  model.script = undefined;
});
afterAll(() => Promise.all([home.dispose(), signing.dispose(), model.close()]));

/** Makes the model wait. Resolves, once it has been asked, to the function that lets it answer. */
const holdModel = (text = "late") =>
  new Promise((asked) => {
    model.script = () => new Promise((answer) => asked(() => answer({ text })));
  });

test("a channel is told of tools and of the answer so far, and then gets the reply", async () => {
  const { seen } = await ask(home, "say", { text: "use ping {}" });
  expect(seen.slice(0, 2)).toEqual([
    ["ping", "running"],
    ["ping", "completed"],
  ]);
  expect(seen.slice(-2)).toEqual([
    ["partial", "tool said: pong"],
    ["final", "tool said: pong"],
  ]);
});

test.each([
  ["NO_REPLY", undefined],
  ["[[reply_to_current]] Here it is", "Here it is"],
  ["Wait [[reply_to", "Wait"],
])("a preview of %j shows no marks", async (text, shown) => {
  model.script = () => ({ text });
  const { seen } = await ask(home, "say", { text: "hello" });
  expect(seen.findLast(([kind]) => kind === "partial")?.[1]).toBe(shown);
});

test("a channel that shows previews gets a long answer whole, as the last preview had it", async () => {
  const text = "word ".repeat(60).trim();
  model.script = () => ({ text });
  const { seen } = await ask(home, "say", { text: "hello" });
  expect(seen.slice(-2)).toEqual([
    ["partial", text],
    ["final", text],
  ]);
});

test("abortSignal stops the turn, and the chat goes on", async () => {
  const asked = holdModel();
  const turn = ask(home, "say", { text: "slow" });
  const release = await asked;
  await ask(home, "abort");
  expect(await turn).toEqual({ seen: [], parts: 0 });
  release();
  model.script = undefined;
  expect((await ask(home, "say", { text: "next" })).parts).toBe(1);
});

test("a plugin can ask for the answer instead of having it delivered", async () => {
  expect(await ask(home, "get", { text: "hi" })).toMatchObject({ text: "you said: hi" });
  expect(await ask(home, "sent")).toEqual([]);
});

test("another plugin sends through a channel's outbound adapter", async () => {
  expect(await home.toolText("post", {})).toBe('["m1",null]');
  expect(await ask(home, "sent")).toEqual(["news"]);
  expect((await home.request("/tools/invoke", { tool: "telegram", args: {} })).text).toContain("which is not loaded");
});

test("a press reaches the plugin that has its namespace, once", async () => {
  expect(await ask(home, "press", { data: "vote:a:b", id: "1" })).toMatchObject({ handled: true, duplicate: false });
  expect(await ask(home, "press", { data: "vote:a:b", id: "1" })).toMatchObject({ duplicate: true });
  expect(await ask(home, "press", { data: "else:a", id: "2" })).toMatchObject({ matched: false });
  expect(await ask(home, "sent")).toEqual(["Yes a:b"]);
});

test("with a sending hook nothing is previewed, and the hook sees a reply once", async () => {
  const { seen } = await ask(signing, "say", { text: "hi", inBatch: true });
  expect(seen).toEqual([["final", "you said: hi!"]]);
  expect(await ask(signing, "sent")).toEqual(["you said: hi!"]);
});

test("the hook runner puts what a channel sends by itself through the sending hooks", async () => {
  await ask(signing, "notice", { text: "secret" });
  await ask(signing, "notice", { text: "back soon" });
  expect(await ask(signing, "sent")).toEqual(["back soon!"]);
});

test("an answer that was left whole is cut to size when its plugin has been reloaded meanwhile", async () => {
  const asked = holdModel("word ".repeat(30).trim());
  await ask(home, "start", { text: "slow" });
  const release = await asked;
  expect((await home.cli(["plugins", "reload", "room"])).code).toBe(0);
  release();
  const sent = [];
  await expect.poll(async () => sent.push(...(await ask(home, "sent")))).toBe(2);
  expect(sent.map((text) => text.trim().length)).toEqual([99, 49]);
});

test("a turn that follows its account's signal is still answered when the account stops", async () => {
  const asked = holdModel();
  const turn = ask(home, "say", { text: "slow", followsAccount: true });
  const release = await asked;
  await home.cli(["channels", "remove", "room"]);
  await expect.poll(() => home.log, { timeout: 10_000 }).toContain("account stopped");
  release();
  expect((await turn).seen.at(-1)).toEqual(["final", "late"]);
});
