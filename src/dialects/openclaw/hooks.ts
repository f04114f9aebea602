import type { Hook } from "../../core/hooks.ts";
import { type Fields, isRecord, listOf, memoize, valueAt } from "../../core/values.ts";
import type { PluginLink } from "../link.ts";
import type { PluginHookName, PluginHookOptions } from "./api-types.ts";
import { callContext, hookContext } from "./contexts.ts";
import { HOOK_NAMES, HOOK_SWITCHES, NAMED_EVENTS } from "./hook-names.ts";
import { demand } from "./misuse.ts";

type Handler = (event: unknown, context?: unknown) => unknown;

const BEFORE_MODEL_CALL = "before:model-call";

/** The names that each plugin has given to `api.on`. */
const typedNamesOf = memoize((_link: PluginLink) => new Set<string>());

const isTyped = (name: string): name is PluginHookName => Object.hasOwn(HOOK_NAMES, name);

/** `api.on`. */
export function addTypedHook(link: PluginLink, name: string, handler: unknown, options?: PluginHookOptions): void {
  demand(typeof handler === "function", `api.on("${name}") needs a function`);
  typedNamesOf(link).add(name);
  if (isTyped(name)) addTyped(link, name, handler as Handler, options);
  else warnOfUnknown(link, name);
}

/** `api.registerHook`, with either a hook object or event names and a handler. */
export function addCustomHook(link: PluginLink, events: unknown, given?: unknown, options?: PluginHookOptions): void {
  const [names, handler] = isRecord(events) ? [events.event, events.handler] : [events, given];
  demand(names && typeof handler === "function", "api.registerHook needs an event and a handler");
  for (const name of listOf(names).map(String)) addByName(link, name, handler as Handler, options);
}

function addByName(link: PluginLink, name: string, handler: Handler, options?: PluginHookOptions): void {
  const custom = { label: name, isCustom: true };
  if (name === BEFORE_MODEL_CALL) {
    const handle: Handler = (event, caller) =>
      handler({ ...callContext(link, caller as Fields), ...(event as Fields) });
    addAllowed(link, { ...custom, name: "beforeModelCall", handle } as Hook);
  } else if (isTyped(name)) {
    // Plugins that span OpenClaw versions register a handler both ways, and expect one call.
    const unlessTyped: Handler = (...args) => (typedNamesOf(link).has(name) ? undefined : handler(...args));
    addTyped(link, name, unlessTyped, options, true);
  } else if (!NAMED_EVENTS.some((event) => event === name || event.split(":")[0] === name)) {
    warnOfUnknown(link, name);
  } else if (valueAt(link.config(), ["hooks", "internal", "enabled"]) === false) {
    link.warn(`The hook ${name} is off, because hooks.internal.enabled is false.`);
  } else {
    link.add("hook", { ...custom, name: "namedEvent", only: [name], handle: (event) => handler(event) } as Hook);
  }
}

function addTyped(
  link: PluginLink,
  label: PluginHookName,
  handler: Handler,
  { priority, timeoutMs, matcher }: PluginHookOptions = {},
  isCustom?: boolean,
): void {
  const handle: Handler = (event, caller) => handler(event, hookContext(link, caller as Fields, event as Fields));
  for (const name of HOOK_NAMES[label]) {
    addAllowed(link, { name, label, isCustom, priority, timeoutMs, only: matcher, handle } as Hook);
  }
}

function addAllowed(link: PluginLink, hook: Hook): void {
  const switches = ["plugins", "entries", link.plugin.id, "hooks"];
  const [off] =
    Object.entries(HOOK_SWITCHES).find(
      ([key, hooks]) => hooks.includes(hook.name) && valueAt(link.config(), [...switches, key]) === false,
    ) ?? [];
  if (off) link.warn(`The hook ${hook.label} is off, because ${switches.join(".")}.${off} is false.`);
  else link.add("hook", hook);
}

function warnOfUnknown(link: PluginLink, name: string): void {
  link.warn(`It listens for "${name}", which never fires here. docs/hooks.md lists the hooks that do.`);
}
