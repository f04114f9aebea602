import { formatDuration, waitAtMost } from "../../../core/deadline.ts";
import type { Host } from "../../../host/host.ts";
import { pluginsOf } from "../../manager.ts";
import { holdLostGuards } from "./lost-guards.ts";

const PATIENCE_MS = 8000;

export interface FirstLoad {
  /** The plugins that are loading still. */
  late(): string[];
  loaded: Promise<void>;
}

/** Loads the plugins at a gateway's start, but lets no slow one keep all the others from serving. */
export async function loadPluginsInTime(host: Host): Promise<FirstLoad> {
  const plugins = pluginsOf(host);
  const late = (): string[] =>
    plugins
      .list()
      .flatMap(({ plan, running, failure }) => (running || failure || plan.status !== "loaded" ? [] : plan.plugin.id));
  const loaded = plugins.sync();
  await Promise.race([loaded, waitAtMost(loaded, PATIENCE_MS)]);
  for (const id of late()) {
    host.log
      .logger(id)
      .warn(`It is still loading after ${formatDuration(PATIENCE_MS)}, so the gateway starts without it.`);
  }
  holdLostGuards(host, plugins.list());
  return { late, loaded };
}
