import { once } from "node:events";
import path from "node:path";
import { watch } from "chokidar";
import { formatDuration } from "../../core/deadline.ts";
import { messageOf } from "../../core/errors.ts";
import type { Host } from "../../host/host.ts";
import { pluginsOf } from "../manager.ts";

const SETTLE_MS = 40;
const ECHO_MS = 500;
const CODE = /\.[cm]?[jt]sx?$|(?:package|plugin)\.json$/;
const DATA = /\.(?:json5?|ya?ml|md)$/;

/** Reloads the plugins in a folder whenever one of its files is saved. Resolves to a function that stops it. */
export async function reloadOnSave(host: Host, location: string): Promise<() => Promise<void>> {
  const [plugins, { log }] = [pluginsOf(host), host.scope];
  const isInside = (id: string): boolean => {
    const { rootDir, entryFiles } = plugins.find(id).plan.plugin;
    return [rootDir, path.dirname(rootDir), ...entryFiles].includes(location);
  };
  let timer: NodeJS.Timeout | undefined;
  let quietUntil = Date.now() + ECHO_MS;

  async function reload(): Promise<void> {
    quietUntil = Number.POSITIVE_INFINITY;
    await plugins.sync(isInside).catch((error: unknown) => log.error(messageOf(error)));
    quietUntil = Date.now() + ECHO_MS;
    for (const { plan, running, failure } of plugins.list()) {
      if (running && !failure && isInside(plan.plugin.id))
        log.info(`Plugin "${plan.plugin.id}" reloaded in ${formatDuration(running.loadMs)}.`);
    }
  }

  const watcher = watch(location, {
    ignoreInitial: true,
    ignored: (file) => /(?:^|[\\/])(?:node_modules|\.git)$/.test(path.relative(location, file)),
  });
  watcher.on("error", (error) => log.warn(`${location} cannot be watched: ${messageOf(error)}`));
  watcher.on("raw", (_event, file) => {
    // A plugin that writes a data file as it loads would otherwise reload for ever.
    if (!CODE.test(file) && !(DATA.test(file) && Date.now() > quietUntil)) return;
    clearTimeout(timer);
    timer = setTimeout(reload, SETTLE_MS);
  });
  await once(watcher, "ready");
  log.info(`Watching ${location} for changes.`);
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
