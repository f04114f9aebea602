import type { Route } from "../gateway/endpoints.ts";
import type { Host } from "../host/host.ts";
import type { METHODS } from "./methods.ts";
import { FILES_PATH } from "./place.ts";
import { tracesOf } from "./traces.ts";

const METHOD_NAMES: (keyof typeof METHODS)[] = [
  "capabilities.choose",
  "dashboard.link",
  "dashboard.watch",
  "logs.follow",
  "logs.unfollow",
  "media.read",
  "models.server.add",
  "plugins.config.get",
  "plugins.config.set",
  "sessions.recent",
  "slots.choose",
  "slots.status",
  "traces.get",
  "traces.list",
];

export function addDashboard(host: Host): void {
  const handle: Route["handle"] = async (...http) => (await import("./serve.ts")).serveDashboard(host, ...http);
  host.scope.add("route", { path: "/", match: "exact", auth: "plugin", handle });
  host.scope.add("route", { path: FILES_PATH, match: "prefix", auth: "plugin", handle });
  for (const name of METHOD_NAMES) {
    host.scope.add("method", {
      name,
      handle: async (params, call) => (await import("./methods.ts")).METHODS[name](host, params, call),
    });
  }
  // A trace is wanted after the turn that went wrong, so a gateway keeps them before anyone looks.
  host.scope.add("service", {
    id: "traces",
    start: () => void host.activity.on("step", tracesOf(host).record),
    stop: () => void host.activity.off("step", tracesOf(host).record),
  });
}
