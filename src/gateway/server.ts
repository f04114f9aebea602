import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { turnsOf } from "../agent/turns.ts";
import { waitAtMost } from "../core/deadline.ts";
import { messageOf, Problem, systemCodeOf } from "../core/errors.ts";
import { announce, fire } from "../core/hooks.ts";
import type { Host } from "../host/host.ts";
import { readinessOf } from "../host/readiness.ts";
import { servicesOf } from "../host/services.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { publishAddress } from "./address.ts";
import { routeRequest } from "./router.ts";
import { gatewaySettings } from "./settings.ts";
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
    const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (...http) => void routeRequest(host, ...http));
    server.on("upgrade", async (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      (await import("./rpc.ts")).acceptWebSocket(host, request, socket, head);
    });
    const { address, port } = await listen(host, server, options.port);
    const url = `http://${address === "0.0.0.0" ? "127.0.0.1" : address.includes(":") ? `[${address}]` : address}:${port}`;
    process.env.OPENCLAW_GATEWAY_PORT = String(port);
    host.log.addSecret(gatewayToken(host.paths, host.config.current));
    host.scope.onClose("Removing the gateway's address", publishAddress(host.paths, url));

    await pluginsOf(host).sync();
    await Promise.all([pluginsOf(host).startServices(), servicesOf(host).start([host.scope])]);
    void fire(host, "gatewayStart", { port }, {});
    void announce(host, "gateway:startup", { cfg: host.config.current }, {});
    return { url, stop: (reason) => stop(host, server, reason) };
  });
}

async function listen({ config, paths }: Host, server: Server, chosenPort?: number): Promise<AddressInfo> {
  const { port: configuredPort, bind, customBindHost } = gatewaySettings(config.current);
  const port = chosenPort ?? configuredPort;
  const address = bind === "custom" ? customBindHost : bind === "lan" ? "0.0.0.0" : "127.0.0.1";
  if (!address)
    throw new Problem(
      "CONFIG_INVALID",
      `${paths.configFile}: gateway.bind is "custom", so set gateway.customBindHost.`,
    );
  try {
    await once(server.listen(port, address), "listening");
    return server.address() as AddressInfo;
  } catch (cause) {
    const why = systemCodeOf(cause) === "EADDRINUSE" ? "it is in use" : messageOf(cause);
    throw new Problem("CONFLICT", `Cannot listen on port ${port} of ${address}: ${why}`, {
      fix: 'See if a gateway runs already ("pulseclaw gateway status"), or choose another with --port or gateway.port.',
      cause,
    });
  }
}

/** Takes no new work, lets what is in flight finish, then stops services, plugins and the store, in that order. */
async function stop(host: Host, server: Server, reason: string): Promise<void> {
  server.close();
  await waitAtMost(Promise.all([host.scope.idle(), turnsOf(host).settled()]), DRAIN_MS);
  await fire(host, "gatewayStop", { reason }, {});
  await servicesOf(host).stop([host.scope]);
  await pluginsOf(host).close();
  await host.scope.close();
  server.closeAllConnections();
}
