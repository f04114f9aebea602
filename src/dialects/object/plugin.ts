import type { Caller } from "../../core/caller.ts";
import { Problem } from "../../core/errors.ts";
import type { Hook } from "../../core/hooks.ts";
import type { Undo } from "../../core/scope.ts";
import type { Fields } from "../../core/values.ts";
import { OPENCLAW_VERSION } from "../../host/versions.ts";
import type { ChannelPlugin, Gateway, Lifecycle, PluginContext } from "../../sdk/entry/object-plugins.ts";
import type { PluginLink } from "../link.ts";
import { runtimeViewOf } from "../openclaw/api.ts";
import type { CallContext, HandlerTool } from "../openclaw/api-types.ts";
import { callContext } from "../openclaw/contexts.ts";
import { addRoute, wantParsedBodies } from "../openclaw/endpoints.ts";
import { addCustomHook } from "../openclaw/hooks.ts";
import { demand } from "../openclaw/misuse.ts";
import { addTool } from "../openclaw/tools.ts";
import { objectChannel } from "./channel.ts";

type Handler = (event: unknown, context: PluginContext) => unknown;

/** A plugin that is a plain object. Its `type` says what it is mainly, and any type may have tools and hooks. */
interface ObjectPlugin extends Lifecycle {
  type?: string;
  tools?: HandlerTool[];
  hooks?: Record<string, Handler>;
}

const TYPES = ["tool", "hook", "channel"];
const MESSAGE_HOOKS = new Map([
  ["message:before", "messageBefore"],
  ["message:after", "messageAfter"],
]);

export function activateObject(link: PluginLink, definition: Fields): void {
  const plugin = definition as ObjectPlugin;
  demand(TYPES.includes(plugin.type as string), `Its type must be one of ${TYPES.join(", ")}, not "${plugin.type}"`);
  wantParsedBodies.add(link);

  const routes: Undo[] = [];
  const gateway: Gateway = {
    version: OPENCLAW_VERSION,
    instanceId: link.instance,
    logger: link.log,
    get runtime() {
      return runtimeViewOf(link);
    },
    registerHttpRoute: (route) => void routes.push(addRoute(link, route)),
    receive: () => Promise.reject(new Problem("UNSUPPORTED", 'Only a plugin of type "channel" can receive messages.')),
  };
  const contextFor = (caller: Partial<Caller>): CallContext & PluginContext => ({
    ...callContext(link, caller),
    config: link.pluginConfig() as CallContext["config"],
    instanceId: link.instance,
    gateway,
  });

  if (plugin.type === "channel") gateway.receive = objectChannel(link, plugin as ChannelPlugin, contextFor);
  for (const tool of plugin.tools ?? []) addTool(link, tool, {}, (_link, caller) => contextFor(caller));
  for (const [label, handler] of Object.entries(plugin.hooks ?? {})) {
    const name = MESSAGE_HOOKS.get(label);
    if (!name) addCustomHook(link, label, handler);
    else link.add("hook", { name, label, handle: (event, caller) => handler(event, contextFor(caller)) } as Hook);
  }
  addLifecycle(link, plugin, gateway, routes);
}

function addLifecycle(link: PluginLink, plugin: Lifecycle, gateway: Gateway, routes: Undo[]): void {
  if (plugin.onLoad || plugin.onUnload) {
    link.add("service", {
      id: "onLoad",
      atLoad: true,
      async start() {
        // When its successor fails, a plugin is loaded a second time, and registers its routes again.
        for (const undo of routes.splice(0)) undo();
        await plugin.onLoad?.(link.pluginConfig(), gateway);
      },
      stop: () => plugin.onUnload?.(),
    });
  }
  if (plugin.onReady) link.add("service", { id: "onReady", start: () => plugin.onReady?.() });
  if (plugin.onConfigChange) {
    link.add("configListener", { onChange: (next, previous) => plugin.onConfigChange?.(next, previous) });
  }
}
