import type { Host } from "../host/host.ts";
import { pluginsOf } from "./manager.ts";

export function addPluginMethods(host: Host): void {
  host.scope.add("method", {
    name: "plugins.list",
    handle: async () => ({
      plugins: (await import("./report.ts")).listPlugins(host),
      warnings: pluginsOf(host).warnings,
    }),
  });
  host.scope.add("method", {
    name: "plugins.inspect",
    handle: async ({ id }) => (await import("./report.ts")).reportOn(host, String(id)),
  });
}
