import { tetherAllChildren } from "../../../core/tether.ts";
import type { Host } from "../../../host/host.ts";
import { startHeartbeat } from "../../../supervisor/heartbeat.ts";
import { containFaults } from "./containment.ts";
import { faults } from "./notes.ts";
import { watchServers } from "./servers.ts";

/** Readies a gateway's process for other people's code. Call it before any plugin loads. */
export function protectGateway({ paths, scope }: Host): void {
  containFaults(scope.log);
  watchServers();
  tetherAllChildren();
  const incident = startHeartbeat();
  if (!incident) return;
  const { plugin, ...fault } = incident;
  faults.write(paths, plugin, { ...fault, time: Date.now() });
}
