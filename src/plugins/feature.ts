import type { Host } from "../host/host.ts";
import { pluginsOf } from "./manager.ts";
import { recordOf } from "./record.ts";

export function addPluginMethods(host: Host): void {
  host.scope.add("method", {
    name: "plugins.list",
    handle: () => ({ plugins: pluginsOf(host).list().map(recordOf), warnings: pluginsOf(host).warnings }),
  });
  host.scope.add("method", {
    name: "plugins.inspect",
    handle: async ({ id }) => (await import("./report.ts")).reportOn(host, String(id)),
  });
}
