import { Socket } from "node:net";
import { format } from "node:util";
import { loggerOver } from "../../../core/log.ts";
import { Scope } from "../../../core/scope.ts";
import { tetherAllChildren } from "../../../core/tether.ts";
import type { Fields } from "../../../core/values.ts";
import { activate } from "../../../dialects/activate.ts";
import { bindLink, hostCallsOver, type PluginLink } from "../../../dialects/link.ts";
import { loaderOf } from "../../../dialects/plugin-loader.ts";
import { SETTLE_AFTER_MS, settleProcess } from "../../../host/settle.ts";
import { BEAT_MS } from "../../../supervisor/stall.ts";
import type { ConfigListener } from "../../contributions.ts";
import { StateCache, stateOver } from "../../state.ts";
import { STRAY_EVENTS } from "../faults/containment.ts";
import { leaving } from "../rpc/crossing.ts";
import { Peer } from "../rpc/peer.ts";
import { type Briefing, type GatewaySide, LINE_FD, type PluginSide } from "../rpc/protocol.ts";
import { boundLookups } from "../sandbox/lookups.ts";

// The program of an isolated plugin's process: the same dialects as in the gateway, over a link that crosses a socket.

let scope: Scope | undefined;

const socket = new Socket({ fd: LINE_FD });
const exit = process.exit.bind(process);
const peer = new Peer(socket, {
  root: start,
  enter: (action) => (scope ? scope.run(action) : action()),
  explain: (error) => scope?.explain?.(error),
  onGarbage: () => exit(1),
});
socket.on("close", () => exit(0));
process.on("exit", peer.flush);

async function start(briefing: Briefing, gateway: GatewaySide): Promise<PluginSide> {
  const { plugin, instance, paths, cacheDir, restrictions } = briefing;
  let { config, pluginConfig } = briefing;
  const log = loggerOver((level, parts) => gateway.log(level, format(...parts)));
  scope = new Scope({ id: plugin.id, instance, order: 1, log });
  Object.assign(process.env, { OPENCLAW_STATE_DIR: paths.stateDir, OPENCLAW_CONFIG_PATH: paths.configFile });
  for (const [event, what] of Object.entries(STRAY_EVENTS))
    process.on(event, (error) => gateway.reportStray(what, error));
  setInterval(gateway.beat, BEAT_MS);
  boundLookups(briefing.realStateDir);
  if (briefing.tethersChildren) tetherAllChildren();
  if (restrictions) (await import("./guards.ts")).guardProcess(restrictions, cacheDir);

  const updatingConfig = ({ onChange }: ConfigListener): ConfigListener => ({
    onChange(next: Fields, previous: Fields) {
      pluginConfig = next;
      return onChange(next, previous);
    },
  });
  const stateCache = new StateCache(() => briefing.state);
  let additions: Promise<unknown>[] | undefined = [];
  const link: PluginLink = {
    ...{ plugin, instance, paths, cacheDir, log },
    state: stateOver(scope, stateCache, gateway.setState, briefing.isStateShared ? gateway.holdState : undefined),
    host: hostCallsOver(gateway.call),
    config: () => config,
    pluginConfig: () => pluginConfig,
    warn: (text) => void gateway.warn(text),
    add(kind, item) {
      const added = gateway.add(
        kind,
        kind === "configListener" ? updatingConfig(item as ConfigListener) : leaving(kind, item),
      );
      if (additions) {
        // A refusal during loading fails the load, below. A later one is reported as a stray rejection.
        additions.push(added);
        added.catch(() => {});
      }
      return () => void added.then((undo) => undo());
    },
  };
  bindLink(scope, link);
  scope.explain = (error) => loaderOf(link).explain(error);

  return {
    async load() {
      await activate(link);
      await Promise.all(additions ?? []);
      additions = undefined;
      setTimeout(settleProcess, SETTLE_AFTER_MS);
    },
    configure(next) {
      config = next;
    },
    adoptState: (key, value) => stateCache.adopt(key, value),
    exit: () => void scope?.close().then(() => process.stdout.write("", () => exit(0))),
  };
}
