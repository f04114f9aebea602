import { detailsOf } from "../core/errors.ts";
import type { Undo } from "../core/scope.ts";
import type { Host } from "../host/host.ts";
import type { Service } from "../host/service.ts";
import { fixedTool } from "../tools/tool.ts";
import { messageTool } from "./message-tool.ts";
import type { ChannelMethod } from "./methods.ts";

const METHODS: ChannelMethod[] = [
  "channels.status",
  "pairing.list",
  "pairing.approve",
  "pairing.revoke",
  "message.action",
  "message.undelivered",
  "message.retry",
  "message.dismiss",
  "sessions.list",
  "sessions.get",
  "sessions.delete",
];
const METHOD_TIMEOUT_MS = 120_000;

export function addChannels(host: Host): void {
  host.scope.add("tool", fixedTool(messageTool(host)));
  host.scope.add("service", channelService(host));
  for (const name of METHODS) {
    host.scope.add("method", {
      name,
      timeoutMs: METHOD_TIMEOUT_MS,
      handle: async (params, call) => (await import("./methods.ts")).CHANNEL_METHODS[name](host, params, call),
    });
  }
}

/** Loads nothing until a plugin has registered a channel. */
function channelService(host: Host): Service {
  let running: Promise<typeof import("./service.ts")> | undefined;
  let undos: Undo[] = [];

  async function sync(): Promise<void> {
    if (!running && !host.registry.list("channel").some(({ item }) => item.isActive)) return;
    const isFirst = !running;
    running ??= import("./service.ts");
    const service = await running;
    await service.syncAccounts(host);
    if (isFirst) await service.resume(host);
  }
  const syncSoon = (): void => {
    host.scope
      .run(sync)
      .catch((error: unknown) => host.scope.log.error(`Channels could not be started: ${detailsOf(error)}`));
  };
  // A change of the config may reload a channel's plugin, and its accounts should restart once, after that.
  const afterPlugins = (event: string): void => {
    if (event === "plugins.changed") syncSoon();
  };

  return {
    id: "channels",
    start() {
      undos = [host.registry.onChange("channel", syncSoon), () => host.activity.off("broadcast", afterPlugins)];
      host.activity.on("broadcast", afterPlugins);
      host.activity.once("stopping", () => running?.then((service) => service.windDown(host)));
      return sync();
    },
    async stop() {
      for (const undo of undos) undo();
      await (await running)?.stop(host);
    },
  };
}
