import { PathWatcher } from "../../config/watch.ts";
import { messageOf } from "../../core/errors.ts";
import type { Undo } from "../../core/scope.ts";
import type { Host } from "../../host/host.ts";
import { pluginFolders } from "../discover.ts";
import { pluginsOf } from "../manager.ts";

/** Keeps a running gateway in step with its config files and plugin folders. */
export function followChanges(host: Host): Undo {
  const { config, paths } = host;
  const log = host.log.logger("config");
  const watcher = new PathWatcher(lookAgain, log);
  let lastComplaint: string | undefined;

  function watch(): void {
    const folders = pluginFolders(paths, config.current).filter(([, origin]) => origin !== "bundled");
    watcher.watch(
      config.files,
      folders.map(([folder]) => folder),
    );
  }

  function apply(): void {
    watch();
    pluginsOf(host)
      .sync()
      .catch((error: unknown) => log.error(`The plugins could not be updated: ${messageOf(error)}`));
  }

  function lookAgain(): void {
    const before = config.current;
    const complaint = config.tryRefresh();
    if (complaint && complaint !== lastComplaint) log.error(complaint);
    lastComplaint = complaint;
    if (config.current === before) apply();
  }

  const stopListening = config.onChange(() => {
    log.info("The config changed.");
    apply();
  });
  watch();
  return () => {
    stopListening();
    watcher.close();
  };
}
