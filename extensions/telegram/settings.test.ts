import { connect } from "node:net";
import path from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { BOT_TOKEN, startMockTelegram } from "../../test/channels/mock-telegram.ts";
import { Home, writeFiles } from "../../test/support/home.ts";
import { startModel } from "../../test/support/mock-model.ts";
import { freePort, serve } from "../../test/support/server.ts";

const [ANN, BOB, STRANGER, FORUM] = [11, 12, 99, -1002];
let home, model, telegram, hooked, proxy, operator, webhookPort;

beforeAll(async () => {
  [model, telegram, hooked, proxy] = await Promise.all([
    startModel(),
    startMockTelegram(),
    startMockTelegram(),
    serve(),
  ]);
  // The account's own address is a closed port, so whatever arrives has come through here.
  proxy.server.on("connect", (_request, socket) => {
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(telegram.port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  webhookPort = await freePort();
  const apiRoot = `http://127.0.0.1:${await freePort()}`;
  home = await Home.create(model.config);
  writeFiles(home.root, { "token.txt": `\uFEFF${BOT_TOKEN}\r\n` });
  const topics = {
    1: { enabled: false },
    2: { allowFrom: [BOB], systemPrompt: "Speak of tea.", agentId: "tea" },
    3: { skills: [] },
    4: { agentId: "ghost" },
  };
  const accounts = {
    default: { tokenFile: path.join(home.root, "token.txt"), proxy: proxy.url },
    hooked: { ...hooked.config, webhookUrl: "https://bot.example/hook", webhookSecret: "hook-secret", webhookPort },
    direct: { botToken: BOT_TOKEN },
    lost: { tokenFile: path.join(home.root, "nowhere.txt") },
    bare: {},
  };
  const groups = { [FORUM]: { requireMention: false, topics } };
  home.configure({
    agents: { defaults: { model: { primary: "mock/large" } }, list: [{ id: "main" }, { id: "tea" }] },
    bindings: [{ agentId: "tea", match: { channel: "telegram", peer: { kind: "group", id: `${FORUM}:topic:3` } } }],
    channels: {
      telegram: { apiRoot, allowFrom: [ANN], actions: { deleteMessage: false, sticker: true }, groups, accounts },
    },
  });
  await home.start();
  operator = await home.connect();
});
afterAll(async () => {
  await home.dispose();
  for (const server of [model, telegram, hooked, proxy]) server.close();
});

const textsTo =
  (chatId, mock = telegram) =>
  () =>
    mock.sentTo(chatId).map(({ text }) => text);
const accountNamed = async (id) => (await operator.call("channels.status")).accounts.find((it) => it.accountId === id);
const chat = { id: FORUM, type: "supergroup", is_forum: true };
const topic = (id) => ({ chat, is_topic_message: true, message_thread_id: id });

it("reads its token from a file, and sends and fetches everything through its proxy", async () => {
  telegram.files.set("note", Buffer.from("the fetched note"));
  telegram.say(ANN, undefined, { document: { file_id: "note", file_name: "note.txt", mime_type: "text/plain" } });
  await expect.poll(textsTo(ANN)).toEqual([expect.stringMatching(/Attached file: .*note/)]);
  writeFiles(home.workspace, { "out.txt": "uploaded" });
  await operator.call("message.action", { target: String(ANN), media: "out.txt" });
  expect(telegram.sent.at(-1).params.upload).toBe("uploaded");
});

it("says why an account cannot start, and lends no account another's token", async () => {
  await expect.poll(async () => (await accountNamed("direct")).lastError).toContain("ECONNREFUSED");
  expect((await accountNamed("lost")).lastError).toContain("nowhere.txt");
  expect(await accountNamed("bare")).toMatchObject({ configured: false });
  expect(home.log).not.toContain(BOT_TOKEN);
});

it("listens for a webhook on a port of its own", async () => {
  await expect.poll(() => hooked.webhook).toBeDefined();
  const body = JSON.stringify({ update_id: 1, message: hooked.message(ANN, "by port") });
  const post = (secret) =>
    fetch(`http://127.0.0.1:${webhookPort}/telegram-webhook`, {
      method: "POST",
      body,
      headers: { "x-telegram-bot-api-secret-token": secret },
    });
  expect([(await post("guess")).status, (await post("hook-secret")).status]).toEqual([401, 200]);
  await expect.poll(textsTo(ANN, hooked)).toEqual(["you said: by port"]);
});

it("follows the rules of each topic, and gives strangers nothing", async () => {
  const asked = model.requests.length;
  telegram.say(ANN, "in the general topic", { chat });
  telegram.say(ANN, "not hers", topic(2));
  const message = telegram.message(STRANGER, "/status", topic(3));
  telegram.push({ message });
  telegram.push({ edited_message: message });
  telegram.push({ callback_query: { id: "q", from: message.from, message, data: "/status" } });
  telegram.say(BOB, "his", topic(2));
  await expect.poll(textsTo(FORUM)).toEqual([expect.stringContaining("his")]);
  expect(model.requests).toHaveLength(asked + 1);
  expect(JSON.stringify(model.requests.at(-1))).toContain("Speak of tea.");
  telegram.say(ANN, "bound", topic(3));
  await expect.poll(textsTo(FORUM)).toHaveLength(2);
  const sessions = JSON.stringify(await operator.call("sessions.list"));
  for (const id of [2, 3]) expect(sessions).toContain(`agent:tea:telegram:group:${FORUM}:thread:${id}`);
});

it("goes on with other chats when one is sent to an agent that does not exist", async () => {
  telegram.say(ANN, "anyone?", topic(4));
  await expect.poll(() => textsTo(FORUM)().at(-1)).toContain("Sorry");
  await expect.poll(telegram.pending).toBe(0);
  expect(home.log).toContain('no agent "ghost"');
  expect(await accountNamed("default")).toMatchObject({ state: "connected", restarts: 0 });
});

it("waits out a rate limit on polling, and says when another program polls the same bot", async () => {
  telegram.pollRefusals.push([429, "Too Many Requests: retry after 1", { retry_after: 1 }]);
  telegram.say(ANN, "before the limit");
  await expect.poll(() => telegram.pollRefusals).toEqual([]);
  telegram.say(ANN, "after the limit");
  await expect.poll(textsTo(ANN)).toContain("you said: after the limit");
  expect((await accountNamed("default")).restarts).toBe(0);

  await fetch(`${telegram.url}/bot${BOT_TOKEN}/getUpdates`);
  await expect.poll(() => home.log).toContain("409: Conflict: terminated by other getUpdates request");
  telegram.say(ANN, "after the conflict");
  await expect.poll(textsTo(ANN)).toContain("you said: after the conflict");
});

it("forbids an action that is switched off, and names the nested keys that do nothing", async () => {
  const deletion = operator.call("message.action", { action: "delete", target: String(ANN), messageId: 1 });
  await expect(deletion).rejects.toThrow('no action "delete"');
  expect(home.log).toContain(`no effect here: actions.sticker, groups.${FORUM}.topics.3.skills.`);
});

it("answers a new bot's message whose number the old bot had seen", async () => {
  const post = async (text) => {
    const body = JSON.stringify({ update_id: 2, message: hooked.message(ANN, text, { message_id: 500 }) });
    const headers = { "x-telegram-bot-api-secret-token": "hook-secret", connection: "close" };
    await fetch(`http://127.0.0.1:${webhookPort}/`, { method: "POST", body, headers });
    await expect.poll(textsTo(ANN, hooked)).toContain(`you said: ${text}`);
  };
  await post("to the old bot");
  Object.assign(hooked, { me: { ...hooked.me, id: 654321 }, webhook: undefined });
  home.configure({ channels: { telegram: { accounts: { hooked: { linkPreview: false } } } } });
  await expect.poll(() => hooked.webhook).toBeDefined();
  await post("to the new bot");
});
