import { subscribe } from "node:diagnostics_channel";
import type { ListenOptions, Server } from "node:net";
import { currentScope, type Scope } from "../../../core/scope.ts";

// Many plugins listen on a port and never close it. Such a port goes to the next load that asks for it, goes back if
// that load fails, and is closed when the plugin is gone. A reload alone closes nothing, because some plugins keep
// one server in a global for all their loads.

interface Claim {
  options: ListenOptions;
  scope: Scope;
}

const claims = new Map<Server, Claim>();

export function watchServers(): void {
  // Node says this just before it binds.
  subscribe("tracing:net.server.listen:asyncStart", (message) => {
    const scope = currentScope();
    if (!scope || scope.isCore) return;
    const { server, options } = message as { server: Server; options: ListenOptions };
    for (const [holder, held] of claims) {
      if (isSuccessor({ options, scope }, held) && holder.listening) displace(holder, held, server, scope);
    }
    claims.set(server, { options, scope });
    // A server that gets its port back may report its earlier close while it is binding.
    server.once("listening", () => claims.set(server, { options, scope }));
    server.once("close", () => server.listening || claims.delete(server));
  });
}

function isSuccessor({ scope, options: { port } }: Claim, held: Claim): boolean {
  const isSamePlugin = scope.id === held.scope.id && scope.instance === held.scope.instance;
  return isSamePlugin && scope !== held.scope && Number(port) > 0 && Number(port) === Number(held.options.port);
}

function displace(holder: Server, held: Claim, taker: Server, scope: Scope): void {
  holder.close();
  scope.onClose("giving its port back", () => {
    if (!held.scope.isMounted) return;
    taker.close();
    held.scope.run(() => holder.listen(held.options));
  });
}

export function closeServersOf(pluginId: string): void {
  for (const [server, { scope }] of claims) if (scope.id === pluginId) server.close();
}
