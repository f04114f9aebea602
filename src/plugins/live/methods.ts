import * as v from "valibot";
import { flag, optionalText, positiveInteger, textList } from "../../config/setting.ts";
import { LOG_LEVELS } from "../../core/log.ts";
import type { MethodCall } from "../../gateway/endpoints.ts";
import { type Handler, method } from "../../gateway/method.ts";
import type { Host } from "../../host/host.ts";
import type { Applied, InstallOptions } from "../install/request.ts";
import { pluginsOf } from "../manager.ts";
import { recordOf } from "../record.ts";

/** Long enough for the answer to leave before the socket closes. */
const STOP_DELAY_MS = 20;

export interface Restart {
  loaded: number;
  failures: Applied[];
}

const id = v.string();
const off = flag(false);
const INSTALL_OPTIONS = { pin: off, force: off, yes: off, dryRun: off, allowScripts: textList };

/** Applies what is on disk now, without waiting for the watcher. */
async function sync(host: Host, isStale?: () => boolean): Promise<void> {
  host.config.refresh();
  await pluginsOf(host).sync(isStale);
}

async function apply(host: Host, id: string): Promise<Applied> {
  await sync(host);
  const standing = pluginsOf(host)
    .list()
    .find(({ plan }) => plan.plugin.id === id);
  return { plugin: standing && recordOf(standing), failure: standing?.failure };
}

function installOptions(
  host: Host,
  { yes, ...options }: InstallOptions & { yes: boolean },
  call: MethodCall,
): InstallOptions {
  return {
    ...options,
    signal: call.signal,
    confirm: async () => yes,
    apply: (id) => apply(host, id),
    onProgress: (step) => call.emit("plugins.progress", { requestId: call.id, step }),
  };
}

const switching = (isOn: boolean): Handler<Applied> =>
  method({ id }, async (host, params) => {
    await (await import("../install/manage.ts")).switchPlugin(host, params.id, isOn);
    return apply(host, params.id);
  });

export const METHODS = {
  "plugins.install": method(
    { spec: v.string(), link: off, ...INSTALL_OPTIONS },
    async (host, { spec, link, ...options }, call) => {
      const install = link
        ? (await import("../install/manage.ts")).linkPlugin
        : (await import("../install/install.ts")).installPlugin;
      return install(host, spec, installOptions(host, options, call));
    },
  ),

  "plugins.update": method(
    { id, spec: optionalText, ...INSTALL_OPTIONS },
    async (host, { id, spec, ...options }, call) => {
      const { updatePlugin } = await import("../install/install.ts");
      return updatePlugin(host, id, { ...installOptions(host, options, call), spec });
    },
  ),

  "plugins.uninstall": method(
    { id, keepConfig: off, keepFiles: off, dryRun: off },
    async (host, { id, ...options }) => {
      const result = await (await import("../install/uninstall.ts")).uninstallPlugin(host, id, options);
      await sync(host);
      return result;
    },
  ),

  "plugins.enable": switching(true),
  "plugins.disable": switching(false),
  "plugins.sync": method({ id }, (host, params) => apply(host, params.id)),

  "plugins.reload": method({ id }, async (host, params) => {
    const configFault = host.config.tryRefresh();
    return { plugin: recordOf(await pluginsOf(host).reload(params.id)), configFault };
  }),

  "gateway.restart": method({}, async (host): Promise<Restart> => {
    await sync(host, () => true);
    const standings = pluginsOf(host).list();
    return {
      loaded: standings.filter(({ running }) => running).length,
      failures: standings
        .filter(({ failure }) => failure)
        .map((standing) => ({ plugin: recordOf(standing), failure: standing.failure })),
    };
  }),

  "gateway.stop": method({}, () => {
    setTimeout(() => process.kill(process.pid, "SIGTERM"), STOP_DELAY_MS);
    return { pid: process.pid };
  }),

  "doctor.run": method({ fix: off, pluginsOnly: off }, async (host, options) => {
    await sync(host);
    return (await import("../../doctor/examine.ts")).examine(host, options);
  }),

  "logs.tail": method(
    { plugin: optionalText, level: v.optional(v.picklist(LOG_LEVELS)), limit: v.optional(positiveInteger, 200) },
    async ({ paths }, { limit, ...filter }) => {
      const { LogReader } = await import("../../logs/read.ts");
      return { entries: new LogReader(paths, filter).read().slice(-limit) };
    },
  ),
} satisfies Record<string, Handler>;
