import { defineChannelPluginEntry, type OpenClawConfig } from "openclaw/plugin-sdk/core";
import { safeEqualSecret } from "openclaw/plugin-sdk/security-runtime";
import { readJsonWebhookBodyOrReject } from "openclaw/plugin-sdk/webhook-ingress";
import { postMessage } from "./client.ts";

function accountIn(config: OpenClawConfig) {
  const { token, webhookSecret } = config.channels?.["my-plugin"] ?? {};
  return { token: String(token ?? ""), webhookSecret: String(webhookSecret ?? "") };
}

export default defineChannelPluginEntry({
  id: "my-plugin",
  name: "My Plugin",
  plugin: {
    id: "my-plugin",
    meta: { label: "My Plugin" },
    config: {
      listAccountIds: () => ["default"],
      resolveAccount: accountIn,
      isConfigured: ({ token, webhookSecret }) => Boolean(token && webhookSecret),
    },
    // What `pulseclaw channels add` asks for.
    setupWizard: {
      credentials: [
        { inputKey: "token", inputPrompt: "The bot's token" },
        { inputKey: "webhookSecret", inputPrompt: "The webhook's secret" },
      ],
    },
    outbound: {
      textChunkLimit: 2000,
      sendText: ({ cfg, to, text }) => postMessage(accountIn(cfg).token, to, text),
    },
  },

  registerFull(api) {
    api.registerHttpRoute({
      path: "/my-plugin/webhook",
      auth: "plugin",
      async handler(req, res) {
        const { webhookSecret } = accountIn(api.config);
        if (!webhookSecret || !safeEqualSecret(req.headers["x-webhook-secret"], webhookSecret)) {
          return void res.writeHead(401).end();
        }
        const body = await readJsonWebhookBodyOrReject({ req, res });
        if (!body.ok) return;
        const { id, from, text } = (body.value ?? {}) as Record<string, unknown>;
        if (typeof id !== "string" || typeof from !== "string" || typeof text !== "string") {
          return void res.writeHead(400).end('The body needs "id", "from" and "text".');
        }
        // The gateway checks the sender, stores the message and answers it.
        await api.runtime.channel.receive({ messageId: id, senderId: from, text });
        res.end();
      },
    });
  },
});
