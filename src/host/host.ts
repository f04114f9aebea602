import type { Cluster } from "../cluster/cluster.ts";
import type { LiveConfig } from "../config/live-config.ts";
import type { Paths } from "../config/paths.ts";
import type { Activity } from "../core/activity.ts";
import type { Log } from "../core/log.ts";
import type { Registry } from "../core/registry.ts";
import type { Scope } from "../core/scope.ts";
import type { Database } from "../store/database.ts";
import type { Sessions } from "../store/sessions.ts";

/**
 * What every part of the gateway is handed. A part that keeps state of its own keys it on the host, with
 * `memoize((host) => ...)`, so that it is made on first use and two hosts in one process share nothing.
 */
export interface Host {
  readonly paths: Paths;
  readonly config: LiveConfig;
  readonly log: Log;
  readonly db: Database;
  readonly cluster: Cluster;
  readonly sessions: Sessions;
  readonly registry: Registry;
  readonly activity: Activity;
  /** The gateway's own scope: core tools, commands, methods and services are registered like any plugin's. */
  readonly scope: Scope;
}
