import { resolveUserPath } from "../../config/paths.ts";
import { type Fields, lazy, memoize } from "../../core/values.ts";
import { requireEntry } from "../../host/dist.ts";
import type { PluginLink } from "../link.ts";
import { watchApi, watchMembers } from "./absent-members.ts";
import type { AnyAgentTool, OpenClawPluginApi, OpenClawPluginToolOptions, PartMethods } from "./api-types.ts";
import { addCli } from "./cli.ts";
import { addCommand } from "./commands.ts";
import { addHttpHandler, addMethod, addRoute, addService } from "./endpoints.ts";
import { addCustomHook, addTypedHook } from "./hooks.ts";
import { PART_METHODS, UNSUPPORTED_METHODS } from "./part-methods.ts";
import { addTool } from "./tools.ts";

type Method = (...args: unknown[]) => unknown;
type Part = { registrars(link: PluginLink): Record<string, Method> };

/** `api.runtime`, which is loaded when a plugin first touches it. */
export const runtimeOf = memoize((link: PluginLink) =>
  requireEntry<typeof import("./parts/runtime.ts")>("parts/runtime").createRuntime(link),
);

/** The same as a plugin gets it, which reports the members that it lacks. */
export const runtimeViewOf = memoize((link: PluginLink) => watchMembers(link, "api.runtime", runtimeOf(link)));

export function createApi(link: PluginLink, source: string): OpenClawPluginApi {
  const { id, name, version, description, rootDir } = link.plugin;
  const groups = lazy(() =>
    watchMembers(
      link,
      "api",
      requireEntry<typeof import("./parts/workflow.ts")>("parts/workflow").groupsOf(api as OpenClawPluginApi),
    ),
  );
  // A spread before the getters would have V8 build the object the slow way, for every plugin.
  const api: Omit<OpenClawPluginApi, keyof PartMethods> = {
    id,
    name,
    version,
    description,
    source,
    rootDir,
    registrationMode: "full",
    logger: link.log,
    get config() {
      return link.config();
    },
    get pluginConfig() {
      return link.pluginConfig();
    },
    get runtime() {
      return runtimeViewOf(link);
    },
    get agent() {
      return groups().agent;
    },
    get lifecycle() {
      return groups().lifecycle;
    },
    get runContext() {
      return groups().runContext;
    },
    get session() {
      return groups().session;
    },
    resolvePath: (input) => resolveUserPath(input, rootDir),
    registerTool: (tool: unknown, options?: OpenClawPluginToolOptions) => addTool(link, tool as AnyAgentTool, options),
    registerCommand: (command) => addCommand(link, command),
    on: (hook, handler, options) => addTypedHook(link, hook, handler, options),
    registerHook: (events: unknown, handler?: unknown, options?: Fields) =>
      addCustomHook(link, events, handler, options),
    registerHttpRoute: (route) => void addRoute(link, route),
    registerHttpHandler: (handler) => addHttpHandler(link, handler),
    registerGatewayMethod: (method, handler) => addMethod(link, method, handler),
    registerCli: (registrar, options) => addCli(link, registrar, options),
    registerService: (service) => addService(link, service),
  };
  return watchApi(link, withRareMethods(api, link));
}

function withRareMethods<Api extends object>(api: Api, link: PluginLink): Api & PartMethods {
  const methods = api as Record<string, Method>;
  for (const name of UNSUPPORTED_METHODS) {
    methods[name] = () =>
      link.warn(`Pulseclaw does not have the feature behind api.${name}, so that call has no effect.`);
  }
  for (const [part, names] of Object.entries(PART_METHODS)) {
    let registrars: Record<string, Method> | undefined;
    for (const name of names) {
      methods[name] = (...args) => {
        registrars ??= requireEntry<Part>(`parts/${part}`).registrars(link);
        return (registrars[name] as Method)(...args);
      };
    }
  }
  return api as Api & PartMethods;
}
