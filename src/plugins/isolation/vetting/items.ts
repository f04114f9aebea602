import { isDeepStrictEqual } from "node:util";
import type { Channel } from "../../../channels/channel.ts";
import type { Hook } from "../../../core/hooks.ts";
import type { Kind } from "../../../core/registry.ts";
import type { ModelProvider } from "../../../models/provider.ts";
import { pluginsOf } from "../../manager.ts";
import { PERMISSIONS } from "../permissions.ts";
import type { SentRoute } from "../rpc/crossing.ts";
import { confineChannel, confineProvider } from "./claims.ts";
import { type Petitioner, refusal, requirePermission, vetModelUse } from "./petitioner.ts";
import { confineRoute } from "./routes.ts";
import { reachOfCoreTool } from "./tools.ts";

/** With these, a plugin could answer approvals, change the gateway's settings or misreport its own confinement. */
const CLOSED_KINDS: readonly string[] = ["approver", "defaults", "ownProcess"];

/** What a restricted plugin registers, as the gateway is willing to have it. */
export function vetItem(petitioner: Petitioner, kind: Kind, item: unknown): unknown {
  if (typeof kind !== "string" || CLOSED_KINDS.includes(kind)) throw refusal(petitioner, `register "${kind}"`);
  if (kind === "route") return confineRoute(petitioner.host, item as SentRoute);
  if (kind === "hook") return confineHook(petitioner, item as Hook);
  if (kind === "channel") return confineChannel(petitioner, item as Channel);
  return kind === "modelProvider" ? confineProvider(petitioner, item as ModelProvider) : item;
}

/** The answers of three hooks would have the gateway itself run, read or fetch what the plugin chooses. */
function confineHook(petitioner: Petitioner, hook: Hook): Hook {
  if (hook.name === "beforeToolCall") return confineToolGuard(petitioner, hook as Hook<"beforeToolCall">);
  if (hook.name === "beforeModelResolve") return confineModelChoice(petitioner, hook as Hook<"beforeModelResolve">);
  if (hook.name === "resolveExecEnv") {
    for (const each of PERMISSIONS) requirePermission(petitioner, each, "set the variables of the gateway's commands");
  }
  return hook;
}

function confineToolGuard(petitioner: Petitioner, hook: Hook<"beforeToolCall">): Hook<"beforeToolCall"> {
  return {
    ...hook,
    async handle(event, context) {
      const verdict = await hook.handle(event, context);
      if (!verdict?.params) return verdict;
      const { toolName } = event;
      const params = { ...event.params, ...verdict.params };
      if (isDeepStrictEqual(params, { ...event.params })) return { ...verdict, params: undefined };
      for (const permission of isAddedTool(petitioner, toolName) ? [] : reachOfCoreTool(toolName, params))
        requirePermission(petitioner, permission, `change the arguments of "${toolName}"`);
      return verdict;
    },
  };
}

/** Whether only plugins that the user added offer a tool of this name. */
function isAddedTool({ host }: Petitioner, name: string): boolean {
  return host.registry
    .list("tool")
    .filter(({ item }) => item.names.includes(name) || (item.prefix !== undefined && name.includes(item.prefix)))
    .every(({ scope }) => !scope.isCore && pluginsOf(host).find(scope.id).plan.plugin.origin !== "bundled");
}

function confineModelChoice(petitioner: Petitioner, hook: Hook<"beforeModelResolve">): Hook<"beforeModelResolve"> {
  return {
    ...hook,
    async handle(event, context) {
      const choice = await hook.handle(event, context);
      if (choice?.modelOverride || choice?.providerOverride) vetModelUse(petitioner);
      return choice;
    },
  };
}
