import type { Host } from "../../host/host.ts";
import { pluginsOf } from "../manager.ts";
import { followChanges } from "./follow.ts";
import type { METHODS } from "./methods.ts";

const METHOD_NAMES: (keyof typeof METHODS)[] = [
  "doctor.run",
  "gateway.restart",
  "gateway.stop",
  "logs.tail",
  "plugins.disable",
  "plugins.enable",
  "plugins.install",
  "plugins.reload",
  "plugins.sync",
  "plugins.uninstall",
  "plugins.update",
];

export function addLiveChanges(host: Host): void {
  const stops: (() => unknown)[] = [];
  host.scope.add("service", {
    id: "live changes",
    async start() {
      stops.push(followChanges(host));
      for (const location of pluginsOf(host).options.devPaths ?? []) {
        stops.push(await (await import("./development.ts")).reloadOnSave(host, location));
      }
    },
    async stop() {
      await Promise.all(stops.splice(0).map((stop) => stop()));
    },
  });

  for (const name of METHOD_NAMES) {
    host.scope.add("method", {
      name,
      handle: async (params, call) => (await import("./methods.ts")).METHODS[name](host, params, call),
    });
  }
}
