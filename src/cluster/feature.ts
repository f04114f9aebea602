import type { Host } from "../host/host.ts";
import { storageUrl } from "../storage/settings.ts";

export function addCluster(host: Host): void {
  const { config, scope } = host;
  const opened = storageUrl(config.current);
  config.onChange(() => {
    if (storageUrl(config.current) === opened) return;
    scope.warn("storage.url has changed, but this gateway keeps its store until it is stopped and started.");
  });
  if (!host.cluster.isShared) return;
  scope.add("service", { id: "cluster", start: async () => (await import("./membership.ts")).takePart(host) });
}
