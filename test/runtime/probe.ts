/** Installs a plugin that runs a test's function with its `api`. `seen` is a list that lasts between calls. */
export function addProbe(home, { id = "probe", register = "", manifest } = {}) {
  home.plugin(id, {
    manifest,
    register: `
      const seen = [];
      ${register}
      api.registerTool({
        name: "${id}",
        async execute(_id, { source, input }) {
          try {
            return JSON.stringify({ value: await (0, eval)("(" + source + ")")({ api, runtime: api.runtime, seen, input }) });
          } catch (error) {
            return JSON.stringify({ thrown: error.message });
          }
        },
      });`,
  });
  return async (action, input) => {
    const { value, thrown } = JSON.parse(await home.toolText(id, { source: String(action), input }));
    if (thrown) throw new Error(thrown);
    return value;
  };
}

/** Source for a channel `chat` on which every sender is admitted. It adds what it sends to `seen`. */
export const CHAT_CHANNEL = `
  api.registerChannel({
    id: "chat",
    config: { listAccountIds: () => ["default"], resolveAccount: () => ({ accountId: "default" }) },
    outbound: {
      sendText: async ({ to, text }) => void seen.push({ to, text }),
      sendMedia: async ({ to, text, filePath }) => void seen.push({ to, text, filePath }),
    },
  });`;

/** Hands in a message from `input.from` on that channel, and gives the replies. */
export async function receive({ runtime: { channel, config }, input: { from, text, ...more } }) {
  const cfg = config.current();
  const { sessionKey } = channel.routing.resolveAgentRoute({
    cfg,
    channel: "chat",
    peer: { kind: "direct", id: from },
  });
  const place = {
    Provider: "chat",
    OriginatingChannel: "chat",
    OriginatingTo: from,
    From: from,
    SenderId: from,
    ChatType: "direct",
  };
  const ctx = channel.reply.finalizeInboundContext({ Body: text, SessionKey: sessionKey, ...place, ...more });
  const replies = [];
  const deliver = async (reply) => void replies.push(reply);
  await channel.reply.dispatchReplyWithBufferedBlockDispatcher({ ctx, cfg, dispatcherOptions: { deliver } });
  return replies;
}

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

export const promptOf = (request) => JSON.stringify(request.messages);
