// "Pigeon": a made-up chat platform, and a webhook plugin for it that leaves the checking of senders to the gateway.
import { answerJson, serveBodies } from "./loopback.ts";

const channelSource = (url) => `
import { createChannelPluginBase, createChatChannelPlugin } from "openclaw/plugin-sdk/core";

export async function post(body) {
  const response = await fetch("${url}", { method: "POST", body: JSON.stringify(body) });
  if (response.ok) return response.json();
  throw Object.assign(new Error("Pigeon said no"), { status: response.status, ...(await response.json()) });
}

export const pigeon = createChatChannelPlugin({
  base: createChannelPluginBase({
    id: "pigeon",
    meta: { aliases: ["dove"] },
    setup: {
      resolveAccount: (cfg) => cfg.channels.pigeon,
      inspectAccount: (cfg) => ({ configured: Boolean(cfg.channels?.pigeon?.token), token: cfg.channels?.pigeon?.token }),
    },
  }),
  security: { dm: { channelKey: "pigeon", resolvePolicy: (it) => it.dmPolicy, resolveAllowFrom: (it) => it.allowFrom } },
  threading: { topLevelReplyToMode: (message) => (message.Body.includes("thread") ? "reply" : "none") },
  outbound: {
    base: { textChunkLimit: 200, sendMedia: ({ to, filePath }) => post({ to, filePath }) },
    attachedResults: { sendText: ({ to, text, replyToId }) => post({ to, text, replyToId, via: "adapter" }) },
  },
});`;

const ENTRY = `
import { defineChannelPluginEntry } from "openclaw/plugin-sdk/core";
import { pigeon, post } from "./channel.js";
console.log("pigeon's full entry was imported");

export default defineChannelPluginEntry({
  id: "pigeon",
  plugin: pigeon,
  registerFull(api) {
    const { reply, routing } = api.runtime.channel;
    api.registerHttpRoute({ path: "/pigeon", auth: "plugin", async handler({ body: { id, from, text } }, res) {
      const { sessionKey } = routing.resolveAgentRoute({ cfg: api.config, channel: "pigeon", peer: { kind: "direct", id: from } });
      await reply.dispatchReplyWithBufferedBlockDispatcher({
        ctx: { Body: text, SenderId: from, To: from, MessageSid: id, SessionKey: sessionKey, Provider: "pigeon" },
        dispatcherOptions: {
          beforeDeliver: (payload) => ({ ...payload, text: payload.text?.replace("colour", "color") }),
          deliver: ({ text, replyToId, mediaUrl }) => post({ to: from, text, replyToId, mediaUrl, via: "callback" }),
        },
      });
      res.end();
    } });
  },
});`;

export async function installPigeon(home, manifest = {}) {
  let lastId = 0;
  const server = await serveBodies(async (_request, body, response) => {
    const message = JSON.parse(body);
    platform.attempts.push({ ...message, at: Date.now() });
    const { status = 200, hang, ...fields } = platform.answers.shift() ?? {};
    if (status === 200) platform.sent.push(message);
    if (!hang) answerJson(response, status, { messageId: `out-${platform.sent.length}`, ...fields });
  });
  const platform = {
    ...server,
    sent: [],
    attempts: [],
    /** How the next sends are answered: `{ status, ...body }`, or `{ hang: true }` to accept one and never say so. */
    answers: [],
    textsTo: (to) => platform.sent.filter((message) => message.to === to).map(({ text }) => text),
    /** Posts a message to the webhook, and resolves to what was sent meanwhile. */
    async say(from, text, id = `in-${++lastId}`) {
      const before = platform.sent.length;
      const { status } = await home.request("/pigeon", { id, from, text }, { token: null });
      if (status !== 200) throw new Error(`The webhook answered ${status}`);
      return platform.sent.slice(before).filter(({ to }) => to === from);
    },
  };
  home.plugin("pigeon", {
    source: ENTRY,
    manifest: { channels: ["pigeon"], ...manifest },
    openclaw: { setupEntry: "./setup.ts" },
    files: {
      "channel.ts": channelSource(server.url),
      "setup.ts": `import { defineSetupPluginEntry } from "openclaw/plugin-sdk/core";
        import { pigeon } from "./channel.js";
        export default defineSetupPluginEntry(pigeon);`,
    },
  });
  return platform;
}
