import { LiveConfig } from "../config/live-config.ts";
import type { Paths } from "../config/paths.ts";
import { Activity } from "../core/activity.ts";
import type { Log } from "../core/log.ts";
import { Registry } from "../core/registry.ts";
import { CORE_ID, Scope } from "../core/scope.ts";
import { redactPatterns } from "../logs/settings.ts";
import { openStore, type Role } from "../storage/open.ts";
import { Sessions } from "../store/sessions.ts";
import { FEATURES } from "./features.ts";
import type { Host } from "./host.ts";
import { MIGRATIONS } from "./migrations.ts";
import { SETTINGS } from "./settings.ts";

/** Reads the config, opens the store and registers what is built in. No plugin is loaded and nothing is started. */
export async function openHost(
  paths: Paths,
  log: Log,
  config: LiveConfig = new LiveConfig(paths, SETTINGS, log),
  role: Role = "gateway",
): Promise<Host> {
  // Plugins look for their folders here, and would otherwise write to those of a real OpenClaw.
  process.env.OPENCLAW_STATE_DIR = paths.stateDir;
  process.env.OPENCLAW_CONFIG_PATH = paths.configFile;

  log.patterns = redactPatterns(config.current);
  config.onChange((next) => {
    log.patterns = redactPatterns(next);
  });

  const { db, cluster } = await openStore(paths, config.current, log, MIGRATIONS, role);
  const scope = new Scope({ id: CORE_ID, order: 0, log: log.logger(CORE_ID) });
  const [sessions, registry, activity] = [new Sessions(db, paths.stateDir), new Registry(), new Activity()];
  const host: Host = { paths, config, log, db, cluster, sessions, registry, activity, scope };

  scope.onClose("Closing the store", () => db.close());
  for (const addFeature of FEATURES) addFeature(host);
  registry.swap([], [scope]);
  return host;
}
