import type { Host } from "../host/host.ts";
import { ConfiguredServers } from "./configured.ts";

const offered = (): Promise<typeof import("./offered.ts")> => import("./offered.ts");

/** The servers of `mcp.servers`, and the methods through which `mcp serve` reaches a running gateway's tools. */
export function addMcp(host: Host): void {
  const servers = new ConfiguredServers(host);
  void servers.sync();
  host.scope.onClose("MCP servers", () => servers.close());
  host.scope.onClose(
    "Following mcp.servers",
    host.config.onChange(() => servers.sync()),
  );

  host.scope.add("method", {
    name: "mcp.tools",
    handle: async (params) => (await offered()).listOffered(host, params),
  });
  host.scope.add("method", {
    name: "mcp.call",
    // The tool has a deadline of its own, and may first wait for a person.
    timeoutMs: Number.POSITIVE_INFINITY,
    handle: async (params, { signal }) => (await offered()).callOffered(host, params, signal),
  });
}
