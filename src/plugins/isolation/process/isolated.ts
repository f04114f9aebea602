import type { Config } from "../../../config/setting.ts";
import { messageOf } from "../../../core/errors.ts";
import { realPathOf } from "../../../core/files.ts";
import { LOG_LEVELS } from "../../../core/log.ts";
import type { Kind } from "../../../core/registry.ts";
import type { Scope } from "../../../core/scope.ts";
import { isTetheringChildren } from "../../../core/tether.ts";
import type { PluginLink } from "../../../dialects/link.ts";
import type { Host } from "../../../host/host.ts";
import type { Service } from "../../../host/service.ts";
import type { CliCommands } from "../../contributions.ts";
import { pluginsOf } from "../../manager.ts";
import type { PluginPackage } from "../../package.ts";
import type { PluginPlan } from "../../plan.ts";
import { reportStray } from "../faults/containment.ts";
import { faults } from "../faults/notes.ts";
import { PERMISSIONS } from "../permissions.ts";
import { arriving } from "../rpc/crossing.ts";
import { type FileAccess, prepareFileAccess } from "../sandbox/file-access.ts";
import { vetCall } from "../vetting/calls.ts";
import { configSeenBy } from "../vetting/config.ts";
import { vetItem } from "../vetting/items.ts";
import { type Launch, planLaunch } from "./launch.ts";
import { PluginProcess } from "./plugin-process.ts";
import { lastRestart, restartLater } from "./restarts.ts";
import { checkShape } from "./shapes.ts";

type Calls = Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>>;

/** Does what `activate(link)` does, but in a process of the plugin's own, whose link relays everything to this one. */
export async function activateIsolated(host: Host, plan: PluginPlan, scope: Scope, link: PluginLink): Promise<void> {
  const launch = await planLaunch(host, plan, link.cacheDir);
  const { paths, cacheDir, restrictions } = launch;
  describe(host, plan, scope, launch);
  const child = new PluginProcess(scope, launch, pluginsOf(host).options.terminalFor === scope.id);
  scope.onClose("stopping its process", () => child.stop());
  void child.ended.then(({ what, isFault }) => {
    if (scope.closed) return;
    if (scope.isMounted) restartLater(host, scope, what);
    // Every start of the gateway would otherwise wait for the same stall, and what it guards would lie open.
    else if (isFault) faults.write(host.paths, scope.id, { what, time: Date.now(), isAtLoad: true });
  });

  const petitioner = restrictions && { ...restrictions, host, plan, scope };
  const config = (): Config => (petitioner ? configSeenBy(petitioner, link.pluginConfig()) : link.config());
  const sendConfig = (): void => void side.configure(config());
  const starting = child.start(
    {
      ...{ paths, cacheDir, restrictions, instance: link.instance },
      plugin: { ...withRealPaths(plan.plugin), permissions: plan.confinement?.permissions },
      realStateDir: realPathOf(host.paths.stateDir),
      tethersChildren: isTetheringChildren(),
      config: config(),
      pluginConfig: link.pluginConfig(),
      state: new Map(link.state.keys().map((key) => [key, link.state.get(key)])),
      isStateShared: host.cluster.isShared,
    },
    {
      async add(kind, sent) {
        checkShape(scope, kind, sent);
        const item = tiedTo(child, kind, petitioner ? vetItem(petitioner, kind, sent) : sent);
        const undo = link.add(kind, arriving(kind, item));
        // The settings of a channel that is not in its manifest have only now become its own.
        if (petitioner && kind === "channel") sendConfig();
        return undo;
      },
      async call(subject, name, sent) {
        const args = petitioner ? await vetCall(petitioner, subject, name, sent) : sent;
        return (link.host as unknown as Calls)[subject]?.[name]?.(...args);
      },
      setState: link.state.set,
      holdState: link.state.exclusively,
      log: (level, message) => LOG_LEVELS.includes(level) && link.log[level](String(message)),
      warn: (text) => link.warn(String(text)),
      reportStray: (what, error) => reportStray(scope, what, error),
    },
  );
  // If the process is gone, its successor is briefed afresh.
  link.state.watch((key) => void starting.then((it) => it.adoptState(key, link.state.get(key))).catch(() => {}));
  const side = await starting;
  scope.onClose("no longer following the config", host.config.onChange(sendConfig));
  await side.load();
  if (launch.access) followPlaces(host, plan, scope, launch.access);
}

/** A process keeps the view of the files that it began with, so it is replaced once there is more to keep from it. */
function followPlaces(host: Host, { plugin }: PluginPlan, scope: Scope, held: FileAccess): void {
  if (!held.permissions.some((permission) => permission.startsWith("file-"))) return;
  const check = async (): Promise<void> => {
    const now = prepareFileAccess(host, plugin, held.permissions);
    const kept = ["secret", "trustedCode", "signposts", "workspaces"] as const;
    if (kept.every((part) => now[part].every((file) => held[part].includes(file)))) return;
    stop();
    await pluginsOf(host).reload(scope.id);
  };
  const listen = (event: string): void => {
    if (event === "plugins.changed" && scope.isMounted) check().catch((error) => scope.log.error(messageOf(error)));
  };
  const stop = (): void => void host.activity.off("broadcast", listen);
  host.activity.on("broadcast", listen);
  scope.onClose("no longer following the gateway's folders", stop);
}

function describe(host: Host, { confinement }: PluginPlan, scope: Scope, { restrictions, isSandboxed }: Launch): void {
  scope.add("ownProcess", { enforcement: restrictions && (isSandboxed ? "sandbox" : "node") });
  const unknown = confinement?.permissions?.filter((name) => !PERMISSIONS.some((known) => known === name)) ?? [];
  for (const name of unknown)
    scope.warn(`The permission "${name}" grants nothing. Those that do: ${PERMISSIONS.join(", ")}.`);
  if (restrictions && !isSandboxed) {
    scope.warn("There is no OS sandbox here, so only Node enforces its permissions. See docs/permissions.md.");
  }
  if (confinement?.notice) scope.warn(confinement.notice);
  const restart = lastRestart(host, scope.id);
  if (restart) scope.warnings.add(restart);
}

/** A restricted process cannot follow the link by which its plugin was found. */
function withRealPaths(plugin: PluginPackage): PluginPackage {
  const rootDir = realPathOf(plugin.rootDir);
  const entryFiles = plugin.entryFiles.map(realPathOf);
  return { ...plugin, rootDir, entryFiles };
}

/** Two kinds of item have to do with the life of the process itself. */
function tiedTo(child: PluginProcess, kind: Kind, item: unknown): unknown {
  if (kind === "service") {
    const service = item as Service;
    return { ...service, stop: () => (child.isAlive ? service.stop?.() : undefined) } satisfies Service;
  }
  if (kind !== "cli") return item;
  const commands = item as CliCommands;
  const run: CliCommands["run"] = async (argv) => {
    child.attachToCommand();
    try {
      return await commands.run(argv);
    } catch (error) {
      const { code = null } = child.isAlive ? {} : await child.ended;
      if (code === null) throw error;
      return code;
    }
  };
  return { ...commands, run };
}
