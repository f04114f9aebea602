import type { Activity } from "./activity.ts";
import type { Caller } from "./caller.ts";
import { detailsOf, isProblem, messageOf, Problem } from "./errors.ts";
import type { HookEvent, HookName, HookResult } from "./hook-events.ts";
import { HOOK_RULES, HOOK_TIMEOUT_MS, type HookRule } from "./hook-rules.ts";
import type { Entry, Registry } from "./registry.ts";
import { type Awaitable, type Fields, isRecord, memoize } from "./values.ts";

/** Whatever is known of who the event is about. */
export type HookContext = Partial<Caller>;

export interface Hook<Name extends HookName = HookName> {
  name: Name;
  /** The name that the plugin used, for logs and status. */
  label: string;
  /** Registered by event name, and not as a typed hook. Reports list the two apart. */
  isCustom?: boolean;
  /** Higher runs first. Ties keep load order. */
  priority?: number;
  timeoutMs?: number;
  /** Limits a tool hook to these tools, and `namedEvent` to these events (`command:new`) or families (`command`). */
  only?: string[];
  handle(event: HookEvent<Name>, context: HookContext): Awaitable<HookResult<Name> | undefined | void>;
}

export interface HookHost {
  registry: Registry;
  activity: Activity;
}

type Handler = Entry<"hook">;
type Rule = HookRule<Fields, Fields>;

/** What `fire` answers: the event as a chain left it (`null` if it was dropped), or else the handlers' verdict. */
type Outcome<Name extends HookName> = Name extends ChainName
  ? HookEvent<Name> | Extract<HookResult<Name>, null>
  : HookResult<Name> | undefined;
type ChainName = "messageBefore" | "messageAfter" | "replyPayloadSending" | "toolResultPersist" | "beforeMessageWrite";

const handlersByName = memoize((entries: readonly Handler[]) => {
  const byName = new Map<HookName, Handler[]>();
  for (const entry of entries.toSorted((a, b) => (b.item.priority ?? 0) - (a.item.priority ?? 0))) {
    const handlers = byName.get(entry.item.name);
    if (handlers) handlers.push(entry);
    else byName.set(entry.item.name, [entry]);
  }
  return byName;
});

/** Lets a caller skip building an event that nobody would see. */
export function hasHook({ registry }: HookHost, name: HookName): boolean {
  return handlersByName(registry.list("hook")).has(name);
}

/**
 * Runs a hook's handlers by its rule, or only those of `onlyPlugin`.
 * It rejects only when a guard fails, with `REFUSED`, so an observer can be fired without waiting.
 */
export async function fire<Name extends HookName>(
  host: HookHost,
  name: Name,
  event: HookEvent<Name>,
  context: HookContext,
  onlyPlugin?: string,
): Promise<Outcome<Name>> {
  const rule = HOOK_RULES[name] as Rule;
  let current = event as Fields;
  let verdict: Fields | undefined;
  const handlers = (handlersByName(host.registry.list("hook")).get(name) ?? []).filter(
    ({ item, scope }) => wants(item, current) && (onlyPlugin === undefined || scope.id === onlyPlugin),
  );

  if (rule.kind === "notify") {
    await Promise.all(handlers.map((handler) => ask(host, rule, handler, current, context)));
    return undefined as Outcome<Name>;
  }
  for (const handler of handlers) {
    const answer = await ask(host, rule, handler, current, context);
    if (answer === null && rule.kind === "chain" && rule.guard) return null as Outcome<Name>;
    if (!isRecord(answer)) continue;
    if (rule.kind === "chain") current = { ...current, ...withoutBlanks(answer) };
    else verdict = rule.merge(verdict, answer, handler.scope.id);
    if (rule.isFinal?.(verdict ?? current)) break;
  }
  return (rule.kind === "chain" ? current : verdict) as Outcome<Name>;
}

/** Fires a `namedEvent` such as `command:new`, and returns what its observers want said to the user. */
export async function announce(host: HookHost, name: string, details: Fields, context: HookContext): Promise<string[]> {
  if (!hasHook(host, "namedEvent")) return [];
  const [type = name, ...action] = name.split(":");
  const sessionKey = context.sessionKey ?? "";
  const event = { type, action: action.join(":"), sessionKey, timestamp: new Date(), context: details, messages: [] };
  await fire(host, "namedEvent", event, context);
  return event.messages;
}

function wants({ name, only }: Hook, event: Fields): boolean {
  if (!only) return true;
  const subjects = name === "namedEvent" ? [event.type, `${event.type}:${event.action}`] : [event.toolName];
  return only.some((wanted) => subjects.includes(wanted));
}

const withoutBlanks = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));

async function ask(
  host: HookHost,
  rule: Rule,
  handler: Handler,
  event: Fields,
  context: HookContext,
): Promise<unknown> {
  const { item: hook, scope } = handler;
  const endStep = host.activity.begin(context, "hook", hook.label, scope.id);
  try {
    const timeoutMs = hook.timeoutMs ?? rule.timeoutMs ?? HOOK_TIMEOUT_MS;
    const answer = await scope.call(`hook ${hook.label}`, timeoutMs, () => hook.handle(event as never, context));
    endStep?.(...effectOf(rule, answer));
    return answer;
  } catch (error) {
    endStep?.("failed", messageOf(error));
    scope.log.error(isProblem(error, "TIMED_OUT") ? error.message : `Hook ${hook.label} failed: ${detailsOf(error)}`);
    if (!rule.guard) return undefined;
    const what = `Refused, because the ${hook.label} guard of plugin "${scope.id}" did not decide: ${messageOf(error)}`;
    throw new Problem("REFUSED", what, { fix: "Repair that plugin, or disable it.", cause: error });
  }
}

/** What a handler's answer did, for the trace. It names fields and never their values, which may be private. */
function effectOf(rule: Rule, answer: unknown): [outcome: "ok" | "changed" | "blocked", detail?: string] {
  if (answer === null && rule.kind === "chain" && rule.guard) return ["blocked"];
  if (rule.kind === "notify" || !isRecord(answer)) return ["ok"];
  if (answer.block === true || answer.cancel === true || answer.outcome === "block") {
    return ["blocked", typeof answer.blockReason === "string" ? answer.blockReason : undefined];
  }
  const changed = Object.keys(answer).filter((key) => answer[key]);
  return changed.length > 0 ? ["changed", changed.join(", ")] : ["ok"];
}
