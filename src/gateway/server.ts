import { createServer, type Server } from "node:http";
import { turnsOf } from "../agent/turns.ts";
import { waitAtMost } from "../core/deadline.ts";
import { announce, fire } from "../core/hooks.ts";
import type { Host } from "../host/host.ts";
import { readinessOf } from "../host/readiness.ts";
import { servicesOf } from "../host/services.ts";
import { loadPluginsInTime } from "../plugins/isolation/faults/slow-loads.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { lockStateFolder } from "../storage/folder-lock.ts";
import { listen } from "./listener.ts";
import { routeRequest } from "./router.ts";
import { gatewayToken } from "./token.ts";

/** How long work in flight may delay a stop. */
const DRAIN_MS = 20_000;
/** Longer than the minute for which proxies commonly keep an idle connection. */
const KEEP_ALIVE_MS = 65_000;

export interface Gateway {
  url: string;
  stop(reason: string): Promise<void>;
}

/** Opens the port first, so that a clash is found before any plugin runs, and holds requests until they are ready. */
export function startGateway(host: Host, options: { port?: number } = {}): Promise<Gateway> {
  return readinessOf(host).holdDuring(async () => {
    const fix = 'See it with "pulseclaw gateway status". To run several, set storage.url (docs/scaling.md).';
    host.scope.onClose(
      "Unlocking the state folder",
      lockStateFolder(host.paths, { isShared: host.cluster.isShared, fix }),
    );
    const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (...http) => void routeRequest(host, ...http));
    server.on("upgrade", async (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      (await import("./rpc.ts")).acceptWebSocket(host, request, socket, head);
    });
    const { url, port, close } = await listen(host, server, options.port);
    host.log.addSecret(gatewayToken(host.paths, host.config.current));

    const { late, loaded } = await loadPluginsInTime(host);
    await Promise.all([pluginsOf(host).startServices(), servicesOf(host).start([host.scope])]);
    void fire(host, "gatewayStart", { port }, {});
    for (const id of late()) void loaded.then(() => fire(host, "gatewayStart", { port }, {}, id));
    void announce(host, "gateway:startup", { cfg: host.config.current }, {});
    return { url, stop: (reason) => stop(host, server, close, reason) };
  });
}

/** Takes no new work, lets what is in flight finish, then stops services, plugins and the store, in that order. */
async function stop(host: Host, server: Server, closePort: () => void, reason: string): Promise<void> {
  closePort();
  host.activity.emit("stopping");
  await waitAtMost(Promise.all([host.scope.idle(), turnsOf(host).settled()]), DRAIN_MS);
  await fire(host, "gatewayStop", { reason }, {});
  await servicesOf(host).stop([host.scope]);
  await pluginsOf(host).close();
  await host.scope.close();
  server.closeAllConnections();
}
