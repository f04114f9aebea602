import { isDeepStrictEqual } from "node:util";
import { resolveUserPath } from "../config/paths.ts";
import { unresolvedReference } from "../config/read.ts";
import type { Config } from "../config/setting.ts";
import type { Host } from "../host/host.ts";
import { type DeclaredServer, declareServer } from "./check.ts";
import { McpConnection } from "./connection.ts";
import { mcpServers, type ServerSpec } from "./settings.ts";
import { toolPrefixOf } from "./translate.ts";

export function configuredServers(config: Config, stateDir: string): DeclaredServer[] {
  return Object.entries(mcpServers(config)).map(([name, spec]) => {
    const unresolved = spec.enabled && unresolvedReference(config, ["mcp", "servers", name]);
    if (unresolved) return { name, fault: `The MCP server "${name}" is off: ${unresolved}` };
    const command = spec.command?.startsWith("~") ? resolveUserPath(spec.command) : spec.command;
    return declareServer(name, { ...spec, command, cwd: resolveUserPath(spec.cwd ?? ".", stateDir) });
  });
}

/** Keeps a connection for each entry of `mcp.servers`. A change of the config restarts only the servers that it touches. */
export class ConfiguredServers {
  readonly #host: Host;
  readonly #running = new Map<string, { spec?: ServerSpec; stop(): Promise<void> }>();

  constructor(host: Host) {
    this.#host = host;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ stop }) => stop()));
  }

  async sync(): Promise<void> {
    const servers = configuredServers(this.#host.config.current, this.#host.paths.stateDir);
    const gone = [...this.#running].filter(
      ([name, { spec }]) => !servers.some((server) => server.name === name && isDeepStrictEqual(server.spec, spec)),
    );
    for (const [name] of gone) this.#running.delete(name);
    const stopping = gone.map(([, { stop }]) => stop());
    for (const server of servers) if (!this.#running.has(server.name)) this.#add(server);
    await Promise.all(stopping);
  }

  #add({ name, spec, fault }: DeclaredServer): void {
    const { scope } = this.#host;
    if (fault) scope.warn(fault);
    const connection = spec?.enabled ? new McpConnection(name, spec, scope) : undefined;
    const withdraw =
      connection && scope.add("tool", { names: [], prefix: toolPrefixOf(name), tools: () => connection.tools() });
    const stop = async (): Promise<void> => {
      withdraw?.();
      await connection?.close();
    };
    this.#running.set(name, { spec, stop });
  }
}
