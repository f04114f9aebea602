import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, Problem, systemCodeOf } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import type { Undo } from "../core/scope.ts";
import { valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { publishAddress } from "./address.ts";
import { gatewaySettings } from "./settings.ts";

interface Place {
  address: string;
  port: number;
}

export interface Listener {
  url: string;
  port: number;
  /** Takes no more connections. Those that are open stay. */
  close: Undo;
}

/** Opens the gateway's port, and moves it when the config does. `chosenPort` outranks the config. */
export async function listen(host: Host, server: Server, chosenPort?: number): Promise<Listener> {
  const { log } = host.scope;
  let unpublish: Undo | undefined;
  let isClosed = false;

  async function open(at: Place): Promise<Omit<Listener, "close">> {
    const { address, port } = await bind(server, at);
    const name = address === "0.0.0.0" ? "127.0.0.1" : address.includes(":") ? `[${address}]` : address;
    const url = `http://${name}:${port}`;
    process.env.OPENCLAW_GATEWAY_PORT = String(port);
    unpublish = publishAddress(host.paths, url);
    return { url, port };
  }

  async function move(): Promise<void> {
    const next = placeFor(host, chosenPort);
    if (isClosed || (next.address === place.address && next.port === place.port)) return;
    // The new place may overlap the old, as the whole network does the loopback.
    server.close();
    try {
      log.info(`The gateway moved to ${(await open(next)).url}, listening on ${next.address}.`);
      place = next;
    } catch (error) {
      log.error(`${messageOf(error)} The gateway stays at ${(await open(place)).url}.`);
    }
  }

  let place = placeFor(host, chosenPort);
  const opened = await open(place);
  const moves = new KeyedQueue();
  host.scope.onClose("Removing the gateway's address", () => unpublish?.());
  host.config.onChange(() => moves.enqueue("move", move));
  return {
    ...opened,
    close() {
      isClosed = true;
      server.close();
    },
  };
}

function placeFor({ config, paths }: Host, chosenPort?: number): Place {
  const { port, bind, customBindHost } = gatewaySettings(config.current);
  // What was meant to travel under TLS must not leave the machine without it.
  const wantsTls = valueAt(config.current, ["gateway", "tls", "enabled"]) === true;
  if (wantsTls) return { address: "127.0.0.1", port: chosenPort ?? port };
  const address = bind === "custom" ? customBindHost : bind === "lan" ? "0.0.0.0" : "127.0.0.1";
  if (address) return { address, port: chosenPort ?? port };
  throw new Problem("CONFIG_INVALID", `${paths.configFile}: gateway.bind is "custom", so set gateway.customBindHost.`);
}

async function bind(server: Server, { address, port }: Place): Promise<AddressInfo> {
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
